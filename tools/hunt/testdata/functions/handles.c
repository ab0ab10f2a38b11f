// Objects that the library makes are built by calling it. No values of their fields would be safe.
#include <stdlib.h>

typedef struct stack { int *base, *top, *limit; } stack;

stack *stack_new(void) {
  stack *s = malloc(sizeof *s);
  s->base = s->top = calloc(2, sizeof(int));
  s->limit = s->base + 2;
  return s;
}
void stack_free(stack *s) { free(s->base), free(s); }
void stack_push(stack *s, int value) { if (s->top < s->limit) *s->top++ = value; }
int stack_top_ok(const stack *s) { return s->top > s->base ? s->top[-1] : 0; }
int stack_next_bad(const stack *s) { return *s->top; } // expect: memory

struct ring { char cells[4]; unsigned at; };

int ring_init(struct ring *r, unsigned start) {
  if (start > 3) return -1;
  *r = (struct ring){.at = start};
  return 0;
}
int ring_get_ok(const struct ring *r) { return r->cells[r->at]; }
int ring_rate_bad(const struct ring *r) { return 12 / (3 - r->at); } // expect: arith
