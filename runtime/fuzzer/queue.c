// The inputs that are worth mutating, and the choice among them.
//
// A feature is an edge with a rough count of how often one run took it. Each entry is kept for the
// features that it was the first to reach, and is chosen the more often the fewer runs have reached those.
#include <emmintrin.h>
#include <fcntl.h>
#include <string.h>

#include "fuzzer.h"

enum { BUCKETS = 8, MOST_ENTRIES = 1 << 16, ARENA_WORDS = 1 << 26 };
static const uint32_t IS_EDGE = UINT32_C(1) << 31; // marks a feature whose edge was new too

typedef struct {
  uint32_t at; // in the arena: its features, then its bytes
  uint32_t feature_count, size;
  uint64_t runs, ticks; // of its mutants
} entry;

static struct {
  uint32_t count, used;
  entry entries[MOST_ENTRIES];
  uint32_t arena[ARENA_WORDS];
} *queue;

static uint32_t *hits;  // how many runs have reached each feature
static uint32_t *fresh; // the features that the last run was the first to reach
static uint64_t weights[MOST_ENTRIES], total_weight;

// ---- Features ----

extern uint8_t __start___sancov_cntrs[] __attribute__((weak)), __stop___sancov_cntrs[] __attribute__((weak));
extern uint8_t __start___libfuzzer_extra_counters[] __attribute__((weak));
extern uint8_t __stop___libfuzzer_extra_counters[] __attribute__((weak));

static span edges, extras; // the second are counters of the target's own
static uint8_t bucket_of[256];

static int last_run_had(uint32_t feature) {
  size_t edge = (feature & ~IS_EDGE) / BUCKETS;
  uint8_t count = edge < edges.size ? edges.data[edge] : extras.data[edge - edges.size];
  return count != 0 && (feature & IS_EDGE || bucket_of[count] == feature % BUCKETS);
}

static uint64_t edge_hits(uint32_t feature) {
  const uint32_t *buckets = &hits[(feature & ~IS_EDGE) / BUCKETS * BUCKETS];
  uint64_t sum = 0;
  for (int i = 0; i < BUCKETS; i++) {
    sum += buckets[i];
  }
  return sum;
}

// One bit for each of up to 64 counters, set if it is not zero.
static uint64_t taken_among(const uint8_t *counters, size_t count) {
  uint64_t zeros = 0;
  if (count >= 64) {
    for (int i = 0; i < 64; i += 16) {
      __m128i some = _mm_loadu_si128((const __m128i *)(counters + i));
      zeros |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(some, _mm_setzero_si128())) << i;
    }
    return ~zeros;
  }
  for (size_t i = 0; i < 64; i++) {
    zeros |= (uint64_t)(i >= count || counters[i] == 0) << i;
  }
  return ~zeros;
}

static uint32_t *count_hits(span counters, size_t first_edge, uint32_t *next_fresh) {
  uint32_t *all = hits;
  for (size_t at = 0; at < counters.size; at += 64) {
    for (uint64_t taken = taken_among(counters.data + at, counters.size - at); taken != 0; taken &= taken - 1) {
      size_t i = at + (size_t)__builtin_ctzll(taken);
      size_t feature = (first_edge + i) * BUCKETS + bucket_of[counters.data[i]];
      if (__builtin_expect(all[feature]++ == 0, 0)) {
        *next_fresh++ = (uint32_t)feature;
      }
    }
  }
  return next_fresh;
}

// ---- The choice ----

static uint32_t *features_of(const entry *e) { return &queue->arena[e->at]; }
static uint8_t *bytes_of(const entry *e) { return (uint8_t *)(features_of(e) + e->feature_count); }

// A weight falls as its features grow common, and as its own mutants add up.
static void weigh(uint32_t index) {
  enum { WORTH_OF_AN_EDGE = 128, LEAST_HITS = 16 };
  const entry *e = &queue->entries[index];
  double worth = 0, effort = (double)e->runs / 4 + LEAST_HITS;
  for (uint32_t i = 0; i < e->feature_count; i++) {
    uint32_t feature = features_of(e)[i];
    worth += feature & IS_EDGE ? WORTH_OF_AN_EDGE / (effort + (double)edge_hits(feature)) : 1 / (effort + hits[feature]);
  }
  double ticks_of_a_run = (double)e->ticks / (double)e->runs + (double)edges.size / 32 + 500;
  total_weight -= weights[index];
  weights[index] = (uint64_t)(worth / ticks_of_a_run * 0x1p48) + 1;
  total_weight += weights[index];
}

// Only the entry that is drawn is weighed anew, and then put back as often as its weight has fallen.
int32_t hunt_choose_entry(void) {
  while (queue->count > 0) {
    uint64_t drawn = below(total_weight);
    uint32_t index = queue->count - 1;
    for (; drawn >= weights[index]; index--) {
      drawn -= weights[index];
    }
    weigh(index);
    if (drawn < weights[index]) {
      return (int32_t)index;
    }
  }
  return NO_ENTRY;
}

void hunt_charge(int32_t index, uint64_t ticks) {
  queue->entries[index].runs++;
  queue->entries[index].ticks += ticks;
}

span hunt_entry(int32_t index) {
  if (index == NO_ENTRY) {
    return (span){(const uint8_t *)"", 0};
  }
  return (span){bytes_of(&queue->entries[index]), queue->entries[index].size};
}

// Any entry, but rather a short one: more of its bytes matter.
span hunt_donor(void) {
  if (queue->count == 0) {
    return hunt_entry(NO_ENTRY);
  }
  span one = hunt_entry((int32_t)below(queue->count)), other = hunt_entry((int32_t)below(queue->count));
  return one.size < other.size ? one : other;
}

// ---- Changes ----

static void announce(uint32_t index, int32_t seed, uint32_t new_edges, span input) {
  uint32_t head[] = {index, (uint32_t)seed, new_edges, (uint32_t)input.size};
  hunt_write("../found", O_APPEND, (span){(const uint8_t *)head, sizeof head}, input);
}

static void add(span input, uint32_t feature_count) {
  size_t words = feature_count + (input.size + 3) / 4;
  if (queue->count == MOST_ENTRIES || words > ARENA_WORDS - queue->used) {
    return;
  }
  entry *e = &queue->entries[queue->count];
  *e = (entry){queue->used, feature_count, (uint32_t)input.size, 1, hunt_ticks};
  memcpy(features_of(e), fresh, feature_count * sizeof *fresh);
  memcpy(bytes_of(e), input.data, input.size);
  queue->used += (uint32_t)words;
  weigh(queue->count++);
}

novelty hunt_observe(span input, int32_t seed) {
  uint32_t count = (uint32_t)(count_hits(extras, edges.size, count_hits(edges, 0, fresh)) - fresh), new_edges = 0;
  if (count == 0) {
    return NOTHING_NEW;
  }
  for (uint32_t i = 0; i < count; i++) {
    if (edge_hits(fresh[i]) == 1) {
      fresh[i] |= IS_EDGE;
      new_edges++;
    }
  }
  input.size = least(input.size, hunt_control->longest);
  announce(queue->count, seed, new_edges, input);
  add(input, count);
  return new_edges > 0 ? NEW_EDGE : NEW_COUNT;
}

void hunt_shorten(int32_t index, span input) {
  entry *e = &queue->entries[index];
  if (input.size >= e->size) {
    return;
  }
  for (uint32_t i = 0; i < e->feature_count; i++) {
    if (!last_run_had(features_of(e)[i])) {
      return;
    }
  }
  memcpy(bytes_of(e), input.data, input.size);
  e->size = (uint32_t)input.size;
  announce((uint32_t)index, NO_SEED, 0, input);
}

void hunt_open_queue(void) {
  static const int least_counts[BUCKETS] = {1, 2, 3, 4, 8, 16, 32, 128};
  for (int bucket = 0; bucket < BUCKETS; bucket++) {
    memset(bucket_of + least_counts[bucket], bucket, sizeof bucket_of - (size_t)least_counts[bucket]);
  }
  edges = (span){__start___sancov_cntrs, (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs)};
  extras = (span){__start___libfuzzer_extra_counters, (size_t)(__stop___libfuzzer_extra_counters - __start___libfuzzer_extra_counters)};
  size_t counters = edges.size + extras.size + 1;
  queue = hunt_keep("../kept/queue", sizeof *queue);
  hits = hunt_keep("../kept/hits", counters * (BUCKETS + 1) * sizeof *hits);
  fresh = hits + counters * BUCKETS;
  for (uint32_t i = 0; i < queue->count; i++) {
    weigh(i);
  }
}
