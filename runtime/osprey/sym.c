// The builders of a hunted function's arguments. A replay runs the same code,
// with the objects served from the witness.
#include "unread.h"

osp_value osp_sym_item_name(osp_value name, uint64_t index) {
  return JOIN(name, LITERAL("["), osp_int_to_string(index), LITERAL("]"));
}

#ifdef OSP_HUNTING

osp_value osp_sym_float(osp_value name) {
  uint64_t word;
  klee_make_symbolic(&word, sizeof word, osp_terminated(name));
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

osp_value osp_sym_bool(osp_value name) { return klee_range(0, 2, osp_terminated(name)) != 0; }

osp_value osp_sym_choice(osp_value name, uint64_t count) {
  return osp_concrete((uint32_t)klee_range(0, (int)count, osp_terminated(name)), count);
}

osp_value osp_sym_string(osp_value name) { return osp_outside_text(name, hunt_input_bytes, 0); }

#else

#define NEEDS_A_HUNT osp_unsupported("a symbolic value")

osp_value osp_sym_int(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_float(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_bool(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_string(osp_value name) { (void)name, NEEDS_A_HUNT; }
osp_value osp_sym_choice(osp_value name, uint64_t count) { (void)name, (void)count, NEEDS_A_HUNT; }

#endif
