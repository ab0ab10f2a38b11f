#include "../harness.h"

static int table[4];
static char *make(size_t size) { return malloc(size); }

int main(void) {
  SYMBOLIC(uint8_t, which);
  short local[3] = {0};
  int unset;
  char *block = make(10);
  switch (which) {
    case 0: CHECK(*(int *)(block + 12) == 0); FOUND(1); break;
    case 1: table[which + 3] = 1; break;
    case 2: return local[1 - which];
    case 3: memset(block + 4, 0, 7); FOUND(1); break;
    case 4: free(block);
      return block[2];
    case 5: free(block + 1); FOUND(1); break;
    case 6: *(long *)HIDE(8) = 0; break;
    case 7: *(char *)"text" = 0; break;
    case 8: if (unset == 0) FOUND(1); break;
    case 9: return 1 / (which - 9);
#ifndef NO_HASH
    case 10: return (uintptr_t)block >> 4 & 1;
#endif
  }
  return (uintptr_t)block % 8 + (block + 2 > block) + (block + 4 - block);
}
