// Strings made from other strings. Only the test for an Error runs at once; the
// rest is deferred until the result is inspected.
#include "internal.h"

static osp_value cut(osp_value text, osp_value start, osp_value end) {
  return osp_from_span(osp_slice(osp_view(text), start, end - start));
}

osp_value osp_substring(osp_value text, osp_value start, osp_value end) {
  if (!((start <= end) & (end <= osp_view(text).length))) {
    return FAILURE("substring: index out of range");
  }
  return osp_success(osp_defer(cut, text, start, end));
}

static uint64_t not_negative(uint64_t count) { return pick((int64_t)count < 0, 0, count); }

static osp_value take(osp_value text, osp_value count, osp_value unused) {
  (void)unused;
  osp_span span = osp_view(text);
  span.length = least(count, span.length);
  if (symbolic(count)) {
    span.alive = NULL;
  } else {
    span.bound = least(count, span.bound);
  }
  return osp_from_span(span);
}

static osp_value drop(osp_value text, osp_value count, osp_value unused) {
  (void)unused;
  osp_span span = osp_view(text);
  count = least(count, span.bound);
  osp_span rest = osp_slice(span, count, excess(span.length, count));
  if (span.alive != NULL && !symbolic(count)) {
    rest.alive = span.alive + count;
  }
  return osp_from_span(rest);
}

osp_value osp_take(osp_value text, osp_value count) {
  return osp_defer(take, text, not_negative(count), 0);
}

osp_value osp_drop(osp_value text, osp_value count) {
  return osp_defer(drop, text, not_negative(count), 0);
}

static osp_value change_case(osp_value text, osp_value upper, osp_value unused) {
  (void)unused;
  osp_span span = osp_view(text);
  uint8_t *bytes = osp_alloc_bytes(span.bound);
  for (uint64_t i = 0; i < span.bound; i++) {
    bytes[i] = (uint8_t)(upper ? to_upper(span.bytes[i]) : to_lower(span.bytes[i]));
  }
  span.bytes = bytes;
  return osp_from_span(span);
}

osp_value osp_to_upper_case(osp_value text) { return osp_defer(change_case, text, 1, 0); }
osp_value osp_to_lower_case(osp_value text) { return osp_defer(change_case, text, 0, 0); }

static uint64_t leading_space(const osp_span *span) {
  uint64_t count = 0, going = 1;
  for (uint64_t i = 0; i < span->bound && !known_false(going); i++) {
    going &= has(span, i) & is_space(span->bytes[i]);
    count = pick(going, i + 1, count);
  }
  return count;
}

static uint64_t end_of_last_word(const osp_span *span) {
  uint64_t end = 0, found = 0;
  for (uint64_t i = span->bound; i > 0 && !known_true(found); i--) {
    uint64_t solid = has(span, i - 1) & (is_space(span->bytes[i - 1]) ^ 1);
    end = pick(solid & (found ^ 1), i, end);
    found |= solid;
  }
  return end;
}

static osp_value trim(osp_value text, osp_value at_start, osp_value at_end) {
  osp_span span = osp_narrow(text, SHORT_TEXT);
  // One fork keeps the common text, with no space in front, where it is.
  uint64_t start = at_start && is_space(byte_or_zero(&span, 0)) ? leading_space(&span) : 0;
  uint64_t end = at_end ? end_of_last_word(&span) : span.length;
  return osp_from_span(osp_slice(span, start, excess(end, start)));
}

osp_value osp_trim(osp_value text) { return osp_defer(trim, text, 1, 1); }
osp_value osp_trim_start(osp_value text) { return osp_defer(trim, text, 1, 0); }
osp_value osp_trim_end(osp_value text) { return osp_defer(trim, text, 0, 1); }

osp_value osp_untrimmed(osp_value text, uint64_t *ends) {
  int is_trimmed = kind_of(text) == OSP_DEFERRED && AS(osp_text, text)->operation == trim;
  *ends = is_trimmed ? 2 * part_of(text, 1) + part_of(text, 2) : 0;
  return is_trimmed ? part_of(text, 0) : text;
}

static osp_value reverse(osp_value text, osp_value unused_a, osp_value unused_b) {
  (void)unused_a, (void)unused_b;
  osp_span span = osp_settle(text);
  uint8_t *bytes = osp_alloc_bytes(span.length);
  for (uint64_t i = 0; i < span.length; i++) {
    bytes[i] = span.bytes[span.length - 1 - i];
  }
  return osp_flat(bytes, span.length);
}

osp_value osp_reverse(osp_value text) { return osp_defer(reverse, text, 0, 0); }

// The first `length` bytes of the pattern repeated for ever.
static osp_value cycle(osp_value pattern, uint64_t length) {
  osp_span span = osp_settle(pattern);
#ifdef OSP_SYMBOLIC
  length = hunt_concrete_size(length, "a repeated or padded string of symbolic length");
#endif
  uint8_t *bytes = osp_alloc_bytes(length);
  memcpy(bytes, span.bytes, least(span.length, length));
  for (uint64_t done = span.length; done < length; done *= 2) {
    memcpy(bytes + done, bytes, least(done, length - done));
  }
  return osp_flat(bytes, length);
}

static osp_value repeat(osp_value text, osp_value count, osp_value unused) {
  (void)unused;
  uint64_t length = osp_settle(text).length;
  if (length == 0) {
    return text;
  }
  return cycle(text, pick(count > UINT64_MAX / 2 / length, UINT64_MAX / 2, count * length));
}

// A replay builds the string that a hunt may never look at, so keep it short.
static void prefer_small(osp_value text, uint64_t count) {
  if (symbolic(count)) {
    prefer(text, (int64_t)count <= 1024);
  }
}

osp_value osp_repeat(osp_value text, osp_value count) {
  if ((int64_t)count < 0) {
    return FAILURE("repeat: count must not be negative");
  }
  prefer_small(text, count);
  return osp_success(osp_defer(repeat, text, count, 0));
}

static osp_value padding(osp_value text, osp_value length, osp_value fill) {
  return cycle(fill, excess(not_negative(length), osp_measure(text)));
}

osp_value osp_pad_start(osp_value text, osp_value length, osp_value fill) {
  if (osp_string_is_empty(fill)) {
    return FAILURE("padStart: fill must not be empty");
  }
  prefer_small(text, length);
  return osp_success(osp_string_concat(osp_defer(padding, text, length, fill), text));
}

osp_value osp_pad_end(osp_value text, osp_value length, osp_value fill) {
  if (osp_string_is_empty(fill)) {
    return FAILURE("padEnd: fill must not be empty");
  }
  prefer_small(text, length);
  return osp_success(osp_string_concat(text, osp_defer(padding, text, length, fill)));
}

static osp_value escape(osp_value text, osp_value unused_a, osp_value unused_b) {
  static const char special[] = "\"\\\n\r\t\x1b", letters[] = "\"\\nrte";
  (void)unused_a, (void)unused_b;
  osp_span span = osp_view(text);
  osp_buffer out = {0};
  for (uint64_t at = 0; has(&span, at); at++) {
    uint64_t letter = 0;
    for (size_t i = 0; i < sizeof special - 1; i++) {
      letter = pick(span.bytes[at] == (uint8_t)special[i], (uint8_t)letters[i], letter);
    }
    if (letter != 0) {
      osp_buffer_add_byte(&out, '\\');
      osp_buffer_add_byte(&out, letter);
    } else {
      osp_buffer_add_byte(&out, span.bytes[at]);
    }
  }
  return osp_buffer_text(&out);
}

osp_value osp_string_quote(osp_value text) {
  return JOIN(LITERAL("\""), osp_defer(escape, text, 0, 0), LITERAL("\""));
}

osp_value osp_join(osp_value parts, osp_value separator) {
  const osp_list *list = AS(osp_list, parts);
  osp_value text = LITERAL("");
  for (uint64_t i = 0; i < list->length; i++) {
    text = osp_string_concat(i > 0 ? osp_string_concat(text, separator) : text, list->items[i]);
  }
  return text;
}
