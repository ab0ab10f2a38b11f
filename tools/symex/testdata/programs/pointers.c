#include "../harness.h"

static int first[4];
static const int fixed[2] = {1, 2};

// The distance in ints from first to the next object, which the program has not worked out.
#define NEXT_OBJECT (1L << 33)

static int *escape(void) {
  int local = 1;
  int *volatile address = &local;
  return address;
}

static int recycle(int *stale) {
  int other = 2;
  int *volatile address = &other;
  return *address + *stale;  // want: ptr
}

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(int64_t, index);
  char *block = malloc(4);
  int *either[2] = {first, NULL};
  switch (which) {
    case 0: return first[HIDE(NEXT_OBJECT)];              // want: ptr
    case 1: if (index == NEXT_OBJECT) first[index] = 1;  // want: ptr
      return 0;
    case 2: free(block); return *block;                    // want: ptr
    case 3: free(block); free(block); return 0;            // want: ptr
    case 4: free(block + 1); return 0;                     // want: ptr
    case 5: free(first); return 0;                         // want: free
    case 6: free(&index); return 0;                        // want: free
    case 7: return *escape();                              // want: ptr
    case 8: return recycle(escape());
    case 9: return *(int *)fixed = 3;                      // want: read_only
    case 10: return *either[index & 1];                    // want: ptr
    case 11: return *(int *)(block + 1);                   // want: ptr
    case 12: return *(char *)index;                        // want: ptr
    case 13: return ((int (*)(void))(index | 1))();        // want: ptr
    case 14: return *(char *)((uintptr_t)block + 4);       // want: ptr
    case 15:
      free(block);
      for (int i = 0; i < 5000; i++) free(malloc(4));
      return *block;  // want: ptr
    case 16:
      CHECK(realloc(block, 8) != NULL);
      return *block;  // want: ptr
    case 17: {
      char *far = block + (1L << 40);
      return *(far - (1L << 40)) = 1;
    }
    case 18: memcpy(block, first, 5); return 0;            // want: ptr
    case 19: return memcmp(first, fixed, 9);               // want: ptr
    case 20: memcpy(first, first + 1, index & 7); return 0;  // want: ptr
    default: return memcpy(NULL, NULL, HIDE(0)) != NULL;
  }
}
