// The JSON parser. It looks at one byte at a time and tests whole classes of
// bytes at once, so a hunt forks once for each way the grammar can go on.
#include "json.h"

enum { STRICT_DEPTH = 128 };

typedef struct {
  osp_span span;
  uint64_t at;
  uint64_t depth;
  enum json_grammar grammar;
  osp_value error;
} reader;

// Every read_ function returns 0 once it has recorded an error.
static osp_value read_value(reader *in);

static osp_value reject(reader *in, osp_value reason) {
  in->error = JOIN(LITERAL("byte "), osp_int_to_string(in->at), LITERAL(": "), reason);
  return 0;
}

static int is_strict(const reader *in) { return in->grammar != JSON_LENIENT; }

// The byte at the cursor, which means nothing unless more() holds.
static uint64_t current(const reader *in) {
  return in->at < in->span.bound ? in->span.bytes[in->at] : 0;
}

static uint64_t more(const reader *in) { return has(&in->span, in->at); }

// Consumes the byte at the cursor if there is one and it is `wanted`.
static int accept_if(reader *in, uint64_t wanted) {
  if (forked(more(in) & wanted)) {
    in->at++;
    return 1;
  }
  return 0;
}

static int accept(reader *in, char byte) { return accept_if(in, current(in) == (uint8_t)byte); }

static int accept_word(reader *in, osp_value word) {
  osp_span letters = osp_view(word);
  if (forked(osp_occurs_at(&in->span, in->at, &letters))) {
    in->at += letters.length;
    return 1;
  }
  return 0;
}

static void skip_blanks(reader *in) {
  while (accept_if(in, json_is_blank(current(in)))) {
  }
}

static osp_value new_value(enum json_tag tag, osp_value payload) {
  json_value *value = NEW(json_value, 1);
  value->tag = tag;
  value->payload = payload;
  return WORD(value);
}

// Reads four hex digits. The lenient grammar takes any other byte as a zero.
static int read_code_unit(reader *in, uint64_t *unit) {
  *unit = 0;
  for (int i = 0; i < 4; i++) {
    uint64_t c = current(in);
    if (!accept_if(in, is_strict(in) ? is_hex_digit(c) : 1)) {
      in->at++;
      return 0;
    }
    *unit = *unit << 4 | pick(is_hex_digit(c), digit_value(c), 0);
  }
  return 1;
}

static int read_unicode_escape(reader *in, uint64_t *code_point) {
  uint64_t low;
  if (!read_code_unit(in, code_point)) {
    return 0;
  }
  if (!(between(*code_point, 0xD800, 0xDBFF) && accept_word(in, LITERAL("\\u")))) {
    return !is_strict(in) || !forked(between(*code_point, 0xD800, 0xDFFF) | (*code_point == 0));
  }
  if (!read_code_unit(in, &low) || (is_strict(in) && !between(low, 0xDC00, 0xDFFF))) {
    return 0;
  }
  *code_point = 0x10000 + ((*code_point - 0xD800) << 10) + (low - 0xDC00);
  return 1;
}

// On failure the cursor is past the byte at fault, which is where Osprey reports it.
static int read_escape(reader *in, osp_buffer *text) {
  if (accept(in, 'u')) {
    uint64_t code_point;
    if (!read_unicode_escape(in, &code_point)) {
      return 0;
    }
    if (code_point == 0) {
      osp_buffer_add_byte(text, 0);
    } else {
      osp_buffer_add_code_point(text, code_point);
    }
    return 1;
  }
  uint64_t letter = current(in), byte = letter, known = !is_strict(in);
  for (size_t i = 0; i < sizeof JSON_ESCAPE_LETTERS - 1; i++) {
    uint64_t matches = letter == (uint8_t)JSON_ESCAPE_LETTERS[i];
    byte = pick(matches, (uint8_t)JSON_ESCAPED_BYTES[i], byte);
    known |= matches;
  }
  int is_valid = forked(more(in) & known);
  in->at++;
  osp_buffer_add_byte(text, byte);
  return is_valid;
}

static int read_character(reader *in, osp_buffer *text) {
  uint64_t code_point, width = 1;
  if (is_strict(in) &&
      (current(in) < ' ' || osp_decode_utf8(&in->span, in->at, &code_point, &width) != 0)) {
    return 0;
  }
  osp_buffer_add(text, in->span.bytes + in->at, width);
  in->at += width;
  return 1;
}

// Reads what follows an opening quote.
static osp_value read_string(reader *in) {
  osp_buffer text = {0};
  while (!accept(in, '"')) {
    if (!more(in)) {
      return reject(in, LITERAL("unterminated string"));
    }
    if (!(accept(in, '\\') ? read_escape(in, &text) : read_character(in, &text))) {
      return reject(in, LITERAL("invalid character or escape in string"));
    }
  }
  // The lenient grammar lets \u0000 through, and it ends the string.
  uint64_t length = 0;
  while (length < text.length && !known_false(text.bytes[length])) {
    length++;
  }
  return osp_flat(text.bytes, length);
}

static int accept_digits(reader *in) {
  uint64_t start = in->at;
  while (accept_if(in, is_digit(current(in)))) {
  }
  return in->at > start;
}

static osp_value read_number(reader *in) {
  uint64_t start = in->at;
  int whole = 1;
  if (is_strict(in)) {
    accept(in, '-');
    int valid = accept(in, '0') || accept_digits(in);
    if (valid && accept(in, '.')) {
      whole = 0;
      valid = accept_digits(in);
    }
    if (valid && accept_if(in, (current(in) | 0x20) == 'e')) {
      whole = 0;
      accept_if(in, is_sign(current(in)));
      valid = accept_digits(in);
    }
    if (!valid) {
      in->at = start;
      return reject(in, LITERAL("invalid number"));
    }
  } else {
    while (accept_if(in, json_is_number_byte(current(in)))) {
    }
  }
  osp_value text = osp_flat(in->span.bytes + start, in->at - start);
  if (in->grammar != JSON_TYPED) {
    return new_value(JSON_STRING, text);
  }
  const osp_result *number = AS(osp_result, whole ? osp_parse_int(text) : osp_parse_float(text));
  if (number->tag == OSP_ERROR) {
    in->at = start;
    return reject(in, whole ? LITERAL("integer outside the 64-bit range")
                            : LITERAL("number outside the float range"));
  }
  return new_value(whole ? JSON_INT : JSON_FLOAT, number->payload);
}

static osp_value read_member(reader *in) {
  skip_blanks(in);
  if (!accept(in, '"')) {
    return reject(in, LITERAL("expected a string"));
  }
  json_member *member = NEW(json_member, 1);
  member->name = read_string(in);
  if (member->name == 0) {
    return 0;
  }
  skip_blanks(in);
  if (!accept(in, ':')) {
    return reject(in, LITERAL("expected ':' after a member name"));
  }
  member->value = read_value(in);
  return member->value != 0 ? WORD(member) : 0;
}

static int repeats_a_name(const osp_list *members) {
  osp_value names = osp_map_empty();
  for (uint64_t i = 0; i < members->length; i++) {
    names = osp_map_set(names, AS(json_member, members->items[i])->name, 0);
  }
  return osp_map_length(names) < members->length;
}

// Reads what follows an opening bracket or brace.
static osp_value read_container(reader *in, enum json_tag tag) {
  uint64_t opening = in->at - 1;
  if (++in->depth > STRICT_DEPTH && is_strict(in)) {
    in->at = opening;
    return reject(in, LITERAL("nesting deeper than 128 levels"));
  }
  int is_array = tag == JSON_ARRAY;
  osp_value items = osp_list_empty();
  skip_blanks(in);
  while (!accept(in, is_array ? ']' : '}')) {
    if (!osp_list_is_empty(items) && !accept(in, ',')) {
      return reject(in, is_array ? LITERAL("expected ',' or ']' in array")
                                 : LITERAL("expected ',' or '}' in object"));
    }
    osp_value item = is_array ? read_value(in) : read_member(in);
    if (item == 0) {
      return 0;
    }
    items = osp_list_append(items, item);
    skip_blanks(in);
  }
  if (!is_array && is_strict(in) && repeats_a_name(AS(osp_list, items))) {
    in->at = opening;
    return reject(in, LITERAL("duplicate member name"));
  }
  in->depth--;
  return new_value(tag, items);
}

static osp_value read_value(reader *in) {
  skip_blanks(in);
  if (!more(in)) {
    return reject(in, LITERAL("unexpected end of text"));
  }
  if (accept(in, '{')) {
    return read_container(in, JSON_OBJECT);
  }
  if (accept(in, '[')) {
    return read_container(in, JSON_ARRAY);
  }
  if (accept(in, '"')) {
    osp_value text = read_string(in);
    return text != 0 ? new_value(JSON_STRING, text) : 0;
  }
  if (is_digit(current(in)) | (current(in) == '-')) {
    return read_number(in);
  }
  if (accept_word(in, LITERAL("true"))) {
    return new_value(JSON_BOOL, 1);
  }
  if (accept_word(in, LITERAL("false"))) {
    return new_value(JSON_BOOL, 0);
  }
  if (accept_word(in, LITERAL("null"))) {
    return new_value(JSON_NULL, 0);
  }
  return reject(in, LITERAL("unexpected character"));
}

osp_value osp_json_read(osp_value text, enum json_grammar grammar) {
  reader in = {.span = osp_view(text), .grammar = grammar};
  osp_value value = read_value(&in);
  if (value != 0) {
    skip_blanks(&in);
    if (!more(&in)) {
      return osp_success(value);
    }
    reject(&in, LITERAL("trailing text after the value"));
  }
  return osp_error(in.error);
}
