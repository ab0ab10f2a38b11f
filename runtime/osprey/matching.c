// Looking for a needle in a string that was joined or replaced from symbolic parts.
//
// Its bytes have no fixed places, and to give them some takes a fork for each
// length or a large formula. An automaton needs none: it reads every byte that
// may be there, and stands still at those that are not.
#include "unread.h"

#ifdef OSP_SYMBOLIC

typedef struct {
  osp_span needle;
  uint64_t anchors;
  uint8_t *matched; // matched[n]: the latest n bytes are the needle's first n
  uint64_t found;
  int is_decided;
} automaton;

// Where bytes go: through the replacement of one byte and on, or else to the automaton.
typedef struct sink {
  automaton *reader;
  const struct sink *next;
  uint8_t replaced;
  osp_span replacement;
} sink;

static void advance(automaton *reader, uint64_t is_there, uint64_t byte) {
  uint64_t size = reader->needle.length, any = 0;
  uint8_t *matched = reader->matched;
  for (uint64_t n = size; n > 0; n--) {
    uint64_t goes_on = matched[n - 1] & (byte == reader->needle.bytes[n - 1]);
    matched[n] = (uint8_t)((is_there & goes_on) | ((is_there ^ 1) & matched[n]));
    any |= matched[n];
  }
  if (reader->anchors & OSP_AT_START) {
    matched[0] &= (uint8_t)(is_there ^ 1);
  }
  reader->found = matched[size] | (reader->anchors & OSP_AT_END ? 0 : reader->found);
  reader->is_decided = known_false(any | matched[0]) ||
                       (!(reader->anchors & OSP_AT_END) && known_true(reader->found));
}

static void send_all(const sink *to, uint64_t is_there, const osp_span *span);

static void send(const sink *to, uint64_t is_there, uint64_t byte) {
  if (known_false(is_there) || to->reader->is_decided) {
    return;
  }
  if (to->next == NULL) {
    advance(to->reader, is_there, byte);
    return;
  }
  send(to->next, is_there & (byte != to->replaced), byte);
  send_all(to->next, is_there & (byte == to->replaced), &to->replacement);
}

static void send_all(const sink *to, uint64_t is_there, const osp_span *span) {
  for (uint64_t i = 0; i < span->bound && !known_false(is_there) && !to->reader->is_decided; i++) {
    send(to, is_there & has(span, i), span->bytes[i]);
  }
}

static uint64_t send_leaf(osp_value leaf, const void *context);

static void send_replaced(const sink *to, osp_value leaf) {
  osp_span needle = osp_settle(part_of(leaf, 1)), replacement = osp_view(part_of(leaf, 2));
  if (needle.length == 1) {
    sink through = {to->reader, to, needle.bytes[0], replacement};
    osp_sum_leaves(part_of(leaf, 0), send_leaf, &through);
    return;
  }
  osp_span span = osp_view(part_of(leaf, 0));
  const uint8_t *hits = osp_hits(&span, &needle);
  for (uint64_t i = 0; i < span.bound; i++) {
    send(to, osp_is_kept(&span, hits, needle.length, i), span.bytes[i]);
    send_all(to, hits[i], &replacement);
  }
}

static uint64_t send_leaf(osp_value leaf, const void *context) {
  const sink *to = context;
  if (to->reader->is_decided) {
    return 0;
  }
  if (osp_is_replacing(leaf)) {
    send_replaced(to, leaf);
  } else {
    osp_span span = osp_view(leaf);
    send_all(to, 1, &span);
  }
  return 0;
}

static uint64_t may_vary(osp_value leaf, const void *unused) {
  (void)unused;
  return kind_of(leaf) >= OSP_INT ? symbolic(part_of(leaf, 0)) : kind_of(leaf) != OSP_FLAT;
}

int osp_match_in_parts(osp_value text, osp_value needle, uint64_t anchors, uint64_t *found) {
  if (kind_of(needle) != OSP_FLAT || (kind_of(text) != OSP_ROPE && !osp_is_replacing(text)) ||
      osp_sum_leaves(text, may_vary, NULL) == 0) {
    return 0;
  }
  automaton reader = {.needle = osp_view(needle), .anchors = anchors};
  reader.matched = osp_alloc_bytes(reader.needle.length + 1);
  reader.matched[0] = 1;
  reader.found = reader.needle.length == 0;
  osp_sum_leaves(text, send_leaf, &(sink){.reader = &reader});
  *found = reader.found;
  return 1;
}

#else

int osp_match_in_parts(osp_value text, osp_value needle, uint64_t anchors, uint64_t *found) {
  (void)text, (void)needle, (void)anchors, (void)found;
  return 0;
}

#endif
