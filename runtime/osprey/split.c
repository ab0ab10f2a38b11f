// Cutting a string into pieces.
//
// Forking at each possible separator would give 2^n paths. Here the only fork
// is on the number of pieces, and a piece is located when it is inspected.
#include "unread.h"

// For each position from 0 to `last`, whether a piece starts or ends there.
typedef struct {
  uint64_t last;
  uint8_t *starts;
  uint8_t *ends;
  uint64_t is_symbolic;
} cuts;

static cuts *new_cuts(const osp_span *span) {
  cuts *marks = NEW(cuts, 1);
  marks->last = span->bound;
  marks->starts = osp_alloc_bytes(span->bound + 1);
  marks->ends = osp_alloc_bytes(span->bound + 1);
  return marks;
}

static void mark(cuts *marks, uint64_t position, uint64_t starts, uint64_t ends) {
  marks->starts[position] = (uint8_t)starts;
  marks->ends[position] = (uint8_t)ends;
  marks->is_symbolic |= symbolic(starts) || symbolic(ends);
}

// The position of set flag number `ordinal`. Counting in unary keeps adders
// out of the formula.
static uint64_t position_of(const uint8_t *flags, uint64_t last, uint64_t ordinal) {
  uint8_t *seen_more_than = osp_alloc_bytes(ordinal + 1);
  uint64_t position = 0;
  for (uint64_t i = 0; i <= last && !known_true(seen_more_than[ordinal]); i++) {
    position = pick(seen_more_than[ordinal], position, i);
    for (uint64_t n = least(ordinal, i); n > 0; n--) {
      seen_more_than[n] |= seen_more_than[n - 1] & flags[i];
    }
    seen_more_than[0] |= flags[i];
  }
  return position;
}

static osp_value locate_piece(osp_value text, osp_value marked, osp_value ordinal) {
  const cuts *marks = AS(cuts, marked);
  uint64_t start = position_of(marks->starts, marks->last, ordinal);
  uint64_t end = position_of(marks->ends, marks->last, ordinal);
  return osp_from_span(osp_slice(osp_view(text), start, end - start));
}

// Forks on whether there is one more piece until there is not.
static osp_value symbolic_pieces(const osp_span *span, const cuts *marks) {
  osp_value text = osp_from_span(*span), list = osp_list_empty();
  // enough[i]: more pieces have started by position i than the list has.
  uint8_t *enough = osp_alloc_bytes(marks->last + 1);
  for (uint64_t ordinal = 0;; ordinal++) {
    uint8_t before = ordinal == 0, reached = 0;
    for (uint64_t i = 0; i <= marks->last; i++) {
      reached |= before & marks->starts[i];
      before = ordinal == 0 ? 1 : enough[i];
      enough[i] = reached;
    }
    if (!reached) {
      return list;
    }
    list = osp_list_append(list, osp_defer(locate_piece, text, WORD(marks), ordinal));
  }
}

static osp_value pieces(const osp_span *span, const cuts *marks) {
  if (marks->is_symbolic) {
    return symbolic_pieces(span, marks);
  }
  uint64_t count = 0, start = 0, end = 0;
  for (uint64_t i = 0; i <= marks->last; i++) {
    count += marks->starts[i];
  }
  osp_value list = osp_list_new(count);
  for (uint64_t i = 0; i < count; i++, start++, end++) {
    while (!marks->starts[start]) {
      start++;
    }
    while (!marks->ends[end]) {
      end++;
    }
    AS(osp_list, list)->items[i] = osp_flat(span->bytes + start, end - start);
  }
  return list;
}

uint8_t *osp_hits(const osp_span *span, const osp_span *needle) {
  uint8_t *hits = osp_alloc_bytes(span->bound + 1);
  for (uint64_t i = 0; i <= span->bound; i++) {
    uint64_t hit = osp_occurs_at(span, i, needle);
    for (uint64_t back = 1; back < needle->length && back <= i && !known_false(hit); back++) {
      hit &= hits[i - back] ^ 1u;
    }
    hits[i] = (uint8_t)hit;
  }
  return hits;
}

osp_value osp_split(osp_value text, osp_value separator) {
  if (osp_string_is_empty(separator)) {
    return FAILURE("split: separator must not be empty");
  }
  osp_span needle = osp_settle(separator);
#ifdef OSP_SYMBOLIC
  osp_value claimed = osp_claim_pieces(text, separator);
  if (claimed != 0) {
    return osp_success(claimed);
  }
#endif
  osp_span span = osp_narrow(text, SHORT_TEXT);
  cuts *marks = new_cuts(&span);
  const uint8_t *hits = osp_hits(&span, &needle);
  for (uint64_t i = 0; i <= span.bound; i++) {
    uint64_t starts = i < needle.length ? i == 0 : hits[i - needle.length];
    mark(marks, i, starts, hits[i] | ends_at(&span, i));
  }
  return osp_success(pieces(&span, marks));
}

osp_value osp_lines(osp_value text) {
#ifdef OSP_SYMBOLIC
  osp_value claimed = osp_claim_pieces(text, LITERAL("\n"));
  if (claimed != 0) {
    osp_list *list = NEW(osp_list, 1);
    *list = (osp_list){osp_list_length(claimed), AS(osp_list, claimed)->items, NULL};
    list->length -= (uint64_t)forked(osp_string_is_empty(list->items[list->length - 1]));
    return WORD(list);
  }
#endif
  osp_span span = osp_narrow(text, SHORT_TEXT);
  cuts *marks = new_cuts(&span);
  uint64_t after_newline = 1;
  for (uint64_t i = 0; i <= span.bound; i++) {
    uint64_t newline = i < span.bound ? has(&span, i) & (span.bytes[i] == '\n') : 0;
    mark(marks, i, after_newline & has(&span, i),
         newline | (ends_at(&span, i) & (after_newline ^ 1)));
    after_newline = newline;
  }
  return pieces(&span, marks);
}

osp_value osp_words(osp_value text) {
#ifdef OSP_SYMBOLIC
  osp_value claimed = osp_claim_words(text);
  if (claimed != 0) {
    return claimed;
  }
#endif
  osp_span span = osp_narrow(text, SHORT_TEXT);
  cuts *marks = new_cuts(&span);
  uint64_t in_word = 0;
  for (uint64_t i = 0; i <= span.bound; i++) {
    uint64_t solid = i < span.bound ? has(&span, i) & (is_space(span.bytes[i]) ^ 1) : 0;
    mark(marks, i, solid & (in_word ^ 1), in_word & (solid ^ 1));
    in_word = solid;
  }
  return pieces(&span, marks);
}
