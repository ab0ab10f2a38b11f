// JSON without forks, for symbolic text that has no escapes.
//
// A parser that forks at each byte never gets as far as {"user":{"id":7}}. Here
// one automaton, with all its states advancing at once, gives the text's
// validity and an outline of it; a look-up is a second pass over the outline.
// The solver then finds a document with the wanted member directly.
#include "json.h"

typedef struct {
  uint8_t starts_value, starts_key, ends_scalar;
  uint8_t depth; // open containers before this byte
} position;

struct json_outline {
  osp_span span;
  position *positions;
};

// Each field is a truth value: whether the automaton is in that state.
typedef struct {
  uint64_t value, first_item, key, first_key, in_key, colon, in_string, after_value;
  uint64_t minus, zero, whole, point, fraction, marker, marker_sign, exponent;
} states;

static uint64_t no(uint64_t truth) { return truth ^ 1; }

static uint64_t byte_of(const osp_span *span, uint64_t i) {
  return i < span->bound ? span->bytes[i] : 0;
}

uint64_t osp_json_is_plain(const osp_span *span, enum json_grammar grammar) {
  enum { SAFE_DIGITS = 18 };
  uint64_t plain = 1, digits = 0; // a bit for each digit of the latest run
  for (uint64_t i = 0; i < span->bound; i++) {
    uint64_t c = span->bytes[i], usual = (c != '\\') & (c < 0x80);
    if (grammar == JSON_TYPED) {
      usual &= no((digits & 1) & ((c | 0x20) == 'e'));
      digits = pick(is_digit(c), digits << 1 | 1, 0);
      usual &= no(digits >> SAFE_DIGITS & 1);
    }
    plain &= no(has(span, i)) | usual;
  }
  return plain;
}

// The lenient grammar has the one state `whole` for any run of number bytes.
static void advance_number(const states *now, states *next, uint64_t c, uint64_t starts,
                           enum json_grammar grammar) {
  uint64_t digit = is_digit(c), is_marker = (c | 0x20) == 'e';
  if (grammar == JSON_LENIENT) {
    next->whole = (starts & (digit | (c == '-'))) | (now->whole & json_is_number_byte(c));
    return;
  }
  uint64_t integer = now->zero | now->whole;
  next->minus = starts & (c == '-');
  next->zero = (starts | now->minus) & (c == '0');
  next->whole = ((starts | now->minus) & between(c, '1', '9')) | (now->whole & digit);
  next->point = integer & (c == '.');
  next->fraction = (now->point | now->fraction) & digit;
  next->marker = (integer | now->fraction) & is_marker;
  next->marker_sign = now->marker & is_sign(c);
  next->exponent = (now->marker | now->marker_sign | now->exponent) & digit;
}

// Notes in `word_ends` where a true, false or null that starts at `i` would end.
static void note_words(const osp_span *span, uint64_t i, uint64_t starts, uint8_t *word_ends) {
  const osp_value words[] = {LITERAL("true"), LITERAL("false"), LITERAL("null")};
  for (size_t w = 0; w < sizeof words / sizeof *words; w++) {
    osp_span word = osp_view(words[w]);
    word_ends[i + word.length] |= (uint8_t)(starts & osp_occurs_at(span, i, &word));
  }
}

static uint64_t run_automaton(const json_outline *outline, enum json_grammar grammar) {
  const osp_span *span = &outline->span;
  uint8_t *word_ends = osp_alloc_bytes(span->bound + sizeof "false");
  // A bit for each open container, set for an object. One deeper than this is never closed.
  uint64_t stack = 0, stack_mask = (UINT64_C(2) << span->bound / 2) - 1, valid = 0;
  uint8_t depth = 0;
  states now = {.value = 1};
  for (uint64_t i = 0; i <= span->bound; i++) {
    uint64_t c = byte_of(span, i), present = has(span, i);
    uint64_t blank = json_is_blank(c), quote = c == '"', in_object = stack & 1;
    uint64_t in_number = now.zero | now.whole | now.fraction | now.exponent;
    uint64_t after = now.after_value | in_number | word_ends[i], nested = after & (depth != 0);
    valid |= ends_at(span, i) & after & (depth == 0);

    uint64_t starts = present & no(blank) & (now.value | (now.first_item & (c != ']')));
    uint64_t starts_key = present & quote & (now.key | now.first_key);
    uint64_t opens = starts & ((c == '{') | (c == '['));
    uint64_t closes = ((c == '}') & (now.first_key | (nested & in_object))) |
                      ((c == ']') & (now.first_item | (nested & no(in_object))));
    uint64_t inner = no(quote) & (grammar == JSON_LENIENT ? 1 : c >= ' ');
    uint64_t number_ends = in_number & no(present & json_is_number_byte(c));
    outline->positions[i] =
        (position){(uint8_t)starts, (uint8_t)starts_key,
                   (uint8_t)((now.in_string & quote) | number_ends | word_ends[i]), depth};

    states next = {
        .value =
            (now.value & blank) | (now.colon & (c == ':')) | (nested & no(in_object) & (c == ',')),
        .first_item = (now.first_item & blank) | (starts & (c == '[')),
        .key = (now.key & blank) | (nested & in_object & (c == ',')),
        .first_key = (now.first_key & blank) | (starts & (c == '{')),
        .in_key = starts_key | (now.in_key & inner),
        .colon = (now.in_key & quote) | (now.colon & blank),
        .in_string = (starts & quote) | (now.in_string & inner),
        .after_value = (after & blank) | (now.in_string & quote) | closes,
    };
    advance_number(&now, &next, c, starts, grammar);
    note_words(span, i, starts, word_ends);
    stack = pick(opens, (stack << 1 | (c == '{')) & stack_mask, pick(closes, stack >> 1, stack));
    depth = (uint8_t)(depth + opens - closes);
    now = next;
  }
  return valid;
}

static uint64_t repeats_a_key(const json_outline *outline) {
  const osp_span *span = &outline->span;
  const position *at = outline->positions;
  // alike[j]: the bytes after i and after j agree up to a quote.
  uint8_t *alike = osp_alloc_bytes(span->bound + 1);
  // A count, since an engine would split a disjunction into thousands of constraints.
  uint8_t repeats = 0;
  for (uint64_t i = span->bound; i-- > 1;) {
    uint64_t still_open = at[i].starts_key, c = byte_of(span, i + 1), repeated = 0;
    for (uint64_t j = i + 1; j + 1 < span->bound; j++) {
      alike[j] = (uint8_t)((c == span->bytes[j + 1]) & ((c == '"') | alike[j + 1]));
      still_open &= at[j].depth >= at[i].depth;
      repeated |= still_open & at[j].starts_key & (at[j].depth == at[i].depth) & alike[j];
    }
    repeats = (uint8_t)(repeats + repeated);
  }
  return repeats != 0;
}

const json_outline *osp_json_outline(osp_span span, enum json_grammar grammar) {
  json_outline *outline = NEW(json_outline, 1);
  outline->span = span;
  outline->positions = (position *)osp_alloc_bytes((span.bound + 1) * sizeof(position));
  if (!forked(run_automaton(outline, grammar))) {
    return NULL;
  }
  return grammar != JSON_LENIENT && forked(repeats_a_key(outline)) ? NULL : outline;
}

static json_place new_place(const json_outline *outline, uint64_t depth) {
  return (json_place){outline, osp_alloc_bytes(outline->span.bound + 1), depth};
}

json_place osp_json_root(const json_outline *outline) {
  json_place root = new_place(outline, 0);
  for (uint64_t i = 0; i < outline->span.bound; i++) {
    root.starts[i] = outline->positions[i].starts_value & (outline->positions[i].depth == 0);
  }
  return root;
}

// The positions directly inside the value, if it opens with `bracket`.
static json_place interior(const json_place *parent, uint64_t bracket) {
  const json_outline *outline = parent->outline;
  json_place inside = new_place(outline, parent->depth + 1);
  uint64_t open = 0;
  for (uint64_t i = 0; i < outline->span.bound; i++) {
    open &= outline->positions[i].depth != parent->depth;
    inside.starts[i] = (uint8_t)(open & (outline->positions[i].depth == inside.depth));
    open |= parent->starts[i] & (outline->span.bytes[i] == bracket);
  }
  return inside;
}

// Keeps, of the places inside a container, the start of one value or of one key.
static json_place nth(json_place inside, uint64_t index, int is_key) {
  const json_outline *outline = inside.outline;
  index = least(index, outline->span.bound);
  uint8_t *passed = osp_alloc_bytes(index + 2); // passed[n]: at least n of them lie behind
  passed[0] = 1;
  for (uint64_t i = 0; i < outline->span.bound; i++) {
    const position *at = &outline->positions[i];
    uint8_t here = inside.starts[i] & (is_key ? at->starts_key : at->starts_value);
    inside.starts[i] = here & passed[index] & (uint8_t)no(passed[index + 1]);
    for (uint64_t n = index + 1; n > 0; n--) {
      passed[n] |= passed[n - 1] & here;
    }
  }
  return inside;
}

json_place osp_json_item(const json_place *array, uint64_t index) {
  return nth(interior(array, '['), index, 0);
}

json_place osp_json_nth_member(const json_place *object, uint64_t index, osp_value *name) {
  json_place key = nth(interior(object, '{'), index, 1);
  const osp_span *span = &object->outline->span;
  uint64_t in_key = 0, start = 0, end = 0;
  for (uint64_t i = 0; i < span->bound; i++) {
    uint64_t closes = in_key & (span->bytes[i] == '"');
    end = pick(closes, i, end);
    start = pick(key.starts[i], i + 1, start);
    in_key = (in_key & no(closes)) | key.starts[i];
  }
  *name = osp_from_span(osp_slice(*span, start, end - start));
  return nth(interior(object, '{'), index, 0);
}

json_place osp_json_named(const json_place *object, osp_value name) {
  const json_outline *outline = object->outline;
  json_place member = interior(object, '{');
  osp_span key = osp_view(osp_string_concat(name, LITERAL("\"")));
  uint64_t named = 0, taken = osp_contains(name, LITERAL("\"")); // no plain key holds a quote
  for (uint64_t i = 0; i < outline->span.bound; i++) {
    uint64_t inside = member.starts[i];
    member.starts[i] = (uint8_t)(inside & outline->positions[i].starts_value & named & no(taken));
    taken |= member.starts[i];
    named |= inside & outline->positions[i].starts_key & osp_occurs_at(&outline->span, i + 1, &key);
  }
  return member;
}

static uint64_t opens_with(const json_place *place, uint64_t bracket) {
  uint64_t opens = 0;
  for (uint64_t i = 0; i < place->outline->span.bound; i++) {
    opens |= place->starts[i] & (place->outline->span.bytes[i] == bracket);
  }
  return opens;
}

uint64_t osp_json_kind(const json_place *place, enum json_grammar grammar) {
  const json_outline *outline = place->outline;
  uint64_t found = 0, inside = 0, has_point = 0;
  for (uint64_t i = 0; i < outline->span.bound; i++) {
    found |= place->starts[i];
    inside = (inside & no(outline->positions[i].ends_scalar)) | place->starts[i];
    has_point |= inside & (outline->span.bytes[i] == '.');
  }
  uint64_t kind = JSON_STRING;
  if (grammar == JSON_TYPED) {
    kind = pick(opens_with(place, '"'), JSON_STRING, pick(has_point, JSON_FLOAT, JSON_INT));
    kind = pick(opens_with(place, 't') | opens_with(place, 'f'), JSON_BOOL, kind);
    kind = pick(opens_with(place, 'n'), JSON_NULL, kind);
  }
  kind = pick(opens_with(place, '['), JSON_ARRAY, pick(opens_with(place, '{'), JSON_OBJECT, kind));
  return pick(found, kind, JSON_ABSENT);
}

uint64_t osp_json_count(const json_place *place) {
  const json_outline *outline = place->outline;
  json_place items = interior(place, '['), members = interior(place, '{');
  uint8_t count = 0;
  for (uint64_t i = 0; i < outline->span.bound; i++) {
    count += (items.starts[i] | members.starts[i]) & outline->positions[i].starts_value;
  }
  return pick(opens_with(place, '[') | opens_with(place, '{'), count, UINT64_MAX);
}

osp_value osp_json_scalar(const json_place *place) {
  const json_outline *outline = place->outline;
  uint64_t found = 0, ended = 0, start = 0, end = 0;
  for (uint64_t i = 0; i <= outline->span.bound; i++) {
    uint64_t c = byte_of(&outline->span, i), ends = found & outline->positions[i].ends_scalar;
    end = pick(ends & no(ended), i, end);
    ended |= ends;
    start = pick(place->starts[i], i + (c == '"'), start);
    found |= place->starts[i];
  }
  return osp_from_span(osp_slice(outline->span, start, excess(end, start)));
}
