// How strings are held, and how they become bytes.
//
// In a hunt a string stays a recipe for as long as it can, so that building and
// printing one costs no fork. Inspection makes its bytes; its length stays
// symbolic unless an operation cannot do without a constant.
#include "unread.h"

// Deferred operations are run by recursion, so their nesting is limited.
enum { DEEPEST_DEFERRAL = 16 };

// Natively a short result is cheaper to copy than to keep as a rope.
enum { SHORTEST_NATIVE_ROPE = 128 };

static osp_text *new_text(enum osp_text_kind kind) {
  osp_text *text = NEW(osp_text, 1);
  text->head.kind = kind;
  return text;
}

static uint64_t depth_of(osp_value text) {
  return kind_of(text) == OSP_FLAT ? 0 : AS(osp_text, text)->depth;
}

osp_value osp_flat(const uint8_t *bytes, uint64_t length) {
  if (length == 0) {
    return LITERAL("");
  }
  osp_string *text = NEW(osp_string, 1);
  text->length = length;
  text->bytes = bytes;
  return WORD(text);
}

osp_value osp_copy(const void *bytes, uint64_t length) {
  return osp_flat(memcpy(osp_alloc_bytes(length), bytes, length), length);
}

void osp_become(osp_value value, osp_span span) {
  osp_text *text = AS(osp_text, value);
  *text = (osp_text){
      .head = {symbolic(span.length) ? OSP_OPEN : OSP_FLAT, span.length, span.bytes},
      .bound = span.bound,
      .alive = span.alive,
      .is_utf8 = text->is_utf8,
  };
}

osp_value osp_from_span(osp_span span) {
  if (!symbolic(span.length)) {
    return osp_flat(span.bytes, span.length);
  }
  osp_text *text = new_text(OSP_OPEN);
  osp_become(WORD(text), span);
  return WORD(text);
}

osp_value osp_scanned(const uint8_t *bytes, uint64_t bound, uint64_t limit, uint8_t stop) {
  uint8_t *alive = osp_alloc_bytes(bound);
  uint64_t going = 1, length = 0;
  for (uint64_t i = 0; i < bound; i++) {
    going &= (i < limit) & (bytes[i] != 0) & (bytes[i] != stop);
    if (known_false(going)) {
      bound = i;
      break;
    }
    alive[i] = (uint8_t)going;
    length = pick(going, i + 1, length);
  }
  osp_value text = osp_from_span((osp_span){bytes, bound, length, alive});
  if (kind_of(text) == OSP_OPEN) {
    AS(osp_text, text)->head.kind = OSP_SCANNED;
    AS(osp_text, text)->parts[0] = stop;
    AS(osp_text, text)->parts[1] = limit;
  }
  return text;
}

osp_value osp_spelling(enum osp_text_kind kind, osp_value word) {
  osp_text *text = new_text(kind);
  text->parts[0] = word;
  return WORD(text);
}

osp_value osp_string_at(osp_value pointer) { return osp_spelling(OSP_FOREIGN, pointer); }

osp_value osp_string_owned(osp_value text) {
  return kind_of(text) == OSP_FOREIGN ? osp_string_from_c(part_of(text, 0)) : text;
}

osp_value osp_defer(osp_operation operation, osp_value subject, osp_value a, osp_value b) {
  return osp_defer_measured(operation, NULL, subject, a, b);
}

osp_value osp_defer_measured(osp_operation operation, osp_operation measure, osp_value subject,
                             osp_value a, osp_value b) {
  (void)measure;
#ifdef OSP_SYMBOLIC
  if (depth_of(subject) < DEEPEST_DEFERRAL) {
    osp_text *text = new_text(OSP_DEFERRED);
    text->operation = operation;
    text->measure = measure;
    text->parts[0] = osp_string_owned(subject);
    text->parts[1] = a;
    text->parts[2] = b;
    text->depth = depth_of(subject) + 1;
    return WORD(text);
  }
#endif
  return operation(subject, a, b);
}

static int known_empty(osp_value text) {
  return kind_of(text) == OSP_FLAT && AS(osp_string, text)->length == 0;
}

osp_value osp_string_concat(osp_value left, osp_value right) {
  left = osp_string_owned(left);
  right = osp_string_owned(right);
  if (known_empty(left)) {
    return right;
  }
  if (known_empty(right)) {
    return left;
  }
#ifndef OSP_SYMBOLIC
  const osp_string *first = AS(osp_string, left), *second = AS(osp_string, right);
  uint64_t length = first->length + second->length;
  if (first->kind == OSP_FLAT && second->kind == OSP_FLAT && length < SHORTEST_NATIVE_ROPE) {
    uint8_t *bytes = osp_alloc_bytes(length);
    memcpy(bytes, first->bytes, first->length);
    memcpy(bytes + first->length, second->bytes, second->length);
    return osp_flat(bytes, length);
  }
#endif
  osp_text *rope = new_text(OSP_ROPE);
  rope->parts[0] = left;
  rope->parts[1] = right;
  rope->depth = depth_of(left) > depth_of(right) ? depth_of(left) : depth_of(right);
  return WORD(rope);
}

osp_value osp_concat_all(const osp_value *parts, size_t count) {
  osp_value text = LITERAL("");
  for (size_t i = 0; i < count; i++) {
    text = osp_string_concat(text, parts[i]);
  }
  return text;
}

// Walks the leaves of a rope from left to right, without recursion.
typedef struct leaves {
  osp_value text;
  struct leaves *rest;
} leaves;

static osp_value next_leaf(leaves *walk) {
  osp_value text = walk->text;
  while (kind_of(text) == OSP_ROPE) {
    leaves *pending = NEW(leaves, 1);
    pending->text = part_of(text, 1);
    pending->rest = walk->rest;
    walk->rest = pending;
    text = part_of(text, 0);
  }
  *walk = walk->rest != NULL ? *walk->rest : (leaves){0};
  return text;
}

uint64_t osp_sum_leaves(osp_value text, uint64_t (*visit)(osp_value leaf, const void *context),
                        const void *context) {
  uint64_t sum = 0;
  for (leaves walk = {text, NULL}; walk.text != 0;) {
    sum += visit(next_leaf(&walk), context);
  }
  return sum;
}

// Only the last leaf may keep a symbolic length.
static osp_span flatten(osp_value rope) {
  osp_buffer buffer = {0};
  uint64_t length = 0;
  for (leaves walk = {rope, NULL}; walk.text != 0;) {
    osp_value leaf = next_leaf(&walk);
    osp_span span = walk.text != 0 ? osp_settle(leaf) : osp_view(leaf);
    osp_buffer_add(&buffer, span.bytes, span.bound);
    length += span.length;
  }
  return (osp_span){buffer.length > 0 ? buffer.bytes : (const uint8_t *)"", buffer.length, length,
                    NULL};
}

static osp_value run_recipe(const osp_text *text) {
  switch (text->head.kind) {
  case OSP_INT:
    return osp_spell_int(text->parts[0]);
  case OSP_FLOAT:
    return osp_spell_float(text->parts[0]);
  case OSP_BOOL:
    return forked(text->parts[0]) ? LITERAL("true") : LITERAL("false");
  default:
    return text->operation(text->parts[0], text->parts[1], text->parts[2]);
  }
}

// Runs a recipe and takes the place of its result.
static void resolve(osp_text *text) {
  osp_value result = run_recipe(text);
  if (kind_of(result) == OSP_FLAT) {
    *text = (osp_text){.head = *AS(osp_string, result)};
  } else {
    *text = *AS(osp_text, result);
  }
}

osp_span osp_view(osp_value value) {
  const osp_string *head = AS(osp_string, value);
  if (head->kind == OSP_FLAT) {
    return (osp_span){head->bytes, head->length, head->length, NULL};
  }
  if (head->kind == OSP_FOREIGN) {
    return osp_view(osp_string_owned(value));
  }
  osp_text *text = AS(osp_text, value);
  if (head->kind == OSP_OPEN || head->kind == OSP_SCANNED) {
    osp_span span = {head->bytes, text->bound, head->length, text->alive};
#ifdef OSP_SYMBOLIC
    if (text->owes_utf8) {
      text->owes_utf8 = 0;
      klee_assume(osp_span_is_utf8(&span));
    }
#endif
    return span;
  }
  if (head->kind == OSP_ROPE) {
    osp_become(value, flatten(value));
#ifdef OSP_SYMBOLIC
  } else if (head->kind == OSP_UNREAD) {
    osp_become(value, osp_unread_bytes(AS(osp_unread, text->parts[0])));
#endif
  } else {
    resolve(text);
  }
  return osp_view(value);
}

#ifdef OSP_SYMBOLIC

// Forks byte by byte, so that each constraint speaks of one byte.
static uint64_t scan_for_end(const osp_text *text) {
  const uint8_t *bytes = text->head.bytes;
  uint64_t stop = text->parts[0], limit = text->parts[1], length = 0;
  while (length < text->bound &&
         ((length < limit) & (bytes[length] != 0) & (bytes[length] != stop))) {
    length++;
  }
  return length;
}

osp_span osp_settle(osp_value value) {
  osp_span span = osp_view(value);
  if (kind_of(value) == OSP_FLAT || kind_of(value) == OSP_FOREIGN) {
    return span;
  }
  osp_text *text = AS(osp_text, value);
  text->head.length = text->head.kind == OSP_SCANNED ? scan_for_end(text)
                                                     : hunt_concrete(span.length, span.bound + 1);
  text->head.kind = OSP_FLAT;
  return osp_view(value);
}

#else

osp_span osp_settle(osp_value value) { return osp_view(value); }

#endif

osp_span osp_narrow(osp_value text, uint64_t short_bound) {
  osp_span span = osp_view(text);
  if (symbolic(span.length) && span.bound > short_bound + short_bound / 2 &&
      !forked(has(&span, short_bound))) {
    span.bound = AS(osp_text, text)->bound = short_bound;
  }
  return span;
}
