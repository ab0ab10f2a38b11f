// JSON trees. They have the layout of Osprey's Json union.
#ifndef OSPREY_JSON_H
#define OSPREY_JSON_H

#include "internal.h"

enum json_tag { JSON_NULL, JSON_BOOL, JSON_INT, JSON_FLOAT, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

typedef struct {
  uint64_t tag;
  osp_value payload;
} json_value;

typedef struct {
  uint64_t tag;
  osp_value name;
  osp_value value;
} json_member;

// The short escapes, and the bytes that they stand for.
#define JSON_ESCAPE_LETTERS "\"\\bfnrt/"
#define JSON_ESCAPED_BYTES "\"\\\b\f\n\r\t/"

enum json_grammar {
  JSON_LENIENT, // as the 0.16 dialect reads it; a number is kept as a string
  JSON_STRICT,  // RFC 8259; a number is kept as a string
  JSON_TYPED,   // RFC 8259, with numbers as values
};

// A Result: the tree, or "byte N: reason".
osp_value osp_json_read(osp_value text, enum json_grammar grammar);

// The value of an object's first member of that name, or NULL.
const json_value *osp_json_member(const json_value *object, osp_value name);

HUNT_INLINE uint64_t json_is_blank(uint64_t c) {
  return (c == ' ') | (c == '\t') | (c == '\n') | (c == '\r');
}

HUNT_INLINE uint64_t json_is_number_byte(uint64_t c) {
  return is_digit(c) | is_sign(c) | (c == '.') | ((c | 0x20) == 'e');
}

// Where the values of a plain text start and end, as formulas over its bytes.
typedef struct json_outline json_outline;
enum { JSON_LONGEST_OUTLINE = 126 };

// Whether the text is ASCII without a backslash. Does not fork.
uint64_t osp_json_is_plain(const osp_span *span);

// The outline of a plain text, or NULL if the grammar rejects it.
const json_outline *osp_json_outline(osp_span span, enum json_grammar grammar);

// One value of an outline, or none: at most one flag of `starts` is set.
typedef struct {
  const json_outline *outline;
  uint8_t *starts;
  uint64_t depth;
} json_place;

// None of these forks. The index, the name and the path are constants.
json_place osp_json_root(const json_outline *outline);
json_place osp_json_item(const json_place *array, uint64_t index);
json_place osp_json_named(const json_place *object, osp_value name);
json_place osp_json_place(const json_outline *outline, osp_value path);

// The number of items or members, or -1 for anything but a container.
uint64_t osp_json_count(const json_place *place);

// The text of a scalar, or 0 for anything else.
osp_value osp_json_scalar(const json_place *place);

#endif
