// No caller can fill in a struct that the header leaves opaque, so it comes from the library or not at all.
#include "private.h"

#include <stdlib.h>

struct page { int columns, margin; };
struct document { struct page cover; };
struct secret { int divisor; };

struct document *document_new(void) {
  struct document *d = malloc(sizeof *d);
  d->cover = (struct page){2, 0};
  return d;
}
struct page *document_cover(struct document *d) { return &d->cover; }
int page_width_ok(const struct page *p) { return 80 / p->columns; }
int page_ratio_bad(const struct page *p) { return p->columns / p->margin; } // expect: arith
int secret_skipped(const struct secret *s) { return 1 / s->divisor; }
int page_columns_ok(const struct page *p, unsigned count) { return 80 / p[count & 0].columns; }
