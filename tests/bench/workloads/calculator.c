// Parsing mixed with non-linear arithmetic. Defects: a zero divisor, and one forbidden result.
#include "sym.h"

enum { LENGTH = 6 };

static const char *at;

static int number(void) {
  int value = 0;
  while (*at >= '0' && *at <= '9') value = value * 10 + (*at++ - '0');
  return value;
}

static int product(void) {
  int value = number();
  while (*at == '*' || *at == '/') {
    char sign = *at++;
    if (*at < '0' || *at > '9') break;
    value = sign == '*' ? value * number() : value / number();
  }
  return value;
}

int main(void) {
  char text[LENGTH + 1];
  klee_make_symbolic(text, sizeof text, "text");
  text[LENGTH] = 0;
  at = text;
  int value = product();
  while (*at == '+') {
    at++;
    value += product();
  }
  if (value == 1001) abort();
  return value;
}
