// Open JSON values: those of a symbolic text, whose parts are chosen only when
// the program looks at them.
//
// While the text is unread, each choice is a fresh object, from which the Go
// package spelling writes the text. Once it has bytes, each is a formula over
// their outline.
#ifndef OSPREY_JSON_OPEN_H
#define OSPREY_JSON_OPEN_H

#include "json.h"
#include "unread.h"

#ifdef OSP_SYMBOLIC

typedef struct open_value open_value;

typedef struct {
  enum json_grammar grammar;
  osp_unread *source; // NULL once the values have places
  uint64_t bound;     // of the text
  open_value *root;
} open_document;

struct open_value {
  json_value head;
  open_document *document;
  osp_value name; // what the names of its objects start with
  json_place place;
  uint64_t kind;
  uint64_t depth;         // containers around it
  uint64_t listed_around; // those of them that the program has taken apart
  uint64_t size;
  int has_size;

  open_value *parts, *next; // those that were asked for, oldest first
  uint64_t part_count;
  osp_value key; // its name in an object, or its index in an array
};

open_value *osp_open_root(open_document *document, osp_value name, const json_outline *outline);

// The payload of a scalar, from its place.
osp_value osp_placed_scalar(const open_value *value);

// Assumes that the text has room for all that is chosen so far.
void osp_open_fit(const open_document *document);

#endif

#endif
