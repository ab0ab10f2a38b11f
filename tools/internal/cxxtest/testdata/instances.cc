template <class T> T half(T n) { return n / 2; }

extern "C" int LLVMFuzzerTestOneInput(const unsigned char *, unsigned long size) {
  return half(1) + half(size);
}
