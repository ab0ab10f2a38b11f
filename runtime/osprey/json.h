// JSON trees. They have the layout of Osprey's Json union.
#ifndef OSPREY_JSON_H
#define OSPREY_JSON_H

#include "internal.h"

enum json_tag {
  JSON_NULL,
  JSON_BOOL,
  JSON_INT,
  JSON_FLOAT,
  JSON_STRING,
  JSON_ARRAY,
  JSON_OBJECT,
  JSON_ABSENT, // what a look-up gives for a part that is not there; no program sees it
};

// The tag of a value that is not chosen yet. Its payload is a closure that chooses it in place.
#define JSON_UNDECIDED UINT64_MAX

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

// osp_json_read, but symbolic text may give a tree whose parts are undecided.
osp_value osp_json_load(osp_value text, enum json_grammar grammar);

// These choose no more of a value than they must, and all but the first two
// need osp_json_is to have told its kind. A size may be symbolic.
osp_value osp_json_absent(void);
int osp_json_is_open(osp_value json);
osp_value osp_json_payload(osp_value json);
osp_value osp_json_member(osp_value object, osp_value name);
osp_value osp_json_element(osp_value array, uint64_t index);
uint64_t osp_json_size(osp_value container);

#ifdef OSP_SYMBOLIC
// The same for open values: the undecided parts of a symbolic text. The first
// gives 0 for a text that only the parser can read.
osp_value osp_open_json(osp_value text, enum json_grammar grammar);
extern const osp_value osp_open_json_decider;
int osp_open_json_is(osp_value json, enum json_tag tag);
osp_value osp_open_json_member(osp_value object, osp_value name);
osp_value osp_open_json_element(osp_value array, uint64_t index);
uint64_t osp_open_json_size(osp_value container);
#endif

HUNT_INLINE uint64_t json_is_blank(uint64_t c) {
  return (c == ' ') | (c == '\t') | (c == '\n') | (c == '\r');
}

HUNT_INLINE uint64_t json_is_number_byte(uint64_t c) {
  return is_digit(c) | is_sign(c) | (c == '.') | ((c | 0x20) == 'e');
}

// Where the values of a plain text start and end, as formulas over its bytes.
typedef struct json_outline json_outline;
enum { JSON_LONGEST_OUTLINE = 126 };

// Whether the text is ASCII without a backslash and, for JSON_TYPED, has
// nothing that could be a number out of range. Does not fork.
uint64_t osp_json_is_plain(const osp_span *span, enum json_grammar grammar);

// The outline of a plain text, or NULL if the grammar rejects it.
const json_outline *osp_json_outline(osp_span span, enum json_grammar grammar);

// One value of an outline, or none: at most one flag of `starts` is set.
typedef struct {
  const json_outline *outline;
  uint8_t *starts;
  uint64_t depth;
} json_place;

// None of these forks. The index and the name's length are constants.
json_place osp_json_root(const json_outline *outline);
json_place osp_json_item(const json_place *array, uint64_t index);
json_place osp_json_named(const json_place *object, osp_value name);
json_place osp_json_nth_member(const json_place *object, uint64_t index, osp_value *name);

// The value's json_tag. Unless the grammar is JSON_TYPED, every scalar is a string.
uint64_t osp_json_kind(const json_place *place, enum json_grammar grammar);

// The number of items or members, or -1 for anything but a container.
uint64_t osp_json_count(const json_place *place);

// The text of a scalar.
osp_value osp_json_scalar(const json_place *place);

#endif
