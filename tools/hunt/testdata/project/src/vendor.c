int vendor_double(int n) { return 2 * n; }
