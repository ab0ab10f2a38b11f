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

#endif
