// sanitized
#include <sanitizer/asan_interface.h>

#include "../harness.h"

void hunt_mark_block(void *block, int family, size_t alignment);
void hunt_unmark_block(void *block, int family, size_t size, size_t alignment);
enum { NEW = 1, NEW_ARRAY };

#define UNCHECKED __attribute__((no_sanitize("address")))
UNCHECKED static uint64_t word_at(const void *at) { return *(const uint64_t *)at; }  // want: ptr = 0900
UNCHECKED static void set_word(void *at) { *(uint64_t *)at = 0x0807060504030201; }
UNCHECKED static void clear(void *at) { memset(at, 0, 8); }  // want: ptr = 0a00

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(uint8_t, n);
  char *arena = calloc(1, 64), *small = calloc(1, 3);
  ASAN_POISON_MEMORY_REGION(arena + 8, 56);
  switch (which) {
    case 0: return arena[n & 8];  // want: ptr = 0008
    case 1:
      memset(arena, 1, n % 10);  // want: ptr
      return 0;
    case 2:  // a piece of any size, as an arena hands out
      if (n > 40) return 0;
      ASAN_UNPOISON_MEMORY_REGION(arena + 16, n);
      memset(arena + 16, 1, n);
      CHECK(__asan_region_is_poisoned(arena + 16, 48) == arena + 16 + n);
      return arena[16 + 39];  // want: ptr
    case 3:  // ASan works in granules of eight bytes
      ASAN_UNPOISON_MEMORY_REGION(arena + 20, 1);
      ASAN_POISON_MEMORY_REGION(arena, 4);
      CHECK(!__asan_region_is_poisoned(arena + 16, 5) && !__asan_region_is_poisoned(arena, 8));
      ASAN_POISON_MEMORY_REGION(arena + 18, 3);
      CHECK(__asan_region_is_poisoned(arena + 16, 5) == arena + 18 && __asan_region_is_poisoned(small, 4) == small + 3);
      ASAN_UNPOISON_MEMORY_REGION(arena, 64);
      return arena[n & 63];
    case 4:
      __sanitizer_annotate_contiguous_container(arena, arena + 64, arena + 8, arena + 13);
      if (n < 13) return arena[n];
      return arena[13];  // want: ptr
    case 5:
      __sanitizer_annotate_double_ended_contiguous_container(arena, arena + 64, arena, arena + 8, arena + 16, arena + 20);
      if (n) return arena[16] + arena[19];
      return arena[15];  // want: ptr = 0500
    case 6:
      set_word(arena + 8);
      CHECK(word_at(arena + 8) >> 56 == 8);
      return 0;
    case 7:
      set_word(small);
      CHECK((word_at(small) & 0xffffff) == 0x030201);
      return 0;
    case 8: return *(uint64_t *)small;  // want: ptr = 0800
    case 9: return n ? 0 : word_at(small + 4096) & 0;
    case 10:
      if (n == 0) clear(arena + 8);
      return 0;
    case 11: {
      struct { char name[4]; short marks[2][2]; int role; char rest[2]; } *user = calloc(1, 32);
      memcpy(user->name + (n & 3), "abcd", 4 - (n & 3));
      memset(user->marks[0], 0, sizeof user->marks);
      memset(user->rest + (n & 1), 0, 8);
      if (n < 4) memcpy(user->name + n, "ab", 2);                // want: ptr = 0b03
      if (n / 2 == 4) memmove(arena, &user->marks[n & 1], 8);    // want: ptr = 0b09
      return 0;
    }
    case 12:
      hunt_mark_block(small, NEW_ARRAY, 0);
      if (n == 1) free(small);                                // want: ptr = 0c01
      if (n == 2) small = realloc(small, 9);                  // want: ptr = 0c02
      if (n == 3) hunt_unmark_block(small, NEW, 3, 0);        // want: ptr = 0c03
      if (n == 4) hunt_unmark_block(small, NEW_ARRAY, 2, 0);  // want: ptr = 0c04
      if (n == 5) hunt_unmark_block(small, NEW_ARRAY, 3, 64); // want: ptr = 0c05
      if (n == 6) hunt_unmark_block(arena, NEW, SIZE_MAX, 0); // want: ptr = 0c06
      hunt_unmark_block(small, NEW_ARRAY, n ? 3 : SIZE_MAX, 0);
      free(small);
  }
  return 0;
}
