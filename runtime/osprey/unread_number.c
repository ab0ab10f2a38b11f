// Unread texts that the program takes for numbers. Nothing here forks.
#include "unread.h"

#ifdef OSP_SYMBOLIC

static void fit_int(osp_unread *text) {
  uint64_t width = text->grip == OSP_LOOSE ? 1 : osp_int_width(text->value);
  klee_assume((text->holds ^ 1) | (width <= text->length));
}

// No formula gives the width of a float, so the room for it is only wished for.
static void fit_float(osp_unread *text) {
  klee_assume((text->holds ^ 1) | (text->length > 0));
  if (text->grip != OSP_LOOSE) {
    prefer(text, text->length >= OSP_FLOAT_WIDTH);
  }
}

static void tie_to(const osp_unread *text, const osp_attempt *actual) {
  klee_assume((actual->failed != text->holds) & (actual->failed | (actual->value == text->value)));
}

static void tie_int(osp_unread *text) { tie_to(text, AS(osp_attempt, osp_try_int(text->subject))); }

static void tie_float(osp_unread *text) {
  tie_to(text, AS(osp_attempt, osp_try_float(text->subject)));
}

static const osp_claim int_claim = {fit_int, tie_int}, float_claim = {fit_float, tie_float};

static void stake(osp_unread *text, const osp_claim *claim, osp_value subject, osp_value value) {
  text->value = value;
  text->holds = osp_sym_bool(JOIN(text->facts, LITERAL("#parses")));
  osp_stake(text, claim, subject);
}

const osp_unread *osp_claim_int(osp_value subject) {
  osp_unread *text = osp_claimable(subject, &int_claim);
  if (text == NULL) {
    return NULL;
  }
  if (text->claim == NULL) {
    stake(text, &int_claim, subject, osp_sym_int(JOIN(text->facts, LITERAL("#int"))));
    if (!osp_may_hold(text, '-')) {
      klee_assume((int64_t)text->value >= 0);
    }
  }
  return text;
}

osp_value osp_finite_float(osp_value name) {
  uint64_t bits = osp_sym_float(name);
  klee_assume((bits & ~DOUBLE_SIGN) < DOUBLE_INFINITY);
  // Few binary places and a modest exponent give few decimal digits.
  prefer(name, bits == 0);
  prefer(name, between(bits >> 52 & 0x7ff, 1023 - 4, 1023 + 20));
  for (int kept = 2; kept <= 32; kept *= 2) {
    prefer(name, bits << (12 + kept) == 0);
  }
  return bits;
}

const osp_unread *osp_claim_float(osp_value subject) {
  osp_unread *text = osp_claimable(subject, &float_claim);
  if (text == NULL) {
    return NULL;
  }
  if (text->claim == NULL) {
    int is_cramped = text->grip != OSP_LOOSE && text->bound < OSP_FLOAT_WIDTH;
    if (is_cramped || !osp_may_hold(text, '-') || !osp_may_hold(text, '.')) {
      return NULL;
    }
    stake(text, &float_claim, subject, osp_finite_float(JOIN(text->facts, LITERAL("#float"))));
  }
  return text;
}

#endif
