// What the files of the Osprey runtime share.
#ifndef OSPREY_INTERNAL_H
#define OSPREY_INTERNAL_H

#ifndef OSP_SYMBOLIC
#define HUNT_NO_ENGINE
#endif

// A hunt and its replay: the modes that have symbolic objects and findings.
#if defined(OSP_SYMBOLIC) || defined(OSP_REPLAY)
#define OSP_HUNTING
#endif

#include <stddef.h>
#include <string.h>

#include "../libc/model.h"
#include "osprey.h"

// Only a hunt has a verdict to name an assumption beside.
#ifndef OSP_SYMBOLIC
#undef ASSUMED
#define ASSUMED(kind, text) (void)0
#endif

#ifdef OSP_HUNTING
#define OSP_INPUT_BYTES hunt_input_bytes
#else
#define OSP_INPUT_BYTES 0
#endif

#define WORD(pointer) ((osp_value)(uintptr_t)(pointer))
#define AS(type, value) ((type *)(uintptr_t)(value))
#define NEW(type, count) AS(type, osp_alloc(sizeof(type) * (count)))

// The Osprey string for a C string literal, and an Error that holds it.
#define LITERAL(text)                                                                              \
  ({                                                                                               \
    static const osp_string literal = {0, sizeof(text) - 1, (const uint8_t *)(text)};              \
    WORD(&literal);                                                                                \
  })
#define FAILURE(text) osp_error(LITERAL(text))

// The strings given, joined.
#define JOIN(...)                                                                                  \
  osp_concat_all((const osp_value[]){__VA_ARGS__},                                                 \
                 sizeof((const osp_value[]){__VA_ARGS__}) / sizeof(osp_value))
osp_value osp_concat_all(const osp_value *parts, size_t count);

// Like osp_alloc, for a block that holds no addresses.
uint8_t *osp_alloc_bytes(uint64_t size);

// The bytes of a string. `length` may be symbolic; `bound` is a constant no
// smaller than it, and that many bytes can be read.
typedef struct {
  const uint8_t *bytes;
  uint64_t bound;
  uint64_t length;
  // If set, alive[i] is `i < length` as a formula over the first i + 1 bytes
  // alone, which spares the solver the rest.
  const uint8_t *alive;
} osp_span;

// Whether the span has a byte at the constant `index`.
HUNT_INLINE uint64_t has(const osp_span *span, uint64_t index) {
  if (index >= span->bound) {
    return 0;
  }
  return span->alive ? span->alive[index] != 0 : index < span->length;
}

// The byte at the constant `index`, or 0 past the end.
HUNT_INLINE uint64_t byte_or_zero(const osp_span *span, uint64_t index) {
  return index < span->bound ? pick(has(span, index), span->bytes[index], 0) : 0;
}

// Whether the span's length is the constant `length`.
HUNT_INLINE uint64_t ends_at(const osp_span *span, uint64_t length) {
  return (length == 0 ? 1 : has(span, length - 1)) & (has(span, length) ^ 1);
}

typedef osp_value (*osp_operation)(osp_value, osp_value, osp_value);

enum osp_text_kind {
  OSP_FLAT,     // constant length; the only kind that a literal has room for
  OSP_ROPE,     // parts[0] followed by parts[1]
  OSP_OPEN,     // symbolic length
  OSP_SCANNED,  // ends at a NUL, at the byte parts[0], or after parts[1] bytes
  OSP_UNREAD,   // has no bytes yet; parts[0] is its record in unread.h
  OSP_FOREIGN,  // the C string at parts[0], read anew at each use
  OSP_DEFERRED, // operation(parts[0], parts[1], parts[2])
  OSP_INT,      // the spelling of parts[0]
  OSP_FLOAT,
  OSP_BOOL,
};

// A string turns into a simpler kind, in place, as the program looks at it.
// Native code has only the first two kinds, and OSP_FOREIGN.
typedef struct {
  osp_string head;
  osp_value parts[3];
  uint64_t bound;
  const uint8_t *alive;
  osp_operation operation;
  osp_operation measure; // if set, gives the length of the operation's result without running it
  uint64_t depth;        // of deferred operations below this one
  uint64_t is_utf8;      // known to be, without a look at the bytes
  uint64_t owes_utf8;    // the path does not assume that yet: see osp_peek
} osp_text;

HUNT_INLINE uint64_t kind_of(osp_value text) { return AS(osp_string, text)->kind; }
HUNT_INLINE osp_value part_of(osp_value text, int index) {
  return AS(osp_text, text)->parts[index];
}

// Strings that share `bytes`, which must never change.
osp_value osp_flat(const uint8_t *bytes, uint64_t length);
osp_value osp_from_span(osp_span span);
osp_value osp_scanned(const uint8_t *bytes, uint64_t bound, uint64_t limit, uint8_t stop);
osp_value osp_copy(const void *bytes, uint64_t length);

// A string of the given kind that holds one word.
osp_value osp_spelling(enum osp_text_kind kind, osp_value word);

// The string that is the `char *` itself, so that C may write to it or free it.
osp_value osp_string_at(osp_value pointer);

// The text, or a copy if it is C's. Whatever keeps a string to read it later needs this.
osp_value osp_string_owned(osp_value text);

// operation(text, a, b): at once natively, and on first inspection in a hunt.
osp_value osp_defer(osp_operation operation, osp_value text, osp_value a, osp_value b);

osp_value osp_defer_measured(osp_operation operation, osp_operation measure, osp_value text,
                             osp_value a, osp_value b);

// Makes a string that is not flat hold the span from now on.
void osp_become(osp_value text, osp_span span);

// Calls `visit` on the strings that were joined to make `text`, and adds up its answers.
uint64_t osp_sum_leaves(osp_value text, uint64_t (*visit)(osp_value leaf, const void *context),
                        const void *context);

// The text that a deferred trim applies to, or `text` itself. `ends` tells the trims apart.
enum { OSP_BOTH_ENDS = 3 };
osp_value osp_untrimmed(osp_value text, uint64_t *ends);

// Makes the bytes. osp_settle also forks until the length is a constant.
osp_span osp_view(osp_value text);
osp_span osp_settle(osp_value text);

// osp_view before a costly formula. Forks once, on whether a text that may be
// long has at most `short_bound` bytes: most defects have a short witness, and
// on that side the formula is small.
osp_span osp_narrow(osp_value text, uint64_t short_bound);
enum { SHORT_NUMBER = 6, SHORT_TEXT = 16 };

// The length, forking only where a deferred operation does.
uint64_t osp_measure(osp_value text);

// Whether the length and all the bytes are constants.
int osp_is_constant(const osp_span *span);

// The part of a span at `start`; both numbers may be symbolic and must fit.
osp_span osp_slice(osp_span span, uint64_t start, uint64_t length);

// Whether the needle, of constant length, occurs at the constant `index`.
uint64_t osp_occurs_at(const osp_span *span, uint64_t index, const osp_span *needle);

// A flag for each place up to the bound: whether the needle, of constant length,
// occurs there and does not overlap an earlier hit.
uint8_t *osp_hits(const osp_span *span, const osp_span *needle);

// Whether the span has a byte at `index` that belongs to none of the hits of a needle so wide.
uint64_t osp_is_kept(const osp_span *span, const uint8_t *hits, uint64_t width, uint64_t index);

// Whether the text is a deferred replace, whose parts are its three arguments.
int osp_is_replacing(osp_value text);

// Sets `found` and returns 1 if the text is better searched part by part than as bytes.
enum { OSP_AT_START = 1, OSP_AT_END = 2 };
int osp_match_in_parts(osp_value text, osp_value needle, uint64_t anchors, uint64_t *found);

// A NUL-terminated copy in managed memory.
const char *osp_terminated(osp_value text);

osp_value osp_spell_int(osp_value number);
osp_value osp_spell_float(osp_value number);
uint64_t osp_int_width(osp_value number);

// Reads an integer without forking, and returns whether the span holds one.
uint64_t osp_read_int(const osp_span *span, osp_value *number);

// Writes a string to stdout.
void osp_write(osp_value text);

typedef struct {
  uint8_t *bytes;
  uint64_t length;
  uint64_t capacity;
} osp_buffer;

void osp_buffer_add(osp_buffer *buffer, const void *bytes, uint64_t count);
void osp_buffer_add_byte(osp_buffer *buffer, uint64_t byte);
void osp_buffer_add_code_point(osp_buffer *buffer, uint64_t code_point);
osp_value osp_buffer_text(const osp_buffer *buffer);
osp_value osp_up_to_nul(const osp_buffer *buffer);

// Decodes the sequence at the constant `index`, and returns 0 or the reason
// why it is not UTF-8.
osp_value osp_decode_utf8(const osp_span *span, uint64_t index, uint64_t *code_point,
                          uint64_t *width);

// Whether the text is UTF-8. The first does not fork; the second gives a constant.
uint64_t osp_span_is_utf8(const osp_span *span);
int osp_is_utf8(osp_value text);

// Tells osp_is_utf8 its answer, and gives the text back.
osp_value osp_known_utf8(osp_value text);

// The same whenever the same JSON documents are open under the same handles.
extern osp_value osp_documents_digest;

// What osp_set_bounds was given.
extern struct osp_bounds {
  uint64_t requests, items, depth, freedoms;
} osp_bounds;

// A replay, or a hunt of seeds alone, does what its witness says, whatever the bounds.
HUNT_INLINE int follows_a_witness(void) { return !(osp_bounds.freedoms & OSP_SOLVES_VALUES); }

// Small positive numbers that stand for values, the lowest free one first.
typedef struct {
  osp_value *slots;
  uint64_t count;
} osp_handles;

osp_value osp_handle_open(osp_handles *handles, osp_value value);

// The slot of a handle that is open, or NULL. Storing 0 there closes it.
osp_value *osp_handle_slot(osp_handles *handles, osp_value handle);

#endif
