// Measuring, comparing and searching strings. Each answer is one formula, so
// the only fork is the program's own branch on it.
#include "unread.h"

osp_value osp_string_length(osp_value text) {
  // The length of a line depends on all its bytes. A program that asks for it
  // tends to loop over it, and then a constant is far cheaper.
  if (kind_of(text) == OSP_SCANNED) {
    return osp_settle(text).length;
  }
  return osp_measure(text);
}

osp_value osp_byte_length(osp_value text) { return osp_string_length(text); }

osp_value osp_string_is_empty(osp_value text) {
#ifdef OSP_SYMBOLIC
  uint64_t ends;
  osp_unread *unread = osp_unread_of(osp_untrimmed(text, &ends));
  if (unread != NULL && ends == 0) {
    return osp_unread_length(unread, OSP_LOOSE) == 0;
  }
  int is_blank = unread != NULL ? osp_unread_is_blank(unread) : -1;
  if (is_blank >= 0) {
    return (osp_value)is_blank;
  }
#endif
  if (kind_of(text) == OSP_SCANNED) {
    osp_span span = osp_view(text);
    return ends_at(&span, 0);
  }
  return kind_of(text) == OSP_FLOAT ? 0 : osp_measure(text) == 0;
}

uint64_t osp_occurs_at(const osp_span *span, uint64_t index, const osp_span *needle) {
  if (index + needle->bound > span->bound) {
    return 0;
  }
  uint64_t same = index + needle->bound == 0 ? 1 : has(span, index + needle->bound - 1);
  for (uint64_t i = 0; i < needle->bound && !known_false(same); i++) {
    same &= span->bytes[index + i] == needle->bytes[i];
  }
  return same;
}

static uint64_t spans_equal(const osp_span *left, const osp_span *right) {
  if (!symbolic(right->length)) {
    uint64_t fits = ends_at(left, right->length);
    return known_false(fits) ? 0 : fits & osp_occurs_at(left, 0, right);
  }
  if (!symbolic(left->length)) {
    return spans_equal(right, left);
  }
  uint64_t same = left->length == right->length;
  for (uint64_t i = 0; i < left->bound && i < right->bound; i++) {
    same &= (has(left, i) ^ 1) | (left->bytes[i] == right->bytes[i]);
  }
  return same;
}

static int is_spelling(osp_value text) { return kind_of(text) >= OSP_INT; }

// Equal floats have equal spellings, and so do all NaNs of one sign.
static uint64_t spelled_alike(uint64_t kind, uint64_t left, uint64_t right) {
  if (kind != OSP_FLOAT) {
    return left == right;
  }
  uint64_t both_nan =
      ((left & ~DOUBLE_SIGN) > DOUBLE_INFINITY) & ((right & ~DOUBLE_SIGN) > DOUBLE_INFINITY);
  return (left == right) | (both_nan & ((left ^ right) < DOUBLE_SIGN));
}

// Compares a symbolic number's spelling with a constant by reading the constant.
static uint64_t spells(osp_value spelling, osp_value constant) {
  uint64_t word = part_of(spelling, 0);
  if (kind_of(spelling) == OSP_BOOL) {
    return pick(word, osp_string_equals(constant, LITERAL("true")),
                osp_string_equals(constant, LITERAL("false")));
  }
  int is_int = kind_of(spelling) == OSP_INT;
  const osp_result *read = AS(osp_result, (is_int ? osp_parse_int : osp_parse_float)(constant));
  if (read->tag == OSP_SUCCESS) {
    osp_value canonical = (is_int ? osp_spell_int : osp_spell_float)(read->payload);
    return osp_string_equals(canonical, constant) & (word == read->payload);
  }
  if (is_int || (word & ~DOUBLE_SIGN) < DOUBLE_INFINITY) {
    return 0;
  }
  return osp_string_equals(osp_spell_float(word), constant);
}

#ifdef OSP_SYMBOLIC

// Whether the text may be from outside, and is best not read more than it must be.
static int is_outside(osp_value text) {
  uint64_t ends;
  return kind_of(osp_untrimmed(text, &ends)) == OSP_UNREAD || kind_of(text) == OSP_OPEN;
}

static uint64_t outside_equals(osp_value text, osp_value flat) {
  osp_span other = osp_view(flat);
  if (other.length == 0) {
    return osp_string_is_empty(text);
  }
  osp_unread *unread = osp_unread_of(text);
  int is_word = unread != NULL ? osp_unread_is_word(unread, flat) : -1;
  if (is_word >= 0) {
    return (uint64_t)is_word;
  }
  osp_span span = osp_peek(text, &other);
  return spans_equal(&span, &other);
}

#endif

osp_value osp_string_equals(osp_value left, osp_value right) {
  if (left == right) {
    return 1;
  }
  uint64_t same;
  if (osp_match_in_parts(left, right, OSP_AT_START | OSP_AT_END, &same) ||
      osp_match_in_parts(right, left, OSP_AT_START | OSP_AT_END, &same)) {
    return same;
  }
#ifdef OSP_SYMBOLIC
  if (kind_of(left) == OSP_FLAT && is_outside(right)) {
    return outside_equals(right, left);
  }
  if (kind_of(right) == OSP_FLAT && is_outside(left)) {
    return outside_equals(left, right);
  }
#endif
  if (is_spelling(left) && kind_of(left) == kind_of(right)) {
    return spelled_alike(kind_of(left), part_of(left, 0), part_of(right, 0));
  }
  if (is_spelling(right) && symbolic(part_of(right, 0))) {
    osp_value spelling = right;
    right = left;
    left = spelling;
  }
  osp_span second = osp_view(right);
  if (is_spelling(left) && symbolic(part_of(left, 0)) && osp_is_constant(&second)) {
    return spells(left, right);
  }
  osp_span first = osp_view(left);
  return spans_equal(&first, &second);
}

osp_value osp_string_compare(osp_value left, osp_value right) {
  osp_span first = osp_view(left), second = osp_view(right);
  uint64_t tied = 1, less = 0;
  // No string holds a NUL, so the end sorts before every byte.
  for (uint64_t i = 0; i <= first.bound && i <= second.bound && !known_false(tied); i++) {
    uint64_t a = byte_or_zero(&first, i), b = byte_or_zero(&second, i);
    less |= tied & (a < b);
    tied &= a == b;
  }
  return pick(tied, 0, pick(less, UINT64_MAX, 1));
}

osp_value osp_starts_with(osp_value text, osp_value prefix) {
  uint64_t found;
  if (osp_match_in_parts(text, prefix, OSP_AT_START, &found)) {
    return found;
  }
  osp_span start = osp_view(prefix), span = osp_view(text);
  uint64_t same = 1;
  for (uint64_t i = 0; i < start.bound && !known_false(same); i++) {
    uint64_t matches = i < span.bound ? has(&span, i) & (span.bytes[i] == start.bytes[i]) : 0;
    same &= (has(&start, i) ^ 1) | matches;
  }
  return same;
}

osp_value osp_ends_with(osp_value text, osp_value suffix) {
  uint64_t found;
  if (osp_match_in_parts(text, suffix, OSP_AT_END, &found)) {
    return found;
  }
  osp_span needle = osp_settle(suffix), span = osp_view(text);
  found = 0;
  uint64_t shortest =
      symbolic(span.length) || needle.length > span.length ? needle.length : span.length;
  for (uint64_t length = shortest; length <= span.bound; length++) {
    found |= ends_at(&span, length) & osp_occurs_at(&span, length - needle.length, &needle);
  }
  return found;
}

// Returns whether the needle occurs, and sets where it first does.
static uint64_t find(osp_value text, osp_value pattern, uint64_t *index) {
  osp_span needle = osp_settle(pattern), span = osp_view(text);
  uint64_t found = 0;
  *index = 0;
  for (uint64_t i = 0; i + needle.length <= span.bound; i++) {
    uint64_t here = osp_occurs_at(&span, i, &needle);
    if (known_false(here)) {
      continue;
    }
    *index = pick(found, *index, i);
    if (known_true(here)) {
      return 1;
    }
    found |= here;
  }
  return found;
}

osp_value osp_contains(osp_value text, osp_value needle) {
  uint64_t found, index;
  return osp_match_in_parts(text, needle, 0, &found) ? found : find(text, needle, &index);
}

osp_value osp_index_of(osp_value text, osp_value needle) {
  uint64_t index;
  return find(text, needle, &index) ? osp_success(index) : FAILURE("indexOf: substring not found");
}

static uint64_t in_range(const osp_span *span, uint64_t index) {
  return symbolic(index) ? index < span->length : has(span, index);
}

osp_value osp_byte_at(osp_value text, osp_value index) {
  osp_span span = osp_view(text);
  return in_range(&span, index) ? osp_success(span.bytes[index])
                                : FAILURE("byteAt: index out of range");
}

osp_value osp_string_index(osp_value text, osp_value index) {
  osp_span span = osp_view(text);
  if (!in_range(&span, index)) {
    return FAILURE("index out of bounds");
  }
  uint8_t byte = span.bytes[index];
  return osp_success(osp_copy(&byte, 1));
}

osp_value osp_code_point_at(osp_value text, osp_value index) {
  osp_span span = osp_view(text);
  if (!in_range(&span, index)) {
    return FAILURE("codePointAt: index out of range");
  }
  uint64_t code_point, width;
  osp_value reason = osp_decode_utf8(&span, osp_concrete(index, span.bound), &code_point, &width);
  return reason == 0 ? osp_success(code_point) : osp_error(JOIN(LITERAL("codePointAt: "), reason));
}
