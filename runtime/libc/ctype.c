// ctype.h in the C locale: glibc's tables, which its macros index, and the
// functions, which do not fork.
#include <ctype.h>

#include "model.h"

#define IN(c, low, high) (((c) >= (low)) & ((c) <= (high)))
#define UPPER(c) IN(c, 'A', 'Z')
#define LOWER(c) IN(c, 'a', 'z')
#define DIGIT(c) IN(c, '0', '9')
#define ALPHA(c) (UPPER(c) | LOWER(c))
#define ALNUM(c) (ALPHA(c) | DIGIT(c))
#define XDIGIT(c) (DIGIT(c) | IN(c, 'A', 'F') | IN(c, 'a', 'f'))
#define BLANK(c) (((c) == ' ') | ((c) == '\t'))
#define SPACE(c) (((c) == ' ') | IN(c, '\t', '\r'))
#define PRINT(c) IN(c, ' ', '~')
#define GRAPH(c) IN(c, '!', '~')
#define CNTRL(c) (IN(c, 0, 31) | ((c) == 127))
#define PUNCT(c) (GRAPH(c) & (ALNUM(c) ^ 1))

// clang-format off
#define CLASSES(X, c)                                                                              \
  X(upper, UPPER, c) X(lower, LOWER, c) X(digit, DIGIT, c) X(alpha, ALPHA, c) X(alnum, ALNUM, c)   \
  X(xdigit, XDIGIT, c) X(blank, BLANK, c) X(space, SPACE, c) X(print, PRINT, c)                    \
  X(graph, GRAPH, c) X(cntrl, CNTRL, c) X(punct, PUNCT, c)
// clang-format on

#define CLASS_FUNCTION(name, test, c)                                                              \
  int(is##name)(int c) { return test(c) ? _IS##name : 0; }
CLASSES(CLASS_FUNCTION, c)

// A table has an entry for each signed and each unsigned char: -128 to 255.
#define ROW4(F, c) F(c), F((c) + 1), F((c) + 2), F((c) + 3)
#define ROW16(F, c) ROW4(F, c), ROW4(F, (c) + 4), ROW4(F, (c) + 8), ROW4(F, (c) + 12)
#define ROW64(F, c) ROW16(F, c), ROW16(F, (c) + 16), ROW16(F, (c) + 32), ROW16(F, (c) + 48)
#define TABLE(F)                                                                                   \
  {ROW64(F, -128), ROW64(F, -64), ROW64(F, 0), ROW64(F, 64), ROW64(F, 128), ROW64(F, 192)}

#define CLASS_BIT(name, test, c) (test(c) ? _IS##name : 0) |
#define CLASS_BITS(c) (CLASSES(CLASS_BIT, c) 0)
#define UNSIGNED(c) ((c) < -1 ? (c) + 256 : (c))
#define LOWERED(c) (UPPER(c) ? (c) + 32 : UNSIGNED(c))
#define RAISED(c) (LOWER(c) ? (c) - 32 : UNSIGNED(c))

#define TABLE_LOCATION(function, type, entry)                                                      \
  const type **function(void) {                                                                    \
    static const type table[] = TABLE(entry);                                                      \
    static const type *zero = table + 128;                                                         \
    return &zero;                                                                                  \
  }

TABLE_LOCATION(__ctype_b_loc, unsigned short, CLASS_BITS)
TABLE_LOCATION(__ctype_tolower_loc, int32_t, LOWERED)
TABLE_LOCATION(__ctype_toupper_loc, int32_t, RAISED)

static uint64_t as_unsigned(int c) { return (unsigned)c + pick(IN(c, -128, -2), 256, 0); }

int(tolower)(int c) { return (int)to_lower(as_unsigned(c)); }
int(toupper)(int c) { return (int)to_upper(as_unsigned(c)); }
int(isascii)(int c) { return IN(c, 0, 127); }
int(toascii)(int c) { return c & 127; }
