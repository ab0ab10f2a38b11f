// Symbolic objects, written on the engine's calls alone.
#include "../model.h"

int klee_int(const char *name) {
  int value;
  klee_make_symbolic(&value, sizeof value, name);
  return value;
}

int klee_range(int begin, int end, const char *name) {
  if (begin >= end) {
    klee_report_error(__FILE__, __LINE__, "klee_range: the range is empty", "user.err");
  }
  int value = klee_int(name);
  klee_assume((unsigned)value - (unsigned)begin < (unsigned)end - (unsigned)begin);
  return value;
}

uintptr_t klee_choose(uintptr_t count) {
  uintptr_t value;
  klee_make_symbolic(&value, sizeof value, "klee_choose");
  if (value >= count) {
    klee_silent_exit(0);
  }
  return value;
}

static char *append(char *to, const char *text) {
  while (*text != '\0') {
    *to++ = *text++;
  }
  *to = '\0';
  return to;
}

const char *hunt_joined(const char *first, const char *second) {
  size_t size = 1;
  for (const char *c = first; *c != '\0'; c++) {
    size++;
  }
  for (const char *c = second; *c != '\0'; c++) {
    size++;
  }
  char *name = hunt_private(size);
  append(append(name, first), second);
  return name;
}

const char *hunt_numbered(char name[HUNT_NAME_SIZE], const char *prefix, uint64_t number) {
  char digits[21] = {0}, *first = digits + sizeof digits - 1;
  do {
    *--first = (char)('0' + number % 10);
    number /= 10;
  } while (number > 0);
  append(append(name, prefix), first);
  return name;
}

uint32_t hunt_stream(const char *name, uint8_t *bytes) {
  if (hunt_input_bytes > 0) {
    klee_make_symbolic(bytes, hunt_input_bytes, name);
  }
  return (uint32_t)klee_range(0, (int)hunt_input_bytes + 1, hunt_joined(name, ".len"));
}

// The ranges tried double in size, so small values lie near the root of the
// tree of forks and large ones are still few forks away.
uint64_t hunt_concrete(uint64_t value, uint64_t count) {
  if (!symbolic(value)) {
    return value;
  }
  uint64_t low = 0, high = 1;
  while (high < count && value >= high) {
    low = high;
    high = high > count / 2 ? count : 2 * high;
  }
  while (high - low > 1) {
    uint64_t middle = low + (high - low) / 2;
    if (forked(value < middle)) {
      high = middle;
    } else {
      low = middle;
    }
  }
  return low;
}

static unsigned unlikely_answers;

static int has_had_enough(void) {
  if (unlikely_answers < HUNT_UNLIKELY_ANSWERS) {
    return 0;
  }
  ASSUMED("unlikely-answers", "at most 3 unlikely answers, such as a failed call or a set "
                              "variable, happen on one path");
  return 1;
}

int hunt_rarely(uint64_t condition) {
  if (!forked(condition)) {
    return 0;
  }
  if (has_had_enough()) {
    klee_silent_exit(0);
  }
  unlikely_answers++;
  hunt_postpone();
  return 1;
}

int hunt_unlikely(const char *name) {
  if (has_had_enough()) {
    return 0;
  }
  uint8_t answer;
  klee_make_symbolic(&answer, sizeof answer, name);
  return hunt_rarely(answer != 0);
}

void hunt_unmodelled(const char *what) { hunt_fail("unmodelled", what); }
