// Unread texts: their lengths and their claims.
#include "unread.h"

#ifndef OSP_SYMBOLIC

osp_value osp_outside_text(osp_value name, uint64_t bound, uint64_t rules) {
  (void)bound, (void)rules;
#ifdef OSP_REPLAY
  char *bytes = hunt_private(hunt_input_bytes);
  uint64_t length = hunt_stream(osp_terminated(name), (uint8_t *)bytes);
  return osp_flat((uint8_t *)bytes, strnlen(bytes, length));
#else
  return osp_sym_string(name); // which refuses
#endif
}

#else

uint64_t osp_below(osp_value name, uint64_t count) {
  return (uint32_t)klee_range(0, (int)count, osp_terminated(name));
}

uint8_t *osp_symbolic_bytes(osp_value name, uint64_t count) {
  uint8_t *bytes = hunt_private(count);
  if (count > 0) {
    klee_make_symbolic(bytes, count, osp_terminated(name));
  }
  return bytes;
}

void osp_mark(osp_value name, uint8_t byte) { klee_assume(*osp_symbolic_bytes(name, 1) == byte); }

void osp_record(osp_value name, osp_value text) {
  osp_span span = osp_view(text);
  const uint8_t *copy = osp_symbolic_bytes(name, span.bound);
  uint64_t same = (uint32_t)klee_int(osp_terminated(JOIN(name, LITERAL(".len")))) == span.length;
  for (uint64_t i = 0; i < span.bound; i++) {
    same &= copy[i] == span.bytes[i];
  }
  klee_assume(same);
}

osp_unread *osp_inner_text(osp_value name, uint64_t bound, uint64_t rules) {
  osp_unread *made = NEW(osp_unread, 1);
  *made = (osp_unread){
      .text = osp_spelling(OSP_UNREAD, WORD(made)),
      .name = name,
      .facts = name,
      .bound = bound,
      .rules = rules,
      .grip = osp_bounds.freedoms & OSP_MAY_OUTGROW ? OSP_LOOSE : OSP_FITS,
  };
  AS(osp_text, made->text)->is_utf8 = rules & OSP_UTF8;
  return made;
}

osp_value osp_outside_text(osp_value name, uint64_t bound, uint64_t rules) {
  osp_unread *made = osp_inner_text(name, bound, rules);
  if (follows_a_witness()) {
    osp_unread_bytes(made);
    return made->text;
  }
  made->facts = JOIN(LITERAL("model.text:"), name);
  osp_mark(JOIN(LITERAL("model.unread:"), name), rules & OSP_URL_PATH ? '/' : 'a');
  if (rules & OSP_NOT_EMPTY) {
    osp_unread_length(made, OSP_LOOSE);
  }
  return made->text;
}

osp_unread *osp_unread_of(osp_value text) {
  if (kind_of(text) != OSP_UNREAD) {
    return NULL;
  }
  osp_unread *record = AS(osp_unread, part_of(text, 0));
  return kind_of(record->text) == OSP_UNREAD ? record : NULL;
}

void osp_choose_length(osp_unread *text) {
  uint64_t length = text->length = osp_below(JOIN(text->name, LITERAL(".len")), text->bound + 1);
  text->has_length = 1;
  if (text->rules & (OSP_NOT_EMPTY | OSP_NOT_BLANK)) {
    klee_assume(length > 0);
  }
  prefer(text, length <= 1);
  osp_whole *whole = text->whole;
  if (whole != NULL) {
    whole->filled += length;
    if (text->gaps_before > 0) {
      whole->gaps += excess(pick(length > 0, text->gaps_before, 0), whole->gaps);
    }
    klee_assume(whole->filled + whole->gaps <= whole->bound);
  }
}

uint64_t osp_unread_length(osp_unread *text, enum osp_grip grip) {
  if (text->rules & OSP_HEADER_LINES) {
    return osp_unread_bytes(text).length; // not every length can be filled alike
  }
  if (text->has_length && grip <= text->grip) {
    return text->length;
  }
  if (!text->has_length) {
    osp_choose_length(text);
  }
  if (grip > text->grip) {
    text->grip = grip;
    if (grip == OSP_SIZED) {
      osp_mark(JOIN(text->facts, LITERAL("#sized")), 1);
    }
  }
  if (text->claim != NULL) {
    text->claim->fit(text);
  }
  return text->length;
}

osp_unread *osp_claimable(osp_value subject, const osp_claim *claim) {
  uint64_t ends, earlier_ends;
  osp_unread *text = osp_unread_of(osp_untrimmed(subject, &ends));
  if (text == NULL || (text->rules & OSP_HEADER_LINES)) {
    return NULL;
  }
  if (text->claim == NULL) {
    return text;
  }
  osp_untrimmed(text->subject, &earlier_ends);
  return text->claim == claim && ends == earlier_ends ? text : NULL;
}

void osp_stake(osp_unread *text, const osp_claim *claim, osp_value subject) {
  text->claim = claim;
  text->subject = subject;
  if (text->has_length) {
    claim->fit(text);
  } else if (text->grip >= OSP_FITS) {
    osp_unread_length(text, text->grip);
  }
}

int osp_may_hold(const osp_unread *text, uint8_t byte) {
  for (const osp_whole *whole = text->whole; whole != NULL; whole = whole->outer) {
    osp_span separator = osp_view(whole->separator);
    if (separator.length == 1 && separator.bytes[0] == byte) {
      return 0;
    }
  }
  return !((text->rules & OSP_NO_SPACE) && is_space(byte));
}

#endif
