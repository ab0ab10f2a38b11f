// The moment at which an unread text gets its bytes, and the tests that put it off.
#include "unread.h"

#ifdef OSP_SYMBOLIC

// Lines of "NAME:VALUE" with CR LF between them, which is all that a server lets through.
static uint64_t is_header_block(const osp_span *span) {
  uint64_t start = 1, name = 0, value = 0, after_cr = 0, valid = ends_at(span, 0);
  for (uint64_t i = 0; i < span->bound; i++) {
    uint64_t c = span->bytes[i], breaks = after_cr & (c == '\n');
    value = (name & (c == ':')) | (value & (breaks ^ 1));
    name = (start | name) & (c > ' ') & (c != ':');
    start = breaks;
    after_cr = value & (c == '\r');
    valid |= ends_at(span, i + 1) & value;
  }
  return valid;
}

static uint64_t keeps_rules_on_space(uint64_t rules, const osp_span *span) {
  uint64_t is_blank = 1, ends_in_space = 0;
  for (uint64_t i = 0; i < span->bound; i++) {
    is_blank &= (has(span, i) ^ 1) | is_space(span->bytes[i]);
    ends_in_space |= ends_at(span, i + 1) & is_space(span->bytes[i]);
  }
  return ((rules & OSP_NOT_BLANK ? is_blank : 0) | (rules & OSP_TRIMMED_END ? ends_in_space : 0) |
          (rules & OSP_TRIMMED_START ? is_space(byte_or_zero(span, 0)) : 0)) ^ 1;
}

// Most rules are put on the bytes past the length too, which keeps the length out of them.
// A seed has zeros there.
static void assume_rules(const osp_unread *text, const osp_span *span) {
  uint64_t allowed = 1;
  for (uint64_t i = 0; i < span->bound; i++) {
    uint64_t c = span->bytes[i];
    uint64_t is_banned = (c == 0) | (text->rules & OSP_NO_SPACE ? is_space(c) : 0);
    allowed &= (is_banned & (follows_a_witness() ? has(span, i) : 1)) ^ 1;
  }
  osp_span all = {span->bytes, span->bound, span->bound, NULL};
  for (const osp_whole *whole = text->whole; whole != NULL; whole = whole->outer) {
    osp_span separator = osp_view(whole->separator);
    for (uint64_t i = 0; i < span->bound; i++) {
      allowed &= osp_occurs_at(&all, i, &separator) ^ 1;
    }
  }
  if (text->rules & (OSP_NOT_BLANK | OSP_TRIMMED_START | OSP_TRIMMED_END)) {
    allowed &= keeps_rules_on_space(text->rules, span);
  }
  for (uint64_t i = 0; text->differs_from != 0 && i < osp_list_length(text->differs_from); i++) {
    osp_span word = osp_view(osp_list_at(text->differs_from, i));
    allowed &= (ends_at(span, word.length) & osp_occurs_at(span, 0, &word)) ^ 1;
  }
  if (text->rules & OSP_HEADER_LINES) {
    allowed &= is_header_block(span);
  }
  klee_assume(allowed);
}

static void prefer_plain(const osp_unread *text, const osp_span *span) {
  uint64_t is_path = (text->rules & OSP_URL_PATH) != 0, letters = 1, printable = 1;
  for (uint64_t i = is_path; i < span->bound; i++) {
    letters &= (i >= span->length) | is_lower(span->bytes[i]);
    printable &= (i >= span->length) | between(span->bytes[i], ' ', '~');
  }
  if (is_path) {
    prefer(text, span->bytes[0] == '/');
  }
  prefer(text, letters);
  prefer(text, printable);
}

static void make_bytes(osp_unread *text) {
  const uint8_t *bytes = osp_symbolic_bytes(text->name, text->bound);
  if (!text->has_length) {
    osp_choose_length(text);
  }
  osp_span span = {bytes, text->bound, text->length, NULL};
  assume_rules(text, &span);
  prefer_plain(text, &span);
  osp_become(text->text, span);
  AS(osp_text, text->text)->owes_utf8 = text->rules & OSP_UTF8;
  if (text->claim != NULL) {
    text->claim->tie(text);
  }
}

osp_span osp_unread_bytes(osp_unread *text) {
  if (kind_of(text->text) == OSP_UNREAD) {
    make_bytes(text);
  }
  return osp_view(text->text);
}

osp_span osp_peek(osp_value value, const osp_span *constant) {
  osp_unread *unread = osp_unread_of(value);
  if (unread != NULL) {
    make_bytes(unread);
  }
  const osp_text *text = AS(osp_text, value);
  if (kind_of(value) == OSP_OPEN && text->owes_utf8 && osp_is_constant(constant) &&
      osp_span_is_utf8(constant)) {
    return (osp_span){text->head.bytes, text->bound, text->head.length, NULL};
  }
  return osp_view(value);
}

static osp_value itself(osp_value text, osp_value unused_a, osp_value unused_b) {
  (void)unused_a, (void)unused_b;
  return text;
}

void osp_bind(osp_value inner, osp_value actual) {
  const osp_unread *text = osp_unread_of(inner);
  if (text == NULL || text->has_length || text->claim != NULL || text->differs_from != 0 ||
      (text->rules & OSP_UTF8)) {
    klee_assume(osp_string_equals(inner, actual));
    return;
  }
  *AS(osp_text, inner) = (osp_text){
      .head.kind = OSP_DEFERRED,
      .operation = itself,
      .parts = {actual},
  };
}

static int choose_test(const osp_unread *text) {
  static uint64_t tests;
  return forked(osp_sym_bool(osp_sym_item_name(JOIN(text->facts, LITERAL("#test")), tests++)));
}

int osp_unread_is_blank(osp_unread *text) {
  if ((text->rules & OSP_NOT_BLANK) || (text->claim != NULL && known_true(text->holds))) {
    return 0;
  }
  if (text->claim != NULL || (text->rules & OSP_HEADER_LINES)) {
    return -1;
  }
  if (choose_test(text)) {
    osp_span span = osp_unread_bytes(text);
    klee_assume(keeps_rules_on_space(OSP_NOT_BLANK, &span) ^ 1);
    return 1;
  }
  text->rules |= OSP_NOT_BLANK;
  klee_assume(osp_unread_length(text, OSP_LOOSE) > 0);
  return 0;
}

// Whether these are letters that spell no value, and that no witness has as filling.
static int is_mere_word(osp_value word) {
  osp_span span = osp_view(word);
  int is_filling = 1;
  for (uint64_t i = 0; i < span.length; i++) {
    if (!known_true(is_lower(span.bytes[i] | 0x20u))) {
      return 0;
    }
    is_filling &= span.bytes[i] == 'a';
  }
  return !is_filling && !osp_contains(LITERAL("true false null"), word);
}

int osp_unread_is_word(osp_unread *text, osp_value word) {
  if (!(text->rules & OSP_COMMAND) || text->claim != NULL || !is_mere_word(word)) {
    return -1;
  }
  if (choose_test(text)) {
    osp_unread_bytes(text);
    klee_assume(osp_string_equals(text->text, word));
    return 1;
  }
  osp_value earlier = text->differs_from != 0 ? text->differs_from : osp_list_empty();
  text->differs_from = osp_list_append(earlier, word);
  return 0;
}

#endif
