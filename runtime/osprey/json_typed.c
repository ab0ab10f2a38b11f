// JSON as values of the Json union: decoding, encoding and the accessors.
#include "json.h"

osp_value osp_json_decode(osp_value text) {
  const osp_result *tree = AS(osp_result, osp_json_load(text, JSON_TYPED));
  return tree->tag == OSP_SUCCESS ? WORD(tree)
                                  : osp_error(JOIN(LITERAL("jsonDecode: "), tree->payload));
}

static void add_escape(osp_buffer *out, uint64_t byte) {
  osp_buffer_add_byte(out, '\\');
  uint64_t letter = 'u';
  for (size_t i = 0; i < sizeof JSON_ESCAPED_BYTES - 1; i++) {
    letter = pick(byte == (uint8_t)JSON_ESCAPED_BYTES[i], (uint8_t)JSON_ESCAPE_LETTERS[i], letter);
  }
  osp_buffer_add_byte(out, letter);
  if (letter == 'u') {
    osp_buffer_add(out, "00", 2);
    osp_buffer_add_byte(out, '0' + (byte >> 4));
    osp_buffer_add_byte(out, (byte & 15) + pick((byte & 15) < 10, '0', 'a' - 10));
  }
}

static uint64_t needs_escape(uint64_t byte) {
  return (byte < ' ') | (byte == '"') | (byte == '\\');
}

static osp_value escape(osp_value text, osp_value unused_a, osp_value unused_b) {
  (void)unused_a, (void)unused_b;
  osp_span span = osp_view(text);
  uint64_t any = 0;
  for (uint64_t at = 0; at < span.bound; at++) {
    any |= has(&span, at) & needs_escape(span.bytes[at]);
  }
  if (!forked(any)) {
    return text;
  }
  osp_buffer out = {0};
  for (uint64_t at = 0; has(&span, at); at++) {
    if (needs_escape(span.bytes[at])) {
      add_escape(&out, span.bytes[at]);
    } else {
      osp_buffer_add_byte(&out, span.bytes[at]);
    }
  }
  return osp_buffer_text(&out);
}

static osp_value escaped_length(osp_value text, osp_value unused_a, osp_value unused_b) {
  (void)unused_a, (void)unused_b;
  osp_span span = osp_view(text);
  uint64_t length = span.length;
  for (uint64_t at = 0; at < span.bound; at++) {
    uint64_t c = span.bytes[at], is_short = (c >= ' ') | (between(c, '\b', '\r') & (c != '\v'));
    length += pick(has(&span, at) & needs_escape(c), pick(is_short, 1, 5), 0);
  }
  return length;
}

osp_value osp_json_quote(osp_value text) {
  if (!osp_is_utf8(text)) {
    return FAILURE("jsonEncode: value: string is not valid UTF-8");
  }
  osp_value escaped = osp_known_utf8(osp_defer_measured(escape, escaped_length, text, 0, 0));
  return osp_success(JOIN(LITERAL("\""), escaped, LITERAL("\"")));
}

static osp_value encode_member(osp_value item) {
  const json_member *member = AS(json_member, item);
  const osp_result *name = AS(osp_result, osp_json_quote(member->name));
  if (name->tag == OSP_ERROR) {
    return WORD(name);
  }
  const osp_result *value = AS(osp_result, osp_json_encode(member->value));
  return value->tag == OSP_ERROR ? WORD(value)
                                 : osp_success(JOIN(name->payload, LITERAL(":"), value->payload));
}

static osp_value encode_items(osp_value items, osp_value (*encode)(osp_value), osp_value opening,
                              osp_value closing) {
  osp_value parts = osp_list_new(osp_list_length(items));
  for (uint64_t i = 0; i < osp_list_length(items); i++) {
    const osp_result *part = AS(osp_result, encode(osp_list_at(items, i)));
    if (part->tag == OSP_ERROR) {
      return WORD(part);
    }
    AS(osp_list, parts)->items[i] = part->payload;
  }
  return osp_success(JOIN(opening, osp_join(parts, LITERAL(",")), closing));
}

static osp_value encode_decided(osp_value empty, osp_value json, osp_value unused) {
  (void)empty, (void)unused;
  osp_json_payload(json);
  return AS(osp_result, osp_json_encode(json))->payload;
}

osp_value osp_json_encode(osp_value json) {
  if (osp_json_is_open(json)) { // what was decoded can always be encoded
    return osp_success(osp_known_utf8(osp_defer(encode_decided, LITERAL(""), json, 0)));
  }
  osp_json_payload(json);
  const json_value *value = AS(json_value, json);
  switch (value->tag) {
  case JSON_NULL:
    return osp_success(LITERAL("null"));
  case JSON_BOOL:
    return osp_success(osp_bool_to_string(value->payload));
  case JSON_INT:
    return osp_success(osp_int_to_string(value->payload));
  case JSON_FLOAT:
    return (value->payload & ~DOUBLE_SIGN) < DOUBLE_INFINITY
               ? osp_success(osp_float_to_string(value->payload))
               : FAILURE("jsonEncode: value: float is not finite");
  case JSON_STRING:
    return osp_json_quote(value->payload);
  case JSON_ARRAY:
    return encode_items(value->payload, osp_json_encode, LITERAL("["), LITERAL("]"));
  default:
    return encode_items(value->payload, encode_member, LITERAL("{"), LITERAL("}"));
  }
}

osp_value osp_json_field(osp_value json, osp_value name) {
  if (!osp_json_is(json, JSON_OBJECT)) {
    return FAILURE("jsonField: not an object");
  }
  osp_value member = osp_json_member(json, name);
  return osp_json_is(member, JSON_ABSENT) ? osp_error(JOIN(LITERAL("jsonField: no member "), name))
                                          : osp_success(member);
}

osp_value osp_json_index(osp_value json, osp_value index) {
  if (!osp_json_is(json, JSON_ARRAY)) {
    return FAILURE("jsonIndex: not an array");
  }
  osp_value element = osp_json_element(json, index);
  return element == osp_json_absent()
             ? osp_error(JOIN(LITERAL("jsonIndex: no element "), osp_int_to_string(index)))
             : osp_success(element);
}

static osp_value scalar(osp_value json, enum json_tag tag, osp_value complaint) {
  return osp_json_is(json, tag) ? osp_success(osp_json_payload(json)) : osp_error(complaint);
}

osp_value osp_json_text(osp_value json) {
  return scalar(json, JSON_STRING, LITERAL("jsonText: not a string"));
}

osp_value osp_json_int(osp_value json) {
  return scalar(json, JSON_INT, LITERAL("jsonInt: not an integer"));
}

osp_value osp_json_bool(osp_value json) {
  return scalar(json, JSON_BOOL, LITERAL("jsonBool: not a boolean"));
}

osp_value osp_json_float(osp_value json) {
  return osp_json_is(json, JSON_INT) ? osp_success(osp_to_float(osp_json_payload(json)))
                                     : scalar(json, JSON_FLOAT, LITERAL("jsonFloat: not a number"));
}
