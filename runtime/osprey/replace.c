// replace. With a constant needle and replacement its result is one formula.
#include "internal.h"

// The formula grows with the square of the text's bound, and with the replacement.
enum { LONGEST_TEXT = 128, LONGEST_REPLACEMENT = 16 };

typedef struct {
  osp_span text, needle, replacement;
  const uint8_t *hits;
} rewriting;

static uint64_t length_after(const rewriting *job) {
  uint64_t count = 0;
  for (uint64_t i = 0; i < job->text.bound; i++) {
    count += job->hits[i];
  }
  return job->text.length + count * (job->replacement.length - job->needle.length);
}

uint64_t osp_is_kept(const osp_span *span, const uint8_t *hits, uint64_t width, uint64_t index) {
  uint64_t kept = has(span, index);
  for (uint64_t back = 0; back < width && back <= index; back++) {
    kept &= hits[index - back] ^ 1u;
  }
  return kept;
}

static void put(uint8_t *out, uint64_t condition, uint64_t byte) {
  if (!known_false(condition)) {
    *out = (uint8_t)pick(condition, byte, *out);
  }
}

// Where a byte goes depends only on how many hits lie before it. That count is
// kept in unary, which keeps adders out of the formula.
static osp_span rewritten(const rewriting *job) {
  uint64_t size = job->text.bound, removed = job->needle.length, added = job->replacement.length;
  uint64_t most = removed == added ? 0 : size / removed;
  osp_span result = {.bound = size + most * excess(added, removed), .length = length_after(job)};
  uint8_t *bytes = osp_alloc_bytes(result.bound), *alive = osp_alloc_bytes(result.bound);
  uint8_t *count_is = osp_alloc_bytes(most + 1);
  count_is[0] = 1;
  for (uint64_t i = 0; i < size; i++) {
    uint64_t hit = job->hits[i], kept = osp_is_kept(&job->text, job->hits, removed, i);
    for (uint64_t count = least(most, i / removed) + 1; count-- > 0;) {
      uint64_t place = i + count * (added - removed), here = count_is[count];
      put(&bytes[place], here & kept, job->text.bytes[i]);
      alive[place] |= (uint8_t)(here & kept);
      for (uint64_t k = 0; k < added && !known_false(hit); k++) {
        put(&bytes[place + k], here & hit, job->replacement.bytes[k]);
        alive[place + k] |= (uint8_t)(here & hit);
      }
    }
    for (uint64_t count = most + 1; most > 0 && count-- > 0;) {
      count_is[count] = (uint8_t)pick(hit, count > 0 ? count_is[count - 1] : 0, count_is[count]);
    }
  }
  result.bytes = bytes;
  result.alive = alive;
  return result;
}

static int plan(rewriting *job, osp_value text, osp_value needle, osp_value replacement) {
  *job = (rewriting){osp_view(text), osp_view(needle), osp_view(replacement), NULL};
  if (osp_is_constant(&job->text) || symbolic(job->needle.length) ||
      symbolic(job->replacement.length)) {
    return 0;
  }
  if (job->needle.length != job->replacement.length) {
    job->text = osp_narrow(text, SHORT_TEXT);
    if (job->text.bound > LONGEST_TEXT || job->replacement.length > LONGEST_REPLACEMENT) {
      return 0;
    }
  }
  job->hits = osp_hits(&job->text, &job->needle);
  return 1;
}

static osp_value by_pieces(osp_value text, osp_value needle, osp_value replacement) {
  return osp_join(AS(osp_result, osp_split(text, needle))->payload, replacement);
}

static osp_value replace(osp_value text, osp_value needle, osp_value replacement) {
  rewriting job;
  return plan(&job, text, needle, replacement) ? osp_from_span(rewritten(&job))
                                               : by_pieces(text, needle, replacement);
}

static osp_value measure(osp_value text, osp_value needle, osp_value replacement) {
  rewriting job;
  return plan(&job, text, needle, replacement) ? length_after(&job)
                                               : osp_measure(by_pieces(text, needle, replacement));
}

int osp_is_replacing(osp_value text) {
  return kind_of(text) == OSP_DEFERRED && AS(osp_text, text)->operation == replace;
}

osp_value osp_replace(osp_value text, osp_value needle, osp_value replacement) {
  if (osp_string_is_empty(needle)) {
    return FAILURE("replace: needle must not be empty");
  }
  return osp_success(osp_defer_measured(replace, measure, text, osp_string_owned(needle),
                                        osp_string_owned(replacement)));
}
