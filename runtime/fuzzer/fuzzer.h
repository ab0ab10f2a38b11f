// libFuzzer runs each input, and watches for leaks and for memory that runs out. These files choose the
// inputs. The process starts in a folder beside the files that it shares with tools/internal/fuzz.
#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

typedef struct {
  const uint8_t *data;
  size_t size;
} span;

// ---- files.c ----

// The content of ../control.
typedef struct {
  uint64_t most_mutants, longest, random; // what is asked
  uint64_t runs, mutants, seeds_taken;    // what has been started
} control;

extern control *hunt_control;

// Maps a file, which starts as zeros. What is written there outlives the process, however that ends.
void *hunt_keep(const char *path, size_t size);
// Maps a file of records, each of which follows its length.
span hunt_records(const char *path);
// Takes the first record off, and gives a null span if there is none.
span hunt_next_record(span *records);
// It calls the kernel directly, as libc may be mid-call. The mode is O_TRUNC or O_APPEND.
void hunt_write(const char *path, int mode, span head, span body);

// ---- search.c ----

void hunt_start_search(void);
// Gives the size with which to run libFuzzer's input.
size_t hunt_before_run(span input);
void hunt_after_run(span input, int has_failed);

// ---- queue.c ----

enum { NO_ENTRY = -1, NO_SEED = -1 };

void hunt_open_queue(void);
// Adds the input of the last run if that did something new. It returns how much it did.
typedef enum { NOTHING_NEW, NEW_COUNT, NEW_EDGE } novelty;
novelty hunt_observe(span input, int32_t seed);
// Puts a shorter input in an entry's place, if the last run did all that the entry is kept for.
void hunt_shorten(int32_t entry, span input);
void hunt_charge(int32_t entry, uint64_t ticks);
int32_t hunt_choose_entry(void);
span hunt_entry(int32_t entry);
span hunt_donor(void);

// ---- compares.c ----

// A stand-in for time that is the same on every machine.
extern uint64_t hunt_ticks;

enum { LONGEST_OPERAND = 32 };

// The target compared `seen`, which may stem from the input, with `wanted`.
typedef struct {
  uint8_t width; // of two numbers, or 0 for text
  uint8_t seen_size, wanted_size;
  union {
    uint64_t number;
    uint8_t text[LONGEST_OPERAND];
  } seen, wanted;
} comparison;

void hunt_open_comparisons(void);
void hunt_start_logging(span input);
void hunt_stop_logging(void);
// One from the run that was last logged, or null.
const comparison *hunt_some_comparison(void);

// ---- mutate.c ----

void hunt_open_mutations(void);
// Credits the mutations since the last call with what their run reached.
void hunt_reward_mutations(novelty reached);

// ---- Chance ----

static inline uint64_t hunt_random(void) { // SplitMix64
  uint64_t z = hunt_control->random += UINT64_C(0x9e3779b97f4a7c15);
  z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
  return z ^ z >> 31;
}

// It gives 0 for a limit of 0.
static inline uint64_t below(uint64_t limit) {
  return (uint64_t)((__uint128_t)hunt_random() * limit >> 64);
}

static inline int one_in(uint64_t count) { return below(count) == 0; }
static inline size_t least(size_t a, size_t b) { return a < b ? a : b; }

#pragma GCC visibility pop
