// What a hunt adds to C: oracles and symbolic streams. runtime/libc defines
// these for an engine and runtime/harness for a replay.
#ifndef HUNT_H
#define HUNT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The most bytes that a stream holds. The link step defines it.
extern const uint64_t hunt_input_bytes;

// Ends the path with a finding of class match, expect, stack, arith, leak, hang
// or unmodelled. A replay prints "hunt: CLASS: MESSAGE" and aborts; a native
// Osprey program prints the message and exits with status 1.
__attribute__((noreturn)) void hunt_fail(const char *finding_class, const char *message);

// Says that the path depends on something fixed, which the report then names
// beside the verdict. Both are constant strings: a stable word, and one clause.
void hunt_note_assumption(const char *kind, const char *text);

// Fills the hunt_input_bytes bytes at `bytes`, which must be a whole object,
// from the object NAME, and returns the length NAME.len. Does not fork.
uint32_t hunt_stream(const char *name, uint8_t *bytes);

// Forks until `value`, known to lie in [0, count), is a constant.
uint64_t hunt_concrete(uint64_t value, uint64_t count);

#ifdef __cplusplus
}
#endif

#endif
