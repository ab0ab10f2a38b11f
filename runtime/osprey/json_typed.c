// JSON as values of the Json union: decoding, encoding and the accessors.
#include "json.h"

osp_value osp_json_decode(osp_value text) {
  const osp_result *tree = AS(osp_result, osp_json_read(text, JSON_TYPED));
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

osp_value osp_json_quote(osp_value text) {
  osp_span span = osp_view(text);
  osp_buffer out = {0};
  osp_buffer_add_byte(&out, '"');
  for (uint64_t at = 0, width, c; has(&span, at); at += width) {
    if (osp_decode_utf8(&span, at, &c, &width) != 0) {
      return FAILURE("jsonEncode: a string is not valid UTF-8");
    }
    if ((c < ' ') | (c == '"') | (c == '\\')) {
      add_escape(&out, c);
    } else {
      osp_buffer_add(&out, span.bytes + at, width);
    }
  }
  osp_buffer_add_byte(&out, '"');
  return osp_success(osp_buffer_text(&out));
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

osp_value osp_json_encode(osp_value json) {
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
               : FAILURE("jsonEncode: a float is not finite");
  case JSON_STRING:
    return osp_json_quote(value->payload);
  case JSON_ARRAY:
    return encode_items(value->payload, osp_json_encode, LITERAL("["), LITERAL("]"));
  default:
    return encode_items(value->payload, encode_member, LITERAL("{"), LITERAL("}"));
  }
}

osp_value osp_json_field(osp_value json, osp_value name) {
  if (AS(json_value, json)->tag != JSON_OBJECT) {
    return FAILURE("jsonField: not an object");
  }
  const json_value *member = osp_json_member(AS(json_value, json), name);
  return member != NULL ? osp_success(WORD(member))
                        : osp_error(JOIN(LITERAL("jsonField: no member "), name));
}

osp_value osp_json_index(osp_value json, osp_value index) {
  const json_value *array = AS(json_value, json);
  if (array->tag != JSON_ARRAY) {
    return FAILURE("jsonIndex: not an array");
  }
  return index < osp_list_length(array->payload)
             ? osp_success(osp_list_at(array->payload, index))
             : osp_error(JOIN(LITERAL("jsonIndex: no element "), osp_int_to_string(index)));
}

static osp_value scalar(osp_value json, enum json_tag tag, osp_value complaint) {
  const json_value *value = AS(json_value, json);
  return value->tag == tag ? osp_success(value->payload) : osp_error(complaint);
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
  const json_value *value = AS(json_value, json);
  return value->tag == JSON_INT ? osp_success(osp_to_float(value->payload))
                                : scalar(json, JSON_FLOAT, LITERAL("jsonFloat: not a number"));
}
