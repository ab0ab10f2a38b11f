// The bytes and the length of a string.
#include "unread.h"

#ifdef OSP_SYMBOLIC

static uint64_t measure_leaf(osp_value leaf, const void *unused) {
  (void)unused;
  const osp_text *text = AS(osp_text, leaf);
  osp_unread *unread = osp_unread_of(leaf);
  if (unread != NULL) {
    return osp_unread_length(unread, OSP_SIZED);
  }
  if (kind_of(leaf) == OSP_DEFERRED && text->measure != NULL) {
    return text->measure(text->parts[0], text->parts[1], text->parts[2]);
  }
  if (kind_of(leaf) == OSP_INT) {
    return osp_int_width(text->parts[0]);
  }
  if (kind_of(leaf) == OSP_OPEN) {
    return text->head.length;
  }
  return kind_of(leaf) == OSP_BOOL ? pick(text->parts[0], 4, 5) : osp_view(leaf).length;
}

uint64_t osp_measure(osp_value text) { return osp_sum_leaves(text, measure_leaf, NULL); }

#else

uint64_t osp_measure(osp_value text) { return osp_view(text).length; }

#endif

int osp_is_constant(const osp_span *span) {
  uint64_t all = span->length;
#ifdef OSP_SYMBOLIC
  for (uint64_t i = 0; i < span->bound && !symbolic(all); i++) {
    all = span->bytes[i];
  }
#endif
  return !symbolic(all);
}

// Moves the bytes down by a symbolic distance, one bit of it at a time.
static const uint8_t *shifted(const osp_span *span, uint64_t distance) {
  uint8_t *bytes = memcpy(osp_alloc_bytes(span->bound), span->bytes, span->bound);
  for (uint64_t step = 1; step < span->bound; step *= 2) {
    uint64_t moves = (distance & step) != 0;
    for (uint64_t i = 0; i + step < span->bound; i++) {
      bytes[i] = (uint8_t)pick(moves, bytes[i + step], bytes[i]);
    }
  }
  return bytes;
}

osp_span osp_slice(osp_span span, uint64_t start, uint64_t length) {
  osp_span slice = {.length = length};
  if (symbolic(start)) {
    slice.bytes = shifted(&span, start);
    slice.bound = span.bound;
  } else {
    slice.bytes = span.bytes + start;
    slice.bound = span.bound - start;
  }
  if (!symbolic(length)) {
    slice.bound = length;
  }
  return slice;
}

const char *osp_terminated(osp_value text) {
  osp_span span = osp_view(text);
  uint8_t *bytes = osp_alloc_bytes(span.bound + 1);
  if (!symbolic(span.length)) {
    return span.length == 0 ? (const char *)bytes : memcpy(bytes, span.bytes, span.length);
  }
  for (uint64_t i = 0; i < span.bound; i++) {
    bytes[i] = (uint8_t)byte_or_zero(&span, i);
  }
  return (const char *)bytes;
}
