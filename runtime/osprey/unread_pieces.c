// Unread texts that the program cuts up. The only fork is on the number of pieces.
#include "unread.h"

#ifdef OSP_SYMBOLIC

typedef struct {
  osp_whole whole;
  uint64_t count;
  osp_unread **pieces;
  osp_value list;
} cutting;

// A piece that nothing has looked at is empty, and counts once something does.
static void fit_within(osp_unread *text) {
  cutting *cut = AS(cutting, text->value);
  if (cut->count > 1) {
    klee_assume(text->length > 0);
  } else if (cut->count == 1) {
    klee_assume((osp_unread_length(cut->pieces[0], OSP_LOOSE) == 0) == (text->length == 0));
  }
  if (text->grip == OSP_LOOSE) {
    return;
  }
  cut->whole.bound = text->length;
  for (uint64_t i = 0; i < cut->count; i++) {
    osp_unread *piece = cut->pieces[i];
    if (piece->has_length || piece->claim != NULL) {
      osp_unread_length(piece, OSP_FITS);
    } else if (piece->grip == OSP_LOOSE) {
      piece->grip = OSP_FITS;
    }
  }
  klee_assume(cut->whole.filled + cut->whole.gaps <= text->length);
}

// Words may have any space around them, but pieces make up all of their text.
static void fit_pieces(osp_unread *text) {
  fit_within(text);
  const cutting *cut = AS(cutting, text->value);
  if (text->grip == OSP_SIZED) {
    for (uint64_t i = 0; i < cut->count; i++) {
      osp_unread_length(cut->pieces[i], OSP_SIZED);
    }
    klee_assume(cut->whole.filled + cut->whole.gaps == text->length);
  }
}

static void tie_to(const cutting *cut, osp_value actual) {
  osp_assume(osp_list_length(actual) == cut->count);
  for (uint64_t i = 0; i < cut->count; i++) {
    osp_bind(cut->pieces[i]->text, osp_list_at(actual, i));
  }
}

static void tie_pieces(osp_unread *text) {
  const cutting *cut = AS(cutting, text->value);
  tie_to(cut, AS(osp_result, osp_split(text->text, cut->whole.separator))->payload);
}

static void tie_words(osp_unread *text) { tie_to(AS(cutting, text->value), osp_words(text->text)); }

static const osp_claim pieces_claim = {fit_pieces, tie_pieces};
static const osp_claim words_claim = {fit_within, tie_words};

// Whether pieces that lack the separator, joined by it, always split into themselves again.
static int is_clean_separator(const osp_unread *text, const osp_span *separator) {
  if (!osp_is_constant(separator)) {
    return 0;
  }
  const uint8_t *bytes = separator->bytes;
  for (uint64_t i = 0; i < separator->length; i++) {
    int overlaps_itself = i > 0 && memcmp(bytes, bytes + i, separator->length - i) == 0;
    int may_be_spelled = digit_value(bytes[i]) < 36 || bytes[i] >= 0x80;
    if (overlaps_itself || may_be_spelled || !osp_may_hold(text, bytes[i])) {
      return 0;
    }
  }
  for (const osp_whole *outer = text->whole; outer != NULL; outer = outer->outer) {
    if (osp_measure(outer->separator) > 1) {
      return 0;
    }
  }
  return 1;
}

static void cut_into(osp_unread *text, osp_value separator, uint64_t count, uint64_t rules) {
  uint64_t gaps = excess(count, 1) * osp_measure(separator);
  cutting *cut = NEW(cutting, 1);
  *cut = (cutting){
      .whole = {.separator = separator, .outer = text->whole, .bound = text->bound, .gaps = gaps},
      .count = count,
      .pieces = NEW(osp_unread *, count),
      .list = osp_list_new(count),
  };
  osp_record(JOIN(text->facts, LITERAL("#separator")), separator);
  rules |= text->rules & (OSP_UTF8 | OSP_NO_SPACE);
  for (uint64_t i = 0; i < count; i++) {
    osp_unread *piece = osp_inner_text(osp_sym_item_name(text->facts, i), text->bound - gaps, rules);
    piece->whole = &cut->whole;
    cut->pieces[i] = piece;
    AS(osp_list, cut->list)->items[i] = piece->text;
    if (rules & OSP_NOT_EMPTY) {
      osp_unread_length(piece, OSP_LOOSE);
    }
  }
  text->value = WORD(cut);
}

osp_value osp_claim_pieces(osp_value subject, osp_value separator) {
  osp_span needle = osp_view(separator);
  osp_unread *text = osp_claimable(subject, &pieces_claim);
  if (text == NULL || text->text != subject || !is_clean_separator(text, &needle)) {
    return 0;
  }
  if (text->claim == NULL) {
    uint64_t most = text->bound / needle.length;
    uint64_t cuts = osp_sym_choice(JOIN(text->facts, LITERAL("#cuts")), most + 1);
    cut_into(text, separator, cuts + 1, 0);
    osp_stake(text, &pieces_claim, subject);
  }
  const cutting *cut = AS(cutting, text->value);
  return osp_string_equals(cut->whole.separator, separator) ? cut->list : 0;
}

osp_value osp_claim_words(osp_value subject) {
  osp_span space = osp_view(LITERAL(" "));
  osp_unread *text = osp_claimable(subject, &words_claim);
  if (text == NULL || !is_clean_separator(text, &space)) {
    return 0;
  }
  if (text->claim == NULL) {
    uint64_t most = (text->bound + 1) / 2;
    uint64_t count = osp_sym_choice(JOIN(text->facts, LITERAL("#words")), most + 1);
    cut_into(text, LITERAL(" "), count, OSP_NO_SPACE | OSP_NOT_EMPTY);
    osp_stake(text, &words_claim, subject);
  }
  return AS(cutting, text->value)->list;
}

#endif
