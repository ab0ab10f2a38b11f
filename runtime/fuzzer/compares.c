// Logs what the target compares its input with. These hooks take the place of libFuzzer's, and do
// next to nothing but in the one run that comes before an entry's mutants.
#include <string.h>

#include "fuzzer.h"

enum { MOST_LOGGED = 256, KEYS = 1 << 16, GOALS = 1 << 20 };

typedef struct {
  comparison list[MOST_LOGGED];
  size_t offered;
} sample;

uint64_t hunt_ticks;
static int is_logging;
static sample unmet, met;
static uint8_t in_input[KEYS / 8]; // the low 16 bits of each number that the input spells
static uint8_t logged[KEYS / 8];
static uint8_t *met_goals; // each place and wanted value that has ever been equal

static int has_bit(const uint8_t *bits, uint64_t i) { return bits[i / 8] >> i % 8 & 1; }
static void set_bit(uint8_t *bits, uint64_t i) { bits[i / 8] |= (uint8_t)(1 << i % 8); }
static uint64_t mix(uint64_t a, uint64_t b) { return ((a ^ a >> 29) * 31 + b) * UINT64_C(0x9e3779b97f4a7c15) >> 24; }

void hunt_open_comparisons(void) { met_goals = hunt_keep("../kept/goals", GOALS / 8); }

void hunt_start_logging(span input) {
  memset(in_input, 0, sizeof in_input);
  memset(logged, 0, sizeof logged);
  unmet.offered = met.offered = 0;
  set_bit(in_input, input.size % KEYS);
  uint64_t decimal = 0;
  for (size_t i = 0; i < input.size; i++) {
    unsigned byte = input.data[i], next = i + 1 < input.size ? input.data[i + 1] : 0;
    set_bit(in_input, byte);
    set_bit(in_input, (uint16_t)(int8_t)byte);
    set_bit(in_input, byte | next << 8);
    set_bit(in_input, next | byte << 8);
    decimal = byte - '0' < 10 ? decimal * 10 + (byte - '0') : 0;
    if (decimal > 0 && next - '0' >= 10) {
      set_bit(in_input, decimal % KEYS);
    }
  }
  is_logging = 1;
}

void hunt_stop_logging(void) { is_logging = 0; }

const comparison *hunt_some_comparison(void) {
  const sample *from = unmet.offered > 0 && (met.offered == 0 || one_in(2)) ? &unmet : &met;
  return from->offered == 0 ? NULL : &from->list[below(least(from->offered, MOST_LOGGED))];
}

// Where to log a comparison, or null. Each distinct one has the same chance to stay.
static comparison *slot_for(uint64_t goal, uint64_t seen, uint64_t wanted) {
  int is_met = has_bit(met_goals, goal % GOALS);
  uint64_t key = mix(mix(seen, wanted), (uint64_t)is_met) % KEYS;
  if (has_bit(logged, key)) {
    return NULL;
  }
  set_bit(logged, key);
  sample *to = is_met ? &met : &unmet;
  size_t at = to->offered++;
  if (at >= MOST_LOGGED) {
    at = mix(key, hunt_control->random) % (at + 1);
  }
  return at < MOST_LOGGED ? &to->list[at] : NULL;
}

// ---- Numbers ----

// The goal of a comparison of two variables is its place alone.
__attribute__((noinline)) static void log_numbers(void *place, uint8_t width, uint64_t seen, uint64_t wanted, int is_constant) {
  while (wanted != 0 && ((seen | wanted) & 0xff) == 0) { // an optimiser masks a field where the source shifts it
    seen >>= 8, wanted >>= 8, width--;
  }
  if (!has_bit(in_input, seen % KEYS)) {
    return;
  }
  uint64_t goal = mix((uintptr_t)place, is_constant ? wanted : 0);
  if (seen == wanted) {
    set_bit(met_goals, goal % GOALS);
    return;
  }
  comparison *slot = slot_for(goal, seen, wanted);
  if (slot != NULL) {
    *slot = (comparison){.width = width, .seen.number = seen, .wanted.number = wanted};
  }
}

#define HOOKS(width, type)                                                                         \
  void __sanitizer_cov_trace_const_cmp##width(type constant, type value) {                         \
    hunt_ticks += width < 8; /* most of the wider ones are UBSan's */                              \
    if (__builtin_expect(is_logging, 0)) {                                                         \
      log_numbers(__builtin_return_address(0), width, value, constant, 1);                         \
    }                                                                                              \
  }                                                                                                \
  void __sanitizer_cov_trace_cmp##width(type one, type other) {                                    \
    hunt_ticks++;                                                                                  \
    if (__builtin_expect(is_logging, 0)) {                                                         \
      log_numbers(__builtin_return_address(0), width, one, other, 0);                              \
      log_numbers(__builtin_return_address(0), width, other, one, 0);                              \
    }                                                                                              \
  }
HOOKS(1, uint8_t) HOOKS(2, uint16_t) HOOKS(4, uint32_t) HOOKS(8, uint64_t)

// The table holds the count of cases, their bits, and then each of them.
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *table) {
  hunt_ticks++;
  if (__builtin_expect(is_logging, 0) && has_bit(in_input, value % KEYS)) {
    for (uint64_t i = 0; i < table[0]; i++) {
      log_numbers(__builtin_return_address(0), (uint8_t)((table[1] + 7) / 8), value, table[2 + i], 1);
    }
  }
}

void __sanitizer_cov_trace_pc_indir(uintptr_t callee) { (void)callee; }

// ASan marks each block's shadow.
void __sanitizer_malloc_hook(const volatile void *block, size_t size) {
  (void)block;
  hunt_ticks += 32 + size / 32;
}

// ---- Text ----

static uint64_t digest(span text) {
  uint64_t sum = text.size;
  for (size_t i = 0; i < text.size; i++) {
    sum = mix(sum, text.data[i]);
  }
  return sum;
}

static void log_text(void *place, span seen, span wanted, int is_equal) {
  uint64_t goal = mix((uintptr_t)place, digest(wanted));
  if (is_equal) {
    set_bit(met_goals, goal % GOALS);
    return;
  }
  if (wanted.size == 0 || (seen.size > 0 && seen.data[0] != 0 && !has_bit(in_input, seen.data[0]))) {
    return;
  }
  comparison *slot = slot_for(goal, digest(seen), digest(wanted));
  if (slot != NULL) {
    *slot = (comparison){.seen_size = (uint8_t)seen.size, .wanted_size = (uint8_t)wanted.size};
    memcpy(slot->seen.text, seen.data, seen.size);
    memcpy(slot->wanted.text, wanted.data, wanted.size);
  }
}

static void log_both(void *place, span one, span other, int result) {
  log_text(place, one, other, result == 0);
  log_text(place, other, one, result == 0);
}

static span bytes_at(const void *start, size_t size) { return (span){start, least(size, LONGEST_OPERAND)}; }

// The text need not end, so this reads no further than its page, and not through ASan's strnlen.
static span text_at(const volatile char *start, size_t most) {
  enum { PAGE = 4096 };
  size_t size = 0;
  most = least(least(most, LONGEST_OPERAND), PAGE - (uintptr_t)start % PAGE);
  while (size < most && start[size] != 0) {
    size++;
  }
  return (span){(const uint8_t *)start, size};
}

void __sanitizer_weak_hook_memcmp(void *place, const void *one, const void *other, size_t size, int result) {
  hunt_ticks += 8;
  if (is_logging) {
    log_both(place, bytes_at(one, size), bytes_at(other, size), result);
  }
}

void __sanitizer_weak_hook_strncmp(void *place, const char *one, const char *other, size_t size, int result) {
  hunt_ticks += 8;
  if (is_logging) {
    log_both(place, text_at(one, size), text_at(other, size), result);
  }
}

void __sanitizer_weak_hook_strcmp(void *place, const char *one, const char *other, int result) {
  __sanitizer_weak_hook_strncmp(place, one, other, SIZE_MAX, result);
}

void __sanitizer_weak_hook_memmem(void *place, const void *all, size_t all_size, const void *part, size_t size, void *found) {
  (void)all_size;
  if (is_logging) {
    log_text(place, bytes_at(all, 0), bytes_at(part, size), found != NULL);
  }
}

void __sanitizer_weak_hook_strstr(void *place, const char *all, const char *part, char *found) {
  if (is_logging) {
    log_text(place, bytes_at(all, 0), text_at(part, SIZE_MAX), found != NULL);
  }
}

__typeof__(__sanitizer_weak_hook_strncmp) __sanitizer_weak_hook_strncasecmp __attribute__((alias("__sanitizer_weak_hook_strncmp")));
__typeof__(__sanitizer_weak_hook_strcmp) __sanitizer_weak_hook_strcasecmp __attribute__((alias("__sanitizer_weak_hook_strcmp")));
__typeof__(__sanitizer_weak_hook_strstr) __sanitizer_weak_hook_strcasestr __attribute__((alias("__sanitizer_weak_hook_strstr")));
