// Makes the classic locale before the first fork, so that no path has to make it again.
extern "C" void *classic_locale() __asm__("_ZNSt3__16locale7classicEv");

__attribute__((constructor(101))) static void make_classic_locale() { classic_locale(); }
