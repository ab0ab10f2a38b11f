// The builders of a hunted function's arguments. A replay runs the same code,
// with the objects served from the witness.
#include "internal.h"

osp_value osp_sym_item_name(osp_value name, uint64_t index) {
  return JOIN(name, LITERAL("["), osp_int_to_string(index), LITERAL("]"));
}

#ifdef OSP_HUNTING

static const char *object_name(osp_value name) {
  return osp_constant_name(name, "a symbolic object name");
}

osp_value osp_sym_float(osp_value name) {
  uint64_t word;
  klee_make_symbolic(&word, sizeof word, object_name(name));
  return word;
}

osp_value osp_sym_int(osp_value name) {
  uint64_t word = osp_sym_float(name);
  prefer(name, word < 10);
  prefer(name, word + 10 <= 20);
  prefer(name, word + 100 <= 200);
  prefer(name, word + 1000 <= 2000);
  return word;
}

osp_value osp_sym_bool(osp_value name) { return klee_range(0, 2, object_name(name)) != 0; }

osp_value osp_sym_choice(osp_value name, uint64_t count) {
  return osp_concrete((uint32_t)klee_range(0, (int)count, object_name(name)), count);
}

osp_value osp_sym_string(osp_value name) {
  uint64_t bound = hunt_input_bytes, no_nul = 1, letters = 1;
  uint8_t *bytes = hunt_private(bound);
  uint64_t length = hunt_stream(object_name(name), bytes);
#ifdef OSP_SYMBOLIC
  for (uint64_t i = 0; i < bound; i++) {
    no_nul &= bytes[i] != 0;
    letters &= (i >= length) | is_lower(bytes[i]);
  }
  klee_assume(no_nul);
#else
  (void)no_nul;
  length = strnlen((const char *)bytes, length);
#endif
  prefer(name, length <= 1);
  prefer(name, letters);
  return osp_from_span((osp_span){bytes, bound, length, NULL});
}

#else

#define NEEDS_A_HUNT osp_unsupported("a symbolic value")

osp_value osp_sym_int(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_float(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_bool(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_string(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_choice(osp_value name, uint64_t count) { (void)name, (void)count, NEEDS_A_HUNT; }

#endif
