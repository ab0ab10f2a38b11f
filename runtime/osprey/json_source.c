// How an open JSON value stands to its text: how long the text must be, and
// what its bytes must say once they are read.
#include "json_open.h"

#ifdef OSP_SYMBOLIC

// A symbolic text longer than this is worth an outline.
enum { LONGEST_PARSED = 6 };

// The bytes that a value takes at least, and those that the witness will give it at most.
typedef struct {
  uint64_t least, written;
} width;

static width exactly(uint64_t bytes) { return (width){bytes, bytes}; }

static void widen(width *total, uint64_t is_there, width part) {
  total->least += pick(is_there, part.least, 0);
  total->written += pick(is_there, part.written, 0);
}

static uint64_t text_width(osp_value text) {
  osp_unread *unread = osp_unread_of(text);
  return unread != NULL ? osp_unread_length(unread, OSP_FITS) : osp_measure(text);
}

static width width_of(const open_value *value);

static width container_width(const open_value *value) {
  int is_object = value->kind == JSON_OBJECT;
  width total = exactly(0);
  uint64_t present = 0;
  for (const open_value *part = value->parts; part != NULL; part = part->next) {
    uint64_t is_there = part->kind != JSON_ABSENT;
    widen(&total, is_there, width_of(part));
    widen(&total, is_there, exactly(is_object ? text_width(part->key) + sizeof "\"\":" : 1));
    present += is_there;
  }
  uint64_t size = value->has_size ? value->size : present;
  width filler = is_object ? (width){sizeof "\"\":0", sizeof "\"_00\":0"} : exactly(sizeof "0");
  total.least += (size - present) * filler.least;
  total.written += (size - present) * filler.written;
  widen(&total, 1, exactly(pick(size == 0, 2, 1))); // the last comma becomes a bracket
  return total;
}

static width width_of(const open_value *value) {
  if (value->parts != NULL || value->has_size) {
    return container_width(value);
  }
  uint64_t kind = value->kind, payload = value->head.payload;
  int has_quotes = value->document->grammar == JSON_TYPED;
  switch (value->head.tag) {
  case JSON_BOOL:
    return exactly(pick(payload, 4, 5));
  case JSON_INT:
    return exactly(osp_int_width(payload));
  case JSON_FLOAT:
    return (width){3, OSP_FLOAT_WIDTH};
  case JSON_STRING:
    return (width){text_width(payload) + (has_quotes ? 2 : 0), text_width(payload) + 2};
  default:
    break;
  }
  // The shortest of its kind: null, true, 0, 0.0, "", [] or {}.
  uint64_t shortest = pick(kind == JSON_INT, 1, pick(kind == JSON_FLOAT, 3, 2));
  shortest = pick(kind <= JSON_BOOL, 4, shortest);
  return (width){shortest - (has_quotes ? 0 : kind == JSON_STRING), shortest};
}

static void fit(osp_unread *text) {
  const open_document *document = AS(open_document, text->value);
  if (text->holds && text->grip == OSP_LOOSE) {
    klee_assume(text->length > 0);
  } else if (text->holds) {
    width needed = width_of(document->root);
    klee_assume(needed.least <= text->length);
    prefer(text, needed.written <= text->length);
  }
}

void osp_open_fit(const open_document *document) {
  if (document->source != NULL && document->source->grip != OSP_LOOSE) {
    fit(document->source);
  }
}

static int suits_an_outline(osp_value text, enum json_grammar grammar) {
  static const uint64_t sizes[] = {12, 24, 40, 64};
  osp_span span;
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    span = osp_narrow(text, sizes[i]);
  }
  return span.bound <= JSON_LONGEST_OUTLINE && forked(osp_json_is_plain(&span, grammar));
}

static void tie_value(open_value *value, json_place place) {
  value->place = place;
  osp_assume(value->kind == osp_json_kind(&place, value->document->grammar));
  if (value->has_size) {
    osp_assume(value->size == osp_json_count(&place));
  }
  if (value->head.tag == JSON_STRING) {
    osp_bind(value->head.payload, osp_placed_scalar(value));
  } else if (value->head.tag < JSON_STRING) {
    osp_assume(value->head.payload == osp_placed_scalar(value));
  }
  uint64_t listed = 0;
  for (open_value *part = value->parts; part != NULL; part = part->next) {
    if (value->kind == JSON_ARRAY) {
      tie_value(part, osp_json_item(&place, part->key));
    } else if (value->head.tag == JSON_OBJECT && !known_true(part->kind == JSON_ABSENT)) {
      osp_value name;
      tie_value(part, osp_json_nth_member(&place, listed++, &name));
      osp_bind(part->key, name);
    } else {
      osp_settle(part->key);
      tie_value(part, osp_json_named(&place, part->key));
    }
  }
}

static void tie(osp_unread *text) {
  open_document *document = AS(open_document, text->value);
  document->source = NULL;
  if (!text->holds) {
    osp_assume(AS(osp_result, osp_json_load(text->subject, document->grammar))->tag == OSP_ERROR);
    return;
  }
  if (!suits_an_outline(text->subject, document->grammar)) {
    hunt_unmodelled("reading the bytes of decoded JSON that is long or not plain ASCII");
  }
  const json_outline *outline = osp_json_outline(osp_view(text->subject), document->grammar);
  osp_assume(outline != NULL);
  tie_value(document->root, osp_json_root(outline));
}

static const osp_claim claims[] = {
    [JSON_LENIENT] = {fit, tie},
    [JSON_STRICT] = {fit, tie},
    [JSON_TYPED] = {fit, tie},
};

static osp_value find_reason(osp_value text, osp_value grammar, osp_value unused) {
  (void)unused;
  return AS(osp_result, osp_json_read(text, (enum json_grammar)grammar))->payload;
}

static osp_value rejection(osp_value text, enum json_grammar grammar) {
  return osp_error(osp_known_utf8(osp_defer(find_reason, text, grammar, 0)));
}

static open_document *new_document(enum json_grammar grammar, osp_unread *source, uint64_t bound) {
  open_document *document = NEW(open_document, 1);
  *document = (open_document){.grammar = grammar, .source = source, .bound = bound};
  return document;
}

// A compact document has no line break, but it may have any other byte.
static int may_hold_any_json(const osp_unread *text) {
  for (const osp_whole *whole = text->whole; whole != NULL; whole = whole->outer) {
    if (!osp_contains(whole->separator, LITERAL("\n"))) {
      return 0;
    }
  }
  return !(text->rules & OSP_NO_SPACE);
}

static osp_value from_unread(osp_unread *text, osp_value subject, enum json_grammar grammar) {
  if (text->claim == NULL) {
    open_document *document = new_document(grammar, text, text->bound);
    text->value = WORD(document);
    text->holds = forked(osp_sym_bool(JOIN(text->facts, LITERAL("#parses"))));
    if (text->holds) {
      osp_open_root(document, JOIN(text->facts, LITERAL("#json")), NULL);
      AS(osp_text, text->text)->is_utf8 |= grammar != JSON_LENIENT;
    }
    osp_stake(text, &claims[grammar], subject);
  }
  const open_document *document = AS(open_document, text->value);
  return text->holds ? osp_success(WORD(document->root)) : rejection(subject, grammar);
}

// A program may parse one text again for each of its members.
static osp_value from_bytes(osp_value text, enum json_grammar grammar) {
  static osp_value last_text, last_result;
  static enum json_grammar last_grammar;
  if (text == last_text && grammar == last_grammar && kind_of(text) != OSP_FOREIGN) {
    return last_result;
  }
  osp_span span = osp_view(text);
  if (span.bound <= LONGEST_PARSED || osp_is_constant(&span) || !suits_an_outline(text, grammar)) {
    return 0;
  }
  span = osp_view(text);
  const json_outline *outline = osp_json_outline(span, grammar);
  last_text = text;
  last_grammar = grammar;
  if (outline == NULL) {
    return last_result = rejection(text, grammar);
  }
  open_value *root = osp_open_root(new_document(grammar, NULL, span.bound), LITERAL(""), outline);
  return last_result = osp_success(WORD(root));
}

osp_value osp_open_json(osp_value text, enum json_grammar grammar) {
  if (follows_a_witness() ||
      (grammar == JSON_TYPED && !(osp_bounds.freedoms & OSP_JSON_MAY_BE_OPEN))) {
    return 0;
  }
  osp_unread *unread = osp_claimable(text, &claims[grammar]);
  return unread != NULL && may_hold_any_json(unread) ? from_unread(unread, text, grammar)
                                                     : from_bytes(text, grammar);
}

#endif
