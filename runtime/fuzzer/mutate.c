// The small changes that make a mutant. Those that have lately reached something new are made more often.
#include <string.h>

#include "fuzzer.h"

typedef struct {
  uint8_t *data;
  size_t size, room;
} buffer;

enum { LONGEST_PIECE = 256, MOST_WORDS = 1 << 14, NOWHERE = -1 };

static span words[MOST_WORDS];
static size_t word_count;

// ---- Places and pieces ----

// From 1 to the limit, with each order of magnitude as likely as the next.
static size_t few(size_t limit) {
  size_t bits = below((size_t)(65 - __builtin_clzll(limit | 1)));
  return 1 + below(least(limit, (size_t)1 << bits));
}

// A parser stops at its first error, and entries are as short as can be, so what is new is mostly near the end.
static size_t some_gap(const buffer *b) {
  switch (below(4)) {
  case 0:
    return b->size;
  case 1:
    return b->size + 1 - few(b->size + 1);
  default:
    return below(b->size + 1);
  }
}

static size_t some_place(const buffer *b) { return one_in(4) && b->size > 0 ? b->size - few(b->size) : below(b->size); }

static span some_piece(span whole) {
  if (whole.size == 0) {
    return whole;
  }
  size_t size = few(least(whole.size, LONGEST_PIECE));
  return (span){whole.data + (one_in(4) ? whole.size - size : below(whole.size - size + 1)), size};
}

// Long inputs are slow, so most growth is small.
static size_t some_growth(void) { return one_in(8) ? hunt_control->longest : 48; }

static span all_of(const buffer *b) { return (span){b->data, b->size}; }

// Any byte, one of ASCII, or one that has mattered elsewhere.
static uint8_t some_byte(void) {
  span donor = hunt_donor();
  if (donor.size > 0 && one_in(2)) {
    return donor.data[below(donor.size)];
  }
  return (uint8_t)(one_in(2) ? hunt_random() : ' ' + below(95));
}

// Makes a stretch longer or shorter, and gives the size that there was room for. What passes the end is dropped.
static size_t resize(buffer *b, size_t at, size_t old_size, size_t size) {
  old_size = least(old_size, b->size - at);
  size = least(size, b->room - at);
  size_t rest = least(b->size - at - old_size, b->room - at - size);
  memmove(b->data + at + size, b->data + at + old_size, rest);
  b->size = at + size + rest;
  return size;
}

static void replace(buffer *b, size_t at, size_t old_size, span with) {
  memcpy(b->data + at, with.data, resize(b, at, old_size, with.size));
}

static void insert_or_overwrite(buffer *b, span with) { replace(b, some_gap(b), one_in(3) ? with.size : 0, with); }

// The first place that holds the text, looking round from a random one.
static ptrdiff_t find(const buffer *b, span text) {
  if (text.size == 0 || text.size > b->size) {
    return NOWHERE;
  }
  size_t places = b->size - text.size + 1, at = one_in(3) ? places - 1 : below(places);
  for (size_t left = places; left > 0; left--, at = (at == 0 ? places : at) - 1) {
    size_t same = 0;
    while (same < text.size && b->data[at + same] == text.data[same]) {
      same++;
    }
    if (same == text.size) {
      return (ptrdiff_t)at;
    }
  }
  return NOWHERE;
}

static int is_digit(uint8_t byte) { return '0' <= byte && byte <= '9'; }
static int is_in_name(uint8_t byte) { return is_digit(byte) || byte == '_' || ('a' <= (byte | 32) && (byte | 32) <= 'z'); }

// Replaces the run of such bytes that holds or touches a place.
static void replace_run_at(buffer *b, size_t place, int belongs(uint8_t), span with) {
  size_t start = place, end = place;
  while (start > 0 && belongs(b->data[start - 1])) {
    start--;
  }
  while (end < b->size && belongs(b->data[end])) {
    end++;
  }
  replace(b, start, end - start, with);
}

// Where there is no such run, it inserts.
static void replace_run(buffer *b, int belongs(uint8_t), span with) {
  size_t place = some_gap(b), end = place;
  while (end > 0 && !belongs(b->data[end - 1])) {
    end--;
  }
  replace_run_at(b, end == 0 ? place : end, belongs, with);
}

// ---- Numbers ----

typedef struct {
  uint8_t bytes[24];
} spelling;

static span in_binary(spelling *out, uint64_t number, size_t width, int is_big_endian) {
  for (size_t i = 0; i < width; i++) {
    out->bytes[is_big_endian ? width - 1 - i : i] = (uint8_t)(number >> 8 * i);
  }
  return (span){out->bytes, width};
}

static span in_decimal(spelling *out, uint64_t number, int is_signed) {
  uint8_t *end = out->bytes + sizeof out->bytes, *start = end;
  int is_negative = is_signed && (int64_t)number < 0;
  number = is_negative ? -number : number;
  do {
    *--start = (uint8_t)('0' + number % 10);
  } while (number /= 10);
  if (is_negative) {
    *--start = '-';
  }
  return (span){start, (size_t)(end - start)};
}

static int64_t extended(uint64_t number, size_t width) { return (int64_t)(number << (64 - 8 * width)) >> (64 - 8 * width); }

// Whether a number of that width may have been widened from fewer bytes.
static int fits(uint64_t number, size_t width, size_t bytes) {
  return bytes == width || number >> 8 * bytes == 0 || extended(number, bytes) == extended(number, width);
}

// Zero, a small number, or one at or beside a power of two, of either sign.
static uint64_t edge_case(size_t width) {
  uint64_t number = one_in(3) ? few(64) - 1 : (UINT64_C(1) << (one_in(2) ? 8 * (width >> below(2) | (width == 1)) - 1 : below(8 * width))) + below(3) - 1;
  return one_in(4) ? -number : number;
}

// ---- Mutations ----

static void flip_bit(buffer *b) {
  if (b->size > 0) {
    b->data[some_place(b)] ^= (uint8_t)(1 << below(8));
  }
}

static void set_byte(buffer *b) { replace(b, some_place(b), 1, (span){&(uint8_t){some_byte()}, 1}); }
static void insert_byte(buffer *b) { replace(b, some_gap(b), 0, (span){&(uint8_t){some_byte()}, 1}); }

static void add_noise(buffer *b) {
  size_t at = some_gap(b), size = few(32);
  size = resize(b, at, one_in(2) ? size : 0, size);
  for (size_t i = 0; i < size; i++) {
    b->data[at + i] = (uint8_t)hunt_random();
  }
}

static void erase(buffer *b) {
  if (b->size > 1) {
    size_t size = few(b->size - 1);
    resize(b, one_in(4) ? b->size - size : below(b->size - size + 1), size, 0);
  }
}

static void add_to_number(buffer *b) {
  size_t width = (size_t)1 << below(3), at = some_place(b);
  int is_big_endian = one_in(2);
  uint64_t number = 0;
  for (size_t i = 0; i < width && at + i < b->size; i++) {
    number |= (uint64_t)b->data[at + i] << 8 * (is_big_endian ? width - 1 - i : i);
  }
  number += one_in(2) ? few(32) : -few(32);
  replace(b, at, width, in_binary(&(spelling){0}, number, width, is_big_endian));
}

static void set_number(buffer *b) {
  size_t width = few(4), at = some_gap(b);
  width = (size_t)1 << (width - 1);
  uint64_t number = one_in(8) ? b->size - at * below(2) - below(2) * width : edge_case(width);
  replace(b, at, width, in_binary(&(spelling){0}, number, width, one_in(2)));
}

static void set_decimal(buffer *b) {
  uint64_t number = one_in(2) ? edge_case(8) : hunt_random() >> (64 - few(64));
  replace_run(b, is_digit, in_decimal(&(spelling){0}, number, one_in(2)));
}

static void copy_piece(buffer *b) {
  uint8_t copy[LONGEST_PIECE];
  span piece = some_piece(all_of(b));
  insert_or_overwrite(b, (span){memcpy(copy, piece.data, piece.size), piece.size});
}

static void borrow_piece(buffer *b) { insert_or_overwrite(b, some_piece(hunt_donor())); }

// The start of one input, and the end of another.
static void cross_over(buffer *b) {
  span donor = hunt_donor();
  size_t from = one_in(4) ? 0 : below(donor.size), at = some_gap(b);
  if (one_in(4)) {
    replace(b, 0, least(at, b->size - 1), (span){donor.data, donor.size - from});
  } else {
    replace(b, at, b->size, (span){donor.data + from, donor.size - from});
  }
}

static void fill_with_repeats(buffer *b, size_t at, size_t period, size_t size) {
  size = resize(b, at, 0, size);
  for (size_t i = at; i < at + size; i++) {
    b->data[i] = b->data[i - period];
  }
}

// This makes long names, long lists and deep nests.
static void repeat_piece(buffer *b) {
  if (b->size == 0 || b->size == b->room) {
    return;
  }
  size_t end = 1 + some_place(b), period = few(least(end, 16)), room = least(b->room - b->size, some_growth());
  fill_with_repeats(b, end, period, period * (one_in(4) ? 1 + below(room / period) : few(room / period + 1)));
}

static void pad(buffer *b) {
  size_t at = some_gap(b), size = few(some_growth());
  memset(b->data + at, one_in(2) ? 0 : some_byte(), resize(b, at, one_in(3) ? size : 0, size));
}

static void use_word(buffer *b) {
  if (word_count == 0) {
    return;
  }
  span word = words[below(word_count)];
  if (is_in_name(word.data[0]) && !one_in(3)) {
    replace_run(b, is_in_name, word);
  } else {
    insert_or_overwrite(b, word);
  }
}

static int substitute(buffer *b, span seen, span wanted) {
  ptrdiff_t at = find(b, seen);
  if (at != NOWHERE) {
    replace(b, (size_t)at, one_in(5) ? 0 : seen.size, wanted);
  }
  return at != NOWHERE;
}

// A loop that compares with a keyword shows only its first byte.
static int satisfy_with_word(buffer *b, uint8_t seen, uint8_t wanted) {
  ptrdiff_t at = find(b, (span){&seen, 1});
  span word = {NULL, 0};
  for (size_t i = 0, count = 0; at != NOWHERE && i < word_count; i++) {
    if (words[i].data[0] == wanted && one_in(++count)) {
      word = words[i];
    }
  }
  if (word.size > 0 && is_in_name(seen) && !one_in(4)) {
    replace_run_at(b, (size_t)at, is_in_name, word);
  } else if (word.size > 0) {
    replace(b, (size_t)at, one_in(2) ? word.size : 1, word);
  }
  return word.size > 0;
}

static int satisfy_numbers(buffer *b, const comparison *c) {
  uint64_t seen = c->seen.number, wanted = c->wanted.number + (one_in(4) ? below(3) - 1 : 0);
  if (seen == b->size && 0 < seen && wanted <= b->room && one_in(2)) {
    fill_with_repeats(b, b->size, few(b->size), wanted - least(wanted, b->size));
    b->size = least(b->size, wanted);
    return 1;
  }
  if ((seen | c->wanted.number) <= UINT8_MAX && one_in(2) && satisfy_with_word(b, (uint8_t)seen, (uint8_t)c->wanted.number)) {
    return 1;
  }
  spelling one, other;
  int is_big_endian = one_in(2);
  if (!one_in(4)) {
    for (size_t bytes = 1; bytes <= c->width; bytes++) {
      if (fits(seen, c->width, bytes) && fits(wanted, c->width, bytes) &&
          (substitute(b, in_binary(&one, seen, bytes, is_big_endian), in_binary(&other, wanted, bytes, is_big_endian)) ||
           substitute(b, in_binary(&one, seen, bytes, !is_big_endian), in_binary(&other, wanted, bytes, !is_big_endian)))) {
        return 1;
      }
    }
  }
  return substitute(b, in_decimal(&one, seen, 0), in_decimal(&other, wanted, 0));
}

// Puts what the target looked for where it saw something else.
static void satisfy(buffer *b) {
  for (int attempt = 0; attempt < 8; attempt++) {
    const comparison *c = hunt_some_comparison();
    if (c == NULL || (c->width > 0 && satisfy_numbers(b, c))) {
      return;
    }
    if (c->width == 0) {
      span seen = {c->seen.text, c->seen_size}, wanted = {c->wanted.text, c->wanted_size};
      // What the target saw may run on past the input's end.
      if (!substitute(b, seen, wanted) && !substitute(b, (span){seen.data, seen.size > 0}, wanted)) {
        insert_or_overwrite(b, wanted);
      }
      return;
    }
  }
}

static void (*const mutations[])(buffer *) = {
    flip_bit,   set_byte,     insert_byte, add_noise,    erase, add_to_number, set_number, set_decimal,
    copy_piece, borrow_piece, cross_over,  repeat_piece, pad,   use_word,      satisfy,
};

// ---- The choice among them ----

enum { MUTATIONS = sizeof mutations / sizeof *mutations, RUNS_OF_A_PERIOD = 2048 };

static struct {
  double tries[MUTATIONS], wins[MUTATIONS];
  uint64_t runs;
} *record;

static uint8_t wheel[256];
static uint32_t used; // one bit for each mutation

// Each has a least share, and the rest of the wheel follows their rates of success.
static void divide_wheel(void) {
  double rates[MUTATIONS], total = 0, reached = 0;
  for (int i = 0; i < MUTATIONS; i++) {
    rates[i] = (record->wins[i] + 2) / (record->tries[i] + 200);
    total += rates[i];
  }
  for (size_t i = 0, slot = 0; i < MUTATIONS; i++) {
    reached += 0.2 / MUTATIONS + 0.8 * rates[i] / total;
    for (; slot < sizeof wheel && (double)slot < reached * sizeof wheel; slot++) {
      wheel[slot] = (uint8_t)i;
    }
  }
}

void hunt_reward_mutations(novelty reached) {
  static const double rewards[] = {[NOTHING_NEW] = 0, [NEW_COUNT] = 0.05, [NEW_EDGE] = 1};
  for (double part = 1.0 / __builtin_popcount(used | !used); used != 0; used &= used - 1) {
    record->tries[__builtin_ctz(used)] += part;
    record->wins[__builtin_ctz(used)] += part * rewards[reached];
  }
  if (++record->runs % RUNS_OF_A_PERIOD == 0) {
    double kept = 1 - (double)RUNS_OF_A_PERIOD / (double)(record->runs + RUNS_OF_A_PERIOD); // early successes fade
    for (int i = 0; i < MUTATIONS; i++) {
      record->tries[i] *= kept;
      record->wins[i] *= kept;
    }
    divide_wheel();
  }
}

// This takes the place of libFuzzer's, which a target's own mutator may call.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) {
  buffer b = {data, least(size, room), room};
  uint8_t chosen = wheel[below(sizeof wheel)];
  used |= UINT32_C(1) << chosen;
  mutations[chosen](&b);
  return b.size;
}

void hunt_open_mutations(void) {
  record = hunt_keep("../kept/mutations", sizeof *record);
  divide_wheel();
  for (span rest = hunt_records("../words"); rest.size > 0 && word_count < MOST_WORDS;) {
    words[word_count++] = hunt_next_record(&rest);
  }
}
