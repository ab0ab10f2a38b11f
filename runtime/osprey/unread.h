// Text from outside the program, solved as the value that the program takes it for.
//
// Such a text has no bytes until something reads them. If it is parsed first,
// the result is a fresh symbolic value, called a claim, and the Go package
// spelling writes the witness's text from it. If the bytes are read after all,
// the claim is tied to them, so that no path and no input is lost.
#ifndef OSPREY_UNREAD_H
#define OSPREY_UNREAD_H

#include "internal.h"

// What a source allows in its text. None allows a NUL.
enum {
  OSP_UTF8 = 1,
  OSP_NO_SPACE = 2,
  OSP_NOT_EMPTY = 4,
  OSP_HEADER_LINES = 8,
  OSP_NOT_BLANK = 16,
  OSP_TRIMMED_START = 32,
  OSP_TRIMMED_END = 64,
  OSP_URL_PATH = 128, // only a wish for the witness: it starts with a slash
  OSP_COMMAND = 256,  // no rule, but a text that is often held against words before it is parsed
};

// The stream NAME, of at most `bound` bytes. A replay takes all that the witness has.
osp_value osp_outside_text(osp_value name, uint64_t bound, uint64_t rules);

#ifdef OSP_SYMBOLIC

// How far the length of a claimed text matters.
enum osp_grip {
  OSP_LOOSE, // only whether it is zero, so the witness may outgrow the bound
  OSP_FITS,  // the shortest spelling of the value is no longer
  OSP_SIZED, // the program knows it, so the spelling is padded to it
};

typedef struct osp_unread osp_unread;

typedef struct {
  void (*fit)(osp_unread *); // assumes that the value can be spelled in the length
  void (*tie)(osp_unread *); // assumes that the bytes spell the value
} osp_claim;

// A text that is cut into pieces, each of them an unread text.
typedef struct osp_whole {
  osp_value separator;
  const struct osp_whole *outer;
  uint64_t bound;
  uint64_t filled; // by the pieces that have a length
  uint64_t gaps;   // bytes of the separators that must be there
} osp_whole;

struct osp_unread {
  osp_value text;
  osp_value name;  // of its stream
  osp_value facts; // what the names of its other objects start with
  uint64_t bound, rules;
  osp_value differs_from; // a list of words, or 0
  osp_whole *whole;
  uint64_t gaps_before; // if it is not empty
  uint64_t length;
  int has_length;
  enum osp_grip grip;

  const osp_claim *claim;
  osp_value subject; // the text that was parsed: this one, or this one trimmed
  uint64_t holds;    // whether it parsed
  osp_value value;
};

// A text that only the spelling of another one shows. Its name starts with "model.".
osp_unread *osp_inner_text(osp_value name, uint64_t bound, uint64_t rules);

// The record of an unread text, or NULL.
osp_unread *osp_unread_of(osp_value text);

// The record behind `subject` if it is free for the claim, or has it already; otherwise NULL.
osp_unread *osp_claimable(osp_value subject, const osp_claim *claim);

void osp_stake(osp_unread *text, const osp_claim *claim, osp_value subject);
void osp_choose_length(osp_unread *text);
uint64_t osp_unread_length(osp_unread *text, enum osp_grip grip);
osp_span osp_unread_bytes(osp_unread *text);

// osp_view for a comparison with a constant. That a text is UTF-8 links all its
// bytes for the solver, and cannot matter while it is only held against other UTF-8.
osp_span osp_peek(osp_value text, const osp_span *constant);

// Tests that fork, so that the text may stay unread. Each gives -1 where only its bytes can tell.
int osp_unread_is_blank(osp_unread *text);
int osp_unread_is_word(osp_unread *text, osp_value word);

// Assumes that an inner text equals `actual`.
void osp_bind(osp_value inner, osp_value actual);

// Whether the text can hold the byte, as far as its separators go.
int osp_may_hold(const osp_unread *text, uint8_t byte);

// An object that is only there, and a stream that equals a text, for the package spelling.
void osp_mark(osp_value name, uint8_t byte);
void osp_record(osp_value name, osp_value text);

// Fresh objects: bytes, a number in [0, count), and a finite float.
uint8_t *osp_symbolic_bytes(osp_value name, uint64_t count);
uint64_t osp_below(osp_value name, uint64_t count);
osp_value osp_finite_float(osp_value name);

// Each of these gives 0 for a text that it cannot solve as a value.
const osp_unread *osp_claim_int(osp_value text);
const osp_unread *osp_claim_float(osp_value text);
osp_value osp_claim_pieces(osp_value text, osp_value separator);
osp_value osp_claim_words(osp_value text);

// The longest that a float is spelled.
enum { OSP_FLOAT_WIDTH = 24 };

#endif

#endif
