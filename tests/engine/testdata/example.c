// Three nested conditions, so four paths; only 44 reaches the abort.
void klee_make_symbolic(void *addr, unsigned long size, const char *name);
void abort(void);

int main(void) {
  int x;
  klee_make_symbolic(&x, sizeof x, "x");
  if (x % 4 == 0) {
    if (x / 4 > 10) {
      if (x == 44) abort();
    }
  }
  return 0;
}
