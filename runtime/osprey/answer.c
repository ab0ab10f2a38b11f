// What a hunt makes up while the program runs: the answers of operations,
// functions and externs from outside. Notes are objects that only put something
// in the witness, for the report to read; a replay has no use for them.
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

#ifdef OSP_REPLAY
#include "../harness/witness.h"
#endif

// Each answer adds objects to the path, so a loop that asks for ever must stop.
enum { MOST_ANSWERS = 256 };

// Gives the name SOURCE[N] for the next answer, counting in the word at `counter`.
osp_value osp_sym_next(osp_value source, osp_value counter) {
  osp_value name = osp_sym_item_name(source, (*AS(osp_value, counter))++);
#ifdef OSP_SYMBOLIC
  static uint64_t answers;
  if (++answers > MOST_ANSWERS) {
    osp_unsupported("a path that asks for more than 256 answers");
  }
  uint8_t unused;
  klee_make_symbolic(&unused, sizeof unused, hunt_joined("model.", osp_terminated(name)));
#endif
  return name;
}

#ifdef OSP_SYMBOLIC

osp_value osp_sym_note_word(osp_value name, osp_value word) {
  uint64_t noted;
  klee_make_symbolic(&noted, sizeof noted, osp_terminated(name));
  klee_assume(noted == word);
  return 0;
}

osp_value osp_sym_note_text(osp_value name, osp_value text) {
  osp_span span = osp_view(text);
  uint32_t length;
  klee_make_symbolic(&length, sizeof length, hunt_joined(osp_terminated(name), ".len"));
  klee_assume(length == span.length);
  if (span.bound > 0) {
    uint8_t *noted = hunt_private(span.bound);
    klee_make_symbolic(noted, span.bound, osp_terminated(name));
    for (uint64_t i = 0; i < span.bound; i++) {
      klee_assume(noted[i] == span.bytes[i]);
    }
  }
  return 0;
}

#else

osp_value osp_sym_note_word(osp_value name, osp_value word) { return (void)name, (void)word, 0; }
osp_value osp_sym_note_text(osp_value name, osp_value text) { return (void)name, (void)text, 0; }

#endif

void osp_sym_assume_extern(osp_value text) {
#ifdef OSP_HUNTING
  hunt_note_assumption("extern", AS(const char, text));
#else
  (void)text;
#endif
}

// One module may hold the entries of several functions. Each notes its number,
// and the native build starts from the one that its witness names.
#define ENTRY_NOTE "model.entry."

void osp_sym_enter(osp_value number) {
#ifdef OSP_SYMBOLIC
  char name[HUNT_NAME_SIZE];
  uint8_t unused;
  klee_make_symbolic(&unused, sizeof unused, hunt_numbered(name, ENTRY_NOTE, number));
#else
  (void)number;
#endif
}

osp_value osp_sym_entered(void) {
#ifdef OSP_REPLAY
  hunt_object note;
  if (hunt_witness_next(&(uint32_t){0}, ENTRY_NOTE, &note)) {
    return strtoull(note.name, NULL, 10);
  }
#endif
  return 0;
}

// NULL, or a block that C may free.
osp_value osp_sym_pointer(osp_value name) {
  return osp_sym_choice(name, 2) ? WORD(calloc(1, sizeof(void *))) : 0;
}

// The text as a string that C may free.
osp_value osp_sym_on_heap(osp_value text) {
  uint64_t size = osp_settle(text).length + 1;
  return osp_string_at(WORD(memcpy(malloc(size), osp_terminated(text), size)));
}

// Writes to stdout even under an engine, where print makes no bytes.
osp_value osp_write_kept(osp_value text) {
  osp_span span = osp_settle(text);
  fwrite(span.bytes, 1, span.length, stdout);
  return 0;
}
