#include <ctype.h>
#include <strings.h>

#include "compare.h"

static int sign(int order) { return (order > 0) - (order < 0); }

#define SAME_ORDER(name, ...)                                                                      \
  CHECK(sign(MODEL(name)(__VA_ARGS__)) == sign(name(__VA_ARGS__)), "\"%s\", \"%s\"", a, b)

// Runs a call that writes to `to`, and compares the buffers and the results.
#define SAME_WRITE(name, ...)                                                                      \
  do {                                                                                             \
    char ours[64], to[64];                                                                         \
    strcpy(memset(to, '#', sizeof to), a);                                                         \
    void *result = MODEL(name)(to, __VA_ARGS__);                                                   \
    memcpy(ours, to, sizeof to);                                                                   \
    strcpy(memset(to, '#', sizeof to), a);                                                         \
    CHECK(result == name(to, __VA_ARGS__) && memcmp(ours, to, sizeof to) == 0, "\"%s\", \"%s\"",   \
          a, b);                                                                                   \
  } while (0)

static void compare_tokens(const char *text, const char *separators) {
  char ours[32], theirs[32], *our_rest = strcpy(ours, text), *their_rest = strcpy(theirs, text);
  int uses_strsep = (int)below(2);
  for (int first = 1;; first = 0) {
    char *our = uses_strsep ? MODEL(strsep)(&our_rest, separators)
                            : MODEL(strtok)(first ? ours : NULL, separators);
    char *their =
        uses_strsep ? strsep(&their_rest, separators) : strtok(first ? theirs : NULL, separators);
    CHECK(our == NULL ? their == NULL : their == theirs + (our - ours) && strcmp(our, their) == 0,
          "\"%s\" at \"%s\"", text, separators);
    if (our == NULL || their == NULL) {
      return;
    }
  }
}

void compare_strings(void) {
  for (int round = 0; round < 20000; round++) {
    const char *a = random_text("abAB,\xe9", 9), *b = random_text("abAB,\xe9", 3);
    size_t n = below(12);
    int c = "ab,\xe9"[below(5)];
    SAME(a, strlen, a);
    SAME(a, strnlen, a, n);
    SAME(a, strchr, a, c);
    SAME(a, strrchr, a, c);
    SAME(a, strchrnul, a, c);
    SAME(a, memchr, a, c, n);
    SAME(a, memrchr, a, c, n);
    SAME(a, memmem, a, n, b, strlen(b));
    SAME(a, strstr, a, b);
    SAME(a, strcasestr, a, b);
    SAME(a, strspn, a, b);
    SAME(a, strcspn, a, b);
    SAME(a, strpbrk, a, b);
    SAME_ORDER(strcmp, a, b);
    SAME_ORDER(strncmp, a, b, n);
    SAME_ORDER(strcasecmp, a, b);
    SAME_ORDER(strncasecmp, a, b, n);
    SAME_WRITE(strcpy, b);
    SAME_WRITE(stpcpy, b);
    SAME_WRITE(strncpy, b, n);
    SAME_WRITE(stpncpy, b, n);
    SAME_WRITE(strcat, b);
    SAME_WRITE(strncat, b, n);
    SAME_WRITE(memccpy, b, c, n);
    char *copy = MODEL(strndup)(a, n);
    CHECK(strlen(copy) == strnlen(a, n) && strncmp(copy, a, n) == 0, "\"%s\"", a);
    free(copy);
    compare_tokens(a, b);
  }
  for (int error = -1; error <= ERANGE; error++) {
    CHECK(strcmp(MODEL(strerror)(error), strerror(error)) == 0, "%d", error);
  }
}

void compare_ctype(void) {
  static const char *const names[] = {"isalnum", "isalpha", "isblank",  "iscntrl", "isdigit",
                                      "isgraph", "islower", "isprint",  "ispunct", "isspace",
                                      "isupper", "tolower", "isxdigit", "toupper"};
  int (*const host[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph,  islower,
                              isprint, ispunct, isspace, isupper, tolower, isxdigit, toupper};
  for (int c = -128; c < 256; c++) {
    CHECK((*MODEL(__ctype_b_loc)())[c] == (*__ctype_b_loc())[c], "%d", c);
    CHECK((*MODEL(__ctype_tolower_loc)())[c] == (*__ctype_tolower_loc())[c], "%d", c);
    CHECK((*MODEL(__ctype_toupper_loc)())[c] == (*__ctype_toupper_loc())[c], "%d", c);
    for (size_t i = 0; i < COUNT(names); i++) {
      CHECK(((int (*)(int))model_symbol(names[i]))(c) == host[i](c), "%s(%d)", names[i], c);
    }
  }
}

// Compares the bits of the value, where it ended, and errno.
#define SAME_NUMBER(name, ...)                                                                     \
  do {                                                                                             \
    char *end = NULL;                                                                              \
    errno = MODEL_ERRNO = 0;                                                                       \
    __auto_type ours = MODEL(name)(__VA_ARGS__);                                                   \
    char *our_end = end;                                                                           \
    __auto_type theirs = name(__VA_ARGS__);                                                        \
    CHECK(memcmp(&ours, &theirs, sizeof ours) == 0 && our_end == end && MODEL_ERRNO == errno,      \
          #name " of \"%.80s\": %a, not %a", text, (double)ours, (double)theirs);                  \
  } while (0)

void compare_strtol(void) {
  static const char *const pieces[] = {" ",
                                       "-",
                                       "+",
                                       "0",
                                       "0x",
                                       "0X",
                                       "1",
                                       "7",
                                       "8",
                                       "9",
                                       "f",
                                       "Z",
                                       "00000000000000000000",
                                       "922337203685477580",
                                       "1844674407370955161",
                                       "fffffffffffffff",
                                       "777777777777777777777"};
  static const int bases[] = {0, 0, 10, 10, 16, 8, 2, 7, 36, 1, 37};
  for (int round = 0; round < 60000; round++) {
    const char *text = random_pieces(pieces, COUNT(pieces), 4);
    int base = ANY_OF(bases);
    SAME_NUMBER(strtol, text, &end, base);
    SAME_NUMBER(strtoul, text, &end, base);
  }
}

void compare_strtod(void) {
  static const char *const pieces[] = {" ",
                                       "-",
                                       "+",
                                       "0",
                                       "0x",
                                       ".",
                                       ".",
                                       "1",
                                       "5",
                                       "9",
                                       "e",
                                       "E-",
                                       "p",
                                       "a",
                                       "inf",
                                       "inity",
                                       "nan",
                                       "()",
                                       "(",
                                       "308",
                                       "324",
                                       "00000000",
                                       "9007199254740993",
                                       "17976931348623158",
                                       "4940656458412"};
  for (int round = 0; round < 30000; round++) {
    char *text = random_pieces(pieces, COUNT(pieces), 6);
    double value = random_double();
    if (round % 3 == 1) {
      sprintf(text, below(4) ? "%.*g" : "%.*a", (int)below(20), value);
    } else if (round % 30 == 2) { // halfway between two doubles, or just above
      long double half = ((long double)value + __builtin_nextafter(value, 0)) / 2;
      sprintf(text, "%.900Le", half);
      text[890] = below(2) ? '1' : '0';
    }
    SAME_NUMBER(strtod, text, &end);
    SAME_NUMBER(strtof, text, &end);
    sprintf(text, "%de-%d", (int)(below(1000000000) >> below(30)), (int)below(15));
    SAME_NUMBER(strtod, text, &end);
  }
}
