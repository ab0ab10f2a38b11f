// Descends into lists by recursion, to a limit.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct parser {
  const uint8_t *text;
  size_t at, size;
};

static int list(struct parser *p, int depth) {
  if (depth > 32) return 0;
  while (p->at < p->size) {
    uint8_t c = p->text[p->at++];
    if (c == ')') return 1;
    if (c == '(' && !list(p, depth + 1)) return 0;
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct parser p = {data, 0, size};
  if (list(&p, 0) && data[p.at - 1] == 0) p.at = 0;
  return 0;
}
