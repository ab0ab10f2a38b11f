// Linked into both builds of a program: a digest of the blocks that a run visits.
// Under the engine the digest becomes the last object of the witness.
#include <stddef.h>
#include <stdint.h>

void klee_make_symbolic(void *addr, size_t size, const char *name);
void klee_assume(uintptr_t condition);
int traced_main(void);

static uint64_t digest;

void trace(uint32_t block) { digest = (digest ^ block) * 0x100000001b3u + (digest >> 40); }

int main(void) {
  traced_main();
  uint64_t claimed;
  klee_make_symbolic(&claimed, sizeof claimed, "digest");
  klee_assume(claimed == digest);
  return 0;
}
