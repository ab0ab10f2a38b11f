// wctype.h. In the C locale no character above 127 has a class or a case, so nothing forks.
#include <ctype.h>
#include <string.h>
#include <wctype.h>

#include "wide.h"

// Whether a character is in ASCII.
static uint64_t is_known(wint_t c, locale_t locale) {
  if (hunt_is_unicode(locale) && (c > 127) & (c != WEOF)) {
    hunt_unmodelled("the class, case or width of a character beyond ASCII in a UTF-8 locale");
  }
  return c <= 127;
}

// clang-format off
#define CLASSES(X) X(alnum) X(alpha) X(blank) X(cntrl) X(digit) X(graph) X(lower) X(print) X(punct) X(space) X(upper) X(xdigit)
// clang-format on

#define CLASS_FUNCTIONS(name)                                                                      \
  int isw##name##_l(wint_t c, locale_t locale) {                                                   \
    return (int)pick(is_known(c, locale), (uint64_t)(is##name)((int)c), 0);                        \
  }                                                                                                \
  int isw##name(wint_t c) { return isw##name##_l(c, NULL); }
CLASSES(CLASS_FUNCTIONS)

wint_t towlower_l(wint_t c, locale_t locale) { return is_known(c, locale), (wint_t)to_lower(c); }
wint_t towupper_l(wint_t c, locale_t locale) { return is_known(c, locale), (wint_t)to_upper(c); }
wint_t towlower(wint_t c) { return towlower_l(c, NULL); }
wint_t towupper(wint_t c) { return towupper_l(c, NULL); }

// A class and a mapping are the addresses of their functions.
wctype_t wctype(const char *name) {
#define IF_NAMED(class)                                                                            \
  if (strcmp(name, #class) == 0) {                                                                 \
    return (wctype_t)isw##class##_l;                                                               \
  }
  CLASSES(IF_NAMED)
  return 0;
}

int iswctype_l(wint_t c, wctype_t class, locale_t locale) {
  return class != 0 && ((int (*)(wint_t, locale_t))class)(c, locale);
}

int iswctype(wint_t c, wctype_t class) { return iswctype_l(c, class, NULL); }
wctype_t wctype_l(const char *name, locale_t locale) { return (void)locale, wctype(name); }

wctrans_t wctrans(const char *name) {
  return strcmp(name, "tolower") == 0   ? (wctrans_t)towlower
         : strcmp(name, "toupper") == 0 ? (wctrans_t)towupper
                                        : NULL;
}

wint_t towctrans(wint_t c, wctrans_t mapping) { return mapping != NULL ? ((wint_t(*)(wint_t))mapping)(c) : c; }

int wcwidth(wchar_t c) { return (int)pick(iswprint((wint_t)c) != 0, 1, pick(c == 0, 0, (uint64_t)-1)); }

int wcswidth(const wchar_t *text, size_t most) {
  size_t length = wcsnlen(text, most);
  uint64_t printable = 1;
  for (size_t i = 0; i < length; i++) {
    printable &= wcwidth(text[i]) == 1;
  }
  return (int)pick(printable, length, (uint64_t)-1);
}
