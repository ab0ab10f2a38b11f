// Entropy and pseudo-random numbers.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "../model.h"

void hunt_entropy(void *buffer, size_t size) {
  static uint64_t draws;
  size = hunt_concrete_size(size, "entropy of symbolic size");
  if (size > 0) {
    char name[HUNT_NAME_SIZE];
    void *fresh = hunt_private(size);
    klee_make_symbolic(fresh, size, hunt_numbered(name, "entropy.", draws++));
    memcpy(buffer, fresh, size);
  }
}

ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
  (void)flags;
  ASSUMED("entropy", "getrandom fills the whole buffer");
  hunt_entropy(buffer, size);
  return (ssize_t)size;
}

int getentropy(void *buffer, size_t size) {
  if (size > 256) {
    errno = EIO;
    return -1;
  }
  hunt_entropy(buffer, size);
  return 0;
}

HUNT_REPLACEABLE void arc4random_buf(void *buffer, size_t size) { hunt_entropy(buffer, size); }

HUNT_REPLACEABLE uint32_t arc4random(void) {
  uint32_t value;
  hunt_entropy(&value, sizeof value);
  return value;
}

HUNT_REPLACEABLE uint32_t arc4random_uniform(uint32_t bound) {
  uint32_t value = arc4random();
  klee_assume(value < pick(bound == 0, 1, bound));
  return value;
}

// glibc's generator: r[i] = r[i - 3] + r[i - 31], of which the first 310 values
// are thrown away.
enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED = 310 };

static struct {
  uint32_t seed;
  uint32_t history[LONG_LAG];
  uint64_t step; // 0 until the history is filled
} generator = {.seed = 1};

static uint32_t advance(void) {
  uint64_t step = generator.step++;
  return generator.history[(step + SHORT_LAG) % LONG_LAG] += generator.history[step % LONG_LAG];
}

static void fill_history(void) {
  int64_t word = generator.seed == 0 ? 1 : (int32_t)generator.seed;
  for (int i = 0; i < LONG_LAG; i++) {
    generator.history[i] = (uint32_t)word;
    word = 16807 * word % INT32_MAX;
    word += word < 0 ? INT32_MAX : 0;
  }
  for (int i = 0; i < DISCARDED; i++) {
    advance();
  }
}

static void seed_generator(unsigned seed) {
  generator.seed = seed;
  generator.step = 0;
}

// After a constant seed the numbers are glibc's; after a symbolic one, such as
// the time, each is a fresh object.
static int next_number(void) {
  static uint64_t draws;
  char name[HUNT_NAME_SIZE];
  uint64_t draw = draws++;
  if (IS_FREE_DRAW(hunt_numbered(name, "entropy.rand.", draw), generator.seed)) {
    return klee_int(hunt_numbered(name, "entropy.rand.", draw)) & RAND_MAX;
  }
  if (generator.step == 0) {
    fill_history();
  }
  return (int)(advance() >> 1);
}

HUNT_REPLACEABLE void srand(unsigned seed) { seed_generator(seed); }
HUNT_REPLACEABLE void srandom(unsigned seed) { seed_generator(seed); }
HUNT_REPLACEABLE int rand(void) { return next_number(); }
HUNT_REPLACEABLE long random(void) { return next_number(); }
