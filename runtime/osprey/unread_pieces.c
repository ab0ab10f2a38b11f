// Unread texts that the program cuts up. The only fork is on the number of pieces.
#include "unread.h"

#ifdef OSP_SYMBOLIC

typedef struct {
  osp_whole whole;
  uint64_t count;
  osp_unread **pieces;
  osp_value list;
  int is_exact; // the pieces make up all of the text, and no space lies around them
} cutting;

// A piece that nothing has looked at is empty, and counts once something does.
static void fit_within(osp_unread *text) {
  cutting *cut = AS(cutting, text->value);
  if (cut->count > 1) {
    klee_assume(text->length > 0);
  } else if (cut->count == 1) {
    uint64_t is_filled = osp_unread_length(cut->pieces[0], OSP_LOOSE) > 0;
    klee_assume(cut->is_exact ? is_filled == (text->length > 0) : is_filled <= (text->length > 0));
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

static void fit_pieces(osp_unread *text) {
  fit_within(text);
  const cutting *cut = AS(cutting, text->value);
  if (text->grip == OSP_SIZED && cut->is_exact) {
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
  tie_to(cut, AS(osp_result, osp_split(text->subject, cut->whole.separator))->payload);
}

static void tie_words(osp_unread *text) { tie_to(AS(cutting, text->value), osp_words(text->text)); }

static const osp_claim pieces_claim = {fit_pieces, tie_pieces};
static const osp_claim words_claim = {fit_within, tie_words};

// Whether pieces that lack the separator, joined by it, always split into themselves again.
static int is_clean_separator(const osp_unread *text, const osp_span *separator) {
  if (!osp_is_constant(separator) || (text->rules & (OSP_TRIMMED_START | OSP_TRIMMED_END))) {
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

// Gives the text pieces, of which the first and the last may have further rules.
static cutting *cut_into(osp_unread *text, osp_value separator, uint64_t count, uint64_t rules,
                         const uint64_t at_ends[2]) {
  uint64_t gaps = excess(count, 1) * osp_measure(separator);
  cutting *cut = NEW(cutting, 1);
  *cut = (cutting){
      .whole = {.separator = separator, .outer = text->whole, .bound = text->bound, .gaps = gaps},
      .count = count,
      .pieces = NEW(osp_unread *, count),
      .list = osp_list_new(count),
  };
  osp_record(JOIN(text->facts, LITERAL("#separator")), separator);
  rules |= text->rules & (OSP_UTF8 | OSP_NO_SPACE | (count == 1 ? OSP_NOT_BLANK : 0));
  for (uint64_t i = 0; i < count; i++) {
    uint64_t own = rules | (i == 0 ? at_ends[0] : 0) | (i + 1 == count ? at_ends[1] : 0);
    osp_unread *piece = osp_inner_text(osp_sym_item_name(text->facts, i), text->bound - gaps, own);
    piece->whole = &cut->whole;
    piece->differs_from = count == 1 ? text->differs_from : 0;
    cut->pieces[i] = piece;
    AS(osp_list, cut->list)->items[i] = piece->text;
    if (own & (OSP_NOT_EMPTY | OSP_NOT_BLANK)) {
      osp_unread_length(piece, OSP_LOOSE);
    }
  }
  text->value = WORD(cut);
  return cut;
}

// A trimmed text neither starts nor ends in a space, of a piece or of a separator.
static uint64_t rule_at_end(uint64_t is_trimmed, uint64_t rule, uint64_t cuts, uint8_t outermost) {
  return is_trimmed ? rule | (cuts > 0 && is_space(outermost) ? OSP_NOT_EMPTY : 0) : 0;
}

osp_value osp_claim_pieces(osp_value subject, osp_value separator) {
  osp_span needle = osp_view(separator);
  osp_unread *text = osp_claimable(subject, &pieces_claim);
  if (text == NULL || !is_clean_separator(text, &needle)) {
    return 0;
  }
  int is_trimmed = subject != text->text;
  if (text->claim == NULL) {
    uint64_t ends;
    osp_untrimmed(subject, &ends);
    int may_turn_blank = (text->rules & OSP_NOT_BLANK) && osp_string_is_empty(osp_trim(separator));
    if (is_trimmed ? ends != OSP_BOTH_ENDS || text->differs_from != 0 : may_turn_blank) {
      return 0;
    }
    osp_value name = JOIN(text->facts, is_trimmed ? LITERAL("#trimmed.cuts") : LITERAL("#cuts"));
    uint64_t cuts = osp_sym_choice(name, text->bound / needle.length + 1);
    const uint64_t at_ends[] = {
        rule_at_end(is_trimmed, OSP_TRIMMED_START, cuts, needle.bytes[0]),
        rule_at_end(is_trimmed, OSP_TRIMMED_END, cuts, needle.bytes[needle.length - 1]),
    };
    cut_into(text, separator, cuts + 1, 0, at_ends)->is_exact = !is_trimmed;
    osp_stake(text, &pieces_claim, subject);
  }
  const cutting *cut = AS(cutting, text->value);
  return osp_string_equals(cut->whole.separator, separator) ? cut->list : 0;
}

osp_value osp_claim_words(osp_value subject) {
  osp_span space = osp_view(LITERAL(" "));
  osp_unread *text = osp_claimable(subject, &words_claim);
  if (text == NULL || text->differs_from != 0 || !is_clean_separator(text, &space)) {
    return 0;
  }
  if (text->claim == NULL) {
    uint64_t count = osp_sym_choice(JOIN(text->facts, LITERAL("#words")), (text->bound + 3) / 2);
    osp_assume(count > 0 || !(text->rules & OSP_NOT_BLANK));
    cut_into(text, LITERAL(" "), count, OSP_NO_SPACE | OSP_NOT_EMPTY, (const uint64_t[]){0, 0});
    osp_stake(text, &words_claim, subject);
  }
  return AS(cutting, text->value)->list;
}

#endif
