// Gives libFuzzer each next input, as its mutator: first the seeds, and then batches of one entry's mutants.
//
// libFuzzer's own search spends more time on its books than most targets do on an input, and forgets
// all when its process ends.
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fuzzer.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t __real_LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
__attribute__((weak)) size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size, const uint8_t *other, size_t other_size,
                                                       uint8_t *out, size_t room, unsigned seed);

static int takes_any_bytes; // as a target with no mutator of its own does

// The target's own takes the place of this.
__attribute__((weak)) size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  (void)seed;
  takes_any_bytes = 1;
  return LLVMFuzzerMutate(data, size, room);
}

enum { RUNS_OF_A_BATCH = 64, TICKS_OF_A_BATCH = 1 << 24, LONGEST_TAIL = 32 };

static span seeds;

static struct {
  int32_t entry;
  uint64_t runs, ticks;
  uint8_t tail[LONGEST_TAIL];
  size_t tail_size;
} batch = {.entry = NO_ENTRY, .runs = RUNS_OF_A_BATCH};

// libFuzzer makes some runs of its own accord: as it starts, and to look for a leak.
static struct {
  enum { UNASKED, SEED, PARENT, MUTANT } kind;
  int is_empty; // which libFuzzer does not take from a mutator
} next;

void hunt_start_search(void) {
  hunt_control = hunt_keep("../control", sizeof *hunt_control);
  seeds = hunt_records("../seeds");
  hunt_open_queue();
  hunt_open_comparisons();
  hunt_open_mutations();
}

static size_t copy(uint8_t *data, span input) {
  memcpy(data, input.data, input.size);
  return input.size;
}

static size_t copy_parent(uint8_t *data) {
  size_t size = copy(data, hunt_entry(batch.entry));
  return size + copy(data + size, (span){batch.tail, least(batch.tail_size, hunt_control->longest - size)});
}

// An entry ends where it has done its part. A random tail shows what the target would compare next.
static void start_batch(void) {
  batch.entry = hunt_choose_entry();
  batch.runs = batch.ticks = 0;
  batch.tail_size = takes_any_bytes && one_in(4) ? 1 + below(LONGEST_TAIL) : 0;
  for (size_t i = 0; i < batch.tail_size; i++) {
    batch.tail[i] = (uint8_t)hunt_random();
  }
}

static size_t mutate(uint8_t *data) {
  static const uint8_t depths[] = {1, 1, 1, 2, 2, 2, 3, 4, 6, 8};
  size_t room = hunt_control->longest;
  span parent = hunt_entry(batch.entry), donor = hunt_donor();
  if (LLVMFuzzerCustomCrossOver != NULL && parent.size > 0 && donor.size > 0 && one_in(4)) {
    return LLVMFuzzerCustomCrossOver(parent.data, parent.size, donor.data, donor.size, data, room, (unsigned)hunt_random());
  }
  size_t size = copy_parent(data);
  for (int left = depths[below(sizeof depths)]; left > 0; left--) {
    // libFuzzer would give a mutator no empty input.
    size = size == 0 ? copy(data, (span){(const uint8_t *)"\n", 1}) : least(size, room);
    size = __real_LLVMFuzzerCustomMutator(data, size, room, (unsigned)hunt_random());
  }
  return size;
}

static size_t propose(uint8_t *data) {
  if (seeds.size > 0) {
    hunt_control->seeds_taken++;
    next.kind = SEED;
    return copy(data, hunt_next_record(&seeds));
  }
  if (hunt_control->mutants == hunt_control->most_mutants) {
    syscall(SYS_exit_group, 0);
  }
  hunt_control->mutants++;
  if (batch.runs < RUNS_OF_A_BATCH && batch.ticks < TICKS_OF_A_BATCH) {
    next.kind = MUTANT;
    return least(mutate(data), hunt_control->longest);
  }
  start_batch();
  next.kind = PARENT;
  return copy_parent(data);
}

size_t __wrap_LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  (void)room, (void)seed;
  size = propose(data);
  next.is_empty = size == 0;
  return size + (size_t)next.is_empty;
}

size_t hunt_before_run(span input) {
  hunt_ticks = input.size = next.kind != UNASKED && next.is_empty ? 0 : input.size;
  if (next.kind == PARENT) {
    hunt_start_logging(input);
  }
  return input.size;
}

void hunt_after_run(span input, int has_failed) {
  hunt_stop_logging();
  novelty reached = NOTHING_NEW;
  if (next.kind != UNASKED && !has_failed) {
    reached = hunt_observe(input, next.kind == SEED ? (int32_t)hunt_control->seeds_taken - 1 : NO_SEED);
  }
  if (next.kind == MUTANT) {
    hunt_reward_mutations(reached);
    batch.runs++;
    batch.ticks += hunt_ticks;
    if (batch.entry != NO_ENTRY) {
      hunt_charge(batch.entry, hunt_ticks);
    }
    if (batch.entry != NO_ENTRY && !has_failed) {
      hunt_shorten(batch.entry, input);
    }
  }
  next.kind = UNASKED;
}
