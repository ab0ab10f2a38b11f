// The locales C and C.UTF-8, which differ only in their encoding.
#include <ctype.h>
#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <nl_types.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#include "wide.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

static struct __locale_struct plain, unicode;
static locale_t of_process = &plain, of_thread = LC_GLOBAL_LOCALE;

// The locale of that name, or NULL.
static locale_t named(const char *name) {
  if (strcmp(name, "C.UTF-8") == 0 || strcmp(name, "C.utf8") == 0) {
    return &unicode;
  }
  if (strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0) {
    return &plain;
  }
  hunt_note_assumption("locale", "the user's locale is C, and the only other one is C.UTF-8");
  return *name == '\0' ? &plain : NULL;
}

char *setlocale(int category, const char *name) {
  locale_t chosen = name == NULL ? of_process : named(name);
  if (chosen != NULL && (category == LC_ALL || category == LC_CTYPE)) {
    of_process = chosen;
  }
  return chosen == NULL ? NULL : chosen == &unicode ? "C.UTF-8" : "C";
}

// glibc's macros read the tables from the object.
static locale_t with_tables(locale_t locale) {
  locale->__ctype_b = *__ctype_b_loc();
  locale->__ctype_tolower = *__ctype_tolower_loc();
  locale->__ctype_toupper = *__ctype_toupper_loc();
  return locale;
}

locale_t newlocale(int categories, const char *name, locale_t base) {
  locale_t chosen = named(name);
  if (chosen == NULL) {
    errno = ENOENT;
    return NULL;
  }
  return with_tables(categories & LC_CTYPE_MASK ? chosen : base != NULL ? base : &plain);
}

locale_t duplocale(locale_t locale) { return with_tables(locale == LC_GLOBAL_LOCALE ? of_process : locale); }
void freelocale(locale_t locale) {}

locale_t uselocale(locale_t locale) {
  locale_t before = of_thread;
  of_thread = locale != NULL ? locale : before;
  return before;
}

int hunt_is_unicode(locale_t locale) {
  locale = locale != NULL ? locale : of_thread;
  return (locale == LC_GLOBAL_LOCALE ? of_process : locale) == &unicode;
}

size_t __ctype_get_mb_cur_max(void) { return hunt_is_unicode(NULL) ? 6 : 1; }

struct lconv *localeconv(void) {
  enum { NONE = CHAR_MAX };
  static struct lconv conventions = {
      ".",  "",   "",   "",   "",   "",   "",   "",   "",   "",   NONE, NONE,
      NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE,
  };
  return &conventions;
}

char *nl_langinfo_l(nl_item item, locale_t locale) {
  switch (item) {
  case CODESET:
    return hunt_is_unicode(locale) ? "UTF-8" : "ANSI_X3.4-1968";
  case RADIXCHAR:
    return ".";
  case THOUSEP:
    return "";
  default:
    hunt_unmodelled("nl_langinfo of anything but the encoding and the marks in numbers");
  }
}

char *nl_langinfo(nl_item item) { return nl_langinfo_l(item, NULL); }

nl_catd catopen(const char *name, int flags) {
  hunt_note_assumption("messages", "no message catalogue is installed");
  errno = ENOENT;
  return (nl_catd)-1;
}

char *catgets(nl_catd catalogue, int set, int number, const char *text) { return (char *)text; }
int catclose(nl_catd catalogue) { return errno = EBADF, -1; }

// What is the same in both locales.
// clang-format off
#define OF_CHARACTER(name) int(name##_l)(int c, locale_t locale) { return (name)(c); }
OF_CHARACTER(isalnum) OF_CHARACTER(isalpha) OF_CHARACTER(isblank) OF_CHARACTER(iscntrl)
OF_CHARACTER(isdigit) OF_CHARACTER(isgraph) OF_CHARACTER(islower) OF_CHARACTER(isprint)
OF_CHARACTER(ispunct) OF_CHARACTER(isspace) OF_CHARACTER(isupper) OF_CHARACTER(isxdigit)
OF_CHARACTER(tolower) OF_CHARACTER(toupper)

#define TO_FLOAT(type, name) type name##_l(const char *text, char **end, locale_t locale) { return name(text, end); }
TO_FLOAT(float, strtof) TO_FLOAT(double, strtod) TO_FLOAT(long double, strtold)

#define TO_INTEGER(type, name) type name##_l(const char *text, char **end, int base, locale_t locale) { return name(text, end, base); }
TO_INTEGER(long, strtol) TO_INTEGER(long long, strtoll)
TO_INTEGER(unsigned long, strtoul) TO_INTEGER(unsigned long long, strtoull)

int strcoll_l(const char *a, const char *b, locale_t locale) { return strcoll(a, b); }
int strcasecmp_l(const char *a, const char *b, locale_t locale) { return strcasecmp(a, b); }
int strncasecmp_l(const char *a, const char *b, size_t most, locale_t locale) { return strncasecmp(a, b, most); }
int wcscoll_l(const wchar_t *a, const wchar_t *b, locale_t locale) { return wcscoll(a, b); }
size_t strxfrm_l(char *to, const char *text, size_t size, locale_t locale) { return strxfrm(to, text, size); }
size_t wcsxfrm_l(wchar_t *to, const wchar_t *text, size_t size, locale_t locale) { return wcsxfrm(to, text, size); }
size_t strftime_l(char *to, size_t size, const char *format, const struct tm *time, locale_t locale) { return strftime(to, size, format, time); }
// clang-format on
