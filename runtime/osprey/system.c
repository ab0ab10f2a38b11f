// Entropy, time, and memory shared with C.
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "internal.h"

static uint64_t random_word(void) {
  uint64_t word;
#ifdef OSP_HUNTING
  hunt_entropy(&word, sizeof word);
#else
  if (getentropy(&word, sizeof word) != 0) {
    osp_fatal("random: the system gave no entropy");
  }
#endif
  return word;
}

osp_value osp_random(void) { return random_word() & INT64_MAX; }

osp_value osp_random_below(osp_value bound) {
  if ((int64_t)bound <= 0) {
    return FAILURE("Error");
  }
  uint64_t word = random_word();
#ifdef OSP_HUNTING
  // The draws below the bound give every result, and need no division.
  klee_assume(word < bound);
#else
  // The lowest 2^64 mod bound draws would favour the small results.
  while (word < -bound % bound) {
    word = random_word();
  }
  word %= bound;
#endif
  return osp_success(word);
}

osp_value osp_sleep(osp_value millis) {
#ifdef OSP_HUNTING
  (void)millis;
#else
  struct timespec rest = {(int64_t)millis / 1000, (int64_t)millis % 1000 * 1000000};
  while (nanosleep(&rest, &rest) != 0 && errno == EINTR) {
  }
#endif
  return 0;
}

// C may keep the pointer where no collector looks, so a native run keeps every
// string that it hands over, one copy for each distinct text.
osp_value osp_string_to_c(osp_value text) {
  if (kind_of(text) == OSP_FOREIGN) {
    return part_of(text, 0);
  }
#ifdef OSP_HUNTING
  return WORD(osp_terminated(text));
#else
  static osp_value handed_over;
  if (handed_over == 0) {
    handed_over = osp_map_empty();
  }
  const osp_result *known = AS(osp_result, osp_map_get(handed_over, text));
  if (known->tag == OSP_SUCCESS && strlen(AS(char, known->payload)) == osp_measure(text) &&
      memcmp(AS(char, known->payload), osp_view(text).bytes, osp_measure(text)) == 0) {
    return known->payload;
  }
  osp_value copy = WORD(osp_terminated(text));
  handed_over = osp_map_set(handed_over, text, copy);
  return copy;
#endif
}

osp_value osp_string_from_c(osp_value pointer) {
  const char *text = AS(char, pointer);
  return text == NULL ? LITERAL("") : osp_copy(text, strlen(text));
}

void *osprey_ffi_cell(void) { return calloc(1, sizeof(void *)); }
void *osprey_ffi_deref(void *cell) { return cell == NULL ? NULL : *(void **)cell; }
void *osprey_ffi_null(void) { return NULL; }
void *osprey_ffi_transient(void) { return (void *)UINTPTR_MAX; }
int64_t osprey_ffi_is_null(void *pointer) { return pointer == NULL; }

int64_t osprey_ffi_free(void *cell) {
  free(cell);
  return 0;
}
