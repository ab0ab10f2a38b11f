// UTF-8.
#include "unread.h"

enum { LAST_CODE_POINT = 0x10FFFF };

// By width: the smallest code point, and the marker bits of the first byte.
static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
static const uint8_t lead_marker[] = {0, 0, 0xC0, 0xE0, 0xF0};

static uint64_t is_surrogate(uint64_t code_point) { return between(code_point, 0xD800, 0xDFFF); }

static uint64_t width_of(uint64_t code_point) {
  return pick(code_point < 0x80, 1, pick(code_point < 0x800, 2, pick(code_point < 0x10000, 3, 4)));
}

osp_value osp_decode_utf8(const osp_span *span, uint64_t index, uint64_t *code_point,
                          uint64_t *width) {
  uint64_t lead = span->bytes[index];
  *code_point = lead;
  *width = 1;
  if (lead < 0x80) {
    return 0;
  }
  if (!between(lead, 0xC0, 0xF7)) {
    return LITERAL("invalid UTF-8 lead byte");
  }
  *width = osp_concrete(pick(lead < 0xE0, 2, pick(lead < 0xF0, 3, 4)), 5);
  if (!has(span, index + *width - 1)) {
    return LITERAL("truncated codepoint");
  }
  uint64_t value = lead & (0x7Fu >> *width), continued = 1;
  for (uint64_t i = 1; i < *width; i++) {
    continued &= between(span->bytes[index + i], 0x80, 0xBF);
    value = value << 6 | (span->bytes[index + i] & 0x3Fu);
  }
  if (!forked(continued)) {
    return LITERAL("invalid continuation byte");
  }
  if (!forked(between(value, smallest[*width], LAST_CODE_POINT) & (is_surrogate(value) ^ 1))) {
    return LITERAL("invalid UTF-8 sequence");
  }
  *code_point = value;
  return 0;
}

// Each byte is judged by the three before it.
uint64_t osp_span_is_utf8(const osp_span *span) {
  uint64_t valid = 1, one = 0, two = 0, three = 0;
  for (uint64_t i = 0; i <= span->bound; i++) {
    uint64_t c = byte_or_zero(span, i);
    if (!known_true((c | one | two | three) < 0x80)) {
      valid &= between(c, 0x80, 0xBF) == ((one >= 0xC0) | (two >= 0xE0) | (three >= 0xF0));
      valid &= (c != 0xC0) & (c != 0xC1) & (c < 0xF5);
      valid &= ((one != 0xE0) | (c >= 0xA0)) & ((one != 0xED) | (c < 0xA0));
      valid &= ((one != 0xF0) | (c >= 0x90)) & ((one != 0xF4) | (c < 0x90));
    }
    three = two;
    two = one;
    one = c;
  }
  return valid;
}

static uint64_t bytes_are_utf8(osp_value text) {
  osp_span span = osp_view(text);
  return osp_span_is_utf8(&span);
}

#ifdef OSP_SYMBOLIC

osp_value osp_known_utf8(osp_value text) {
  if (kind_of(text) != OSP_FLAT && kind_of(text) != OSP_FOREIGN) {
    AS(osp_text, text)->is_utf8 = 1;
  }
  return text;
}

static uint64_t is_not_utf8(osp_value leaf, const void *unused) {
  (void)unused;
  if (kind_of(leaf) >= OSP_INT || (kind_of(leaf) != OSP_FLAT && AS(osp_text, leaf)->is_utf8)) {
    return 0;
  }
  osp_unread *unread = osp_unread_of(leaf);
  if (unread == NULL || unread->claim != NULL) {
    return !forked(bytes_are_utf8(leaf));
  }
  if (forked(osp_sym_bool(JOIN(unread->facts, LITERAL("#malformed"))))) {
    klee_assume(bytes_are_utf8(leaf) ^ 1);
    return 1;
  }
  unread->rules |= OSP_UTF8;
  osp_known_utf8(leaf);
  return 0;
}

// Only a second malformed part can mend a first.
int osp_is_utf8(osp_value text) {
  uint64_t malformed = osp_sum_leaves(text, is_not_utf8, NULL);
  return malformed < 2 ? malformed == 0 : forked(bytes_are_utf8(text));
}

#else

osp_value osp_known_utf8(osp_value text) { return text; }
int osp_is_utf8(osp_value text) { return bytes_are_utf8(text) != 0; }

#endif

void osp_buffer_add_code_point(osp_buffer *buffer, uint64_t code_point) {
  uint64_t width = osp_concrete(width_of(code_point), 5);
  osp_buffer_add_byte(buffer, lead_marker[width] | code_point >> (6 * (width - 1)));
  for (uint64_t rest = width - 1; rest-- > 0;) {
    osp_buffer_add_byte(buffer, 0x80 | ((code_point >> (6 * rest)) & 0x3F));
  }
}

osp_value osp_code_point_width(osp_value code_point) {
  if (code_point > LAST_CODE_POINT) {
    return FAILURE("codePointWidth: code point out of range");
  }
  if (is_surrogate(code_point)) {
    return FAILURE("codePointWidth: surrogate is not a scalar");
  }
  return osp_success(width_of(code_point));
}

static osp_value encode(osp_value empty, osp_value code_point, osp_value unused) {
  (void)empty, (void)unused;
  osp_buffer buffer = {0};
  osp_buffer_add_code_point(&buffer, code_point);
  return osp_buffer_text(&buffer);
}

osp_value osp_from_code_point(osp_value code_point) {
  if (!(between(code_point, 1, LAST_CODE_POINT) & (is_surrogate(code_point) ^ 1))) {
    return FAILURE("fromCodePoint: invalid code point");
  }
  return osp_success(osp_defer(encode, LITERAL(""), code_point, 0));
}
