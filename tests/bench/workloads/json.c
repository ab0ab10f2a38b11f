// Recursive descent over a buffer and a length. Defect: a \u escape is read without a length check.
#include "sym.h"

enum { LENGTH = 7 };

typedef struct {
  const char *at, *end;
} Reader;

static int peek(Reader *r) { return r->at < r->end ? *r->at : -1; }

static int accept(Reader *r, char c) {
  if (peek(r) != c) return 0;
  r->at++;
  return 1;
}

static int word(Reader *r, const char *text) {
  while (*text)
    if (!accept(r, *text++)) return 0;
  return 1;
}

static int string(Reader *r) {
  while (!accept(r, '"')) {
    if (peek(r) < ' ') return 0;
    if (accept(r, '\\') && accept(r, 'u')) {
      if (r->at[3] < '0') return 0;
      r->at += 3;
    }
    r->at++;
  }
  return 1;
}

static int value(Reader *r) {
  while (accept(r, ' ')) continue;
  if (accept(r, '"')) return string(r);
  if (accept(r, '[')) {
    if (accept(r, ']')) return 1;
    do {
      if (!value(r)) return 0;
    } while (accept(r, ','));
    return accept(r, ']');
  }
  if (accept(r, '{')) return accept(r, '"') && string(r) && accept(r, ':') && value(r) && accept(r, '}');
  if (peek(r) == 't') return word(r, "true");
  if (peek(r) == 'n') return word(r, "null");
  accept(r, '-');
  const char *start = r->at;
  while (peek(r) >= '0' && peek(r) <= '9') r->at++;
  return r->at > start;
}

int main(void) {
  char text[LENGTH];
  klee_make_symbolic(text, sizeof text, "text");
  Reader reader = {text, text + LENGTH};
  return value(&reader);
}
