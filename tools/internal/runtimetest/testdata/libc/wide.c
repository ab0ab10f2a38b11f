#include <locale.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#include "compare.h"

static const char *const encoded[] = {"a", "Z", " ", "7", "\xc3\xa9", "\xe2\x82\xac", "\xf0\x9f\x98\x80",
                                      "\xc0\x80", "\xed\xa0\x80", "\xe0\x80\xaf", "\xff", "\x80", "\xe2\x82z"};

// Takes valid text to UTF-16 and back.
static void compare_utf16(const char *text) {
  mbstate_t states[4] = {0};
  for (size_t used = 1; used != 0; text += used == (size_t)-3 ? 0 : used) {
    char16_t ours, theirs;
    char our_bytes[8] = {0}, bytes[8] = {0};
    used = mbrtoc16(&theirs, text, 6, &states[0]);
    CHECK(MODEL(mbrtoc16)(&ours, text, 6, &states[1]) == used && ours == theirs, "on \"%s\"", text);
    CHECK(MODEL(c16rtomb)(our_bytes, theirs, &states[2]) == c16rtomb(bytes, theirs, &states[3]) && strcmp(our_bytes, bytes) == 0, "of %x", theirs);
  }
}

static void compare_conversions(void) {
  const char *text = random_pieces(encoded, below(2) ? 7 : COUNT(encoded), 5);
  wchar_t ours[32] = {0}, theirs[32] = {0};
  size_t room = below(8), size = 1 + below(6);
  SAME(text, mbstowcs, NULL, text, 0);
  SAME(text, mblen, text, 6);
  size_t count = mbstowcs(theirs, text, room);
  CHECK(MODEL(mbstowcs)(ours, text, room) == count, "on \"%s\"", text);
  if (count == (size_t)-1) {
    return;
  }
  CHECK(memcmp(ours, theirs, sizeof ours) == 0, "on \"%s\"", text);
  if (mbstowcs(NULL, text, 0) != (size_t)-1) {
    compare_utf16(text);
    mbstate_t our_state = {0}, state = {0};
    for (const char *at = text; *at != '\0';) {
      size_t used = mbrtowc(theirs + 31, at, size, &state);
      CHECK(MODEL(mbrtowc)(ours + 31, at, size, &our_state) == used && ours[31] == theirs[31], "on \"%s\"", text);
      at += used == (size_t)-2 ? size : used;
    }
  }
  theirs[below(8)] = (wchar_t)(random_bits() >> (32 + below(32)));
  char our_bytes[64] = {0}, bytes[64] = {0};
  room = below(4) ? 48 + room : room;
  count = wcstombs(bytes, theirs, room);
  if (wcstombs(NULL, theirs, 0) != (size_t)-1 || room >= 48) { // glibc looks past a full buffer
    CHECK(MODEL(wcstombs)(our_bytes, theirs, room) == count && (count == (size_t)-1 || strcmp(bytes, our_bytes) == 0), "on \"%s\"", text);
  }
}

void compare_multibyte(void) {
  for (const char *const *name = (const char *[]){"C", "C.UTF-8", NULL}; *name != NULL; name++) {
    CHECK(strcmp(setlocale(LC_ALL, *name), MODEL(setlocale)(LC_ALL, *name)) == 0, "%s", *name);
    CHECK(MODEL(__ctype_get_mb_cur_max)() == MB_CUR_MAX, "%s", *name);
    for (int round = 0; round < 20000; round++) {
      compare_conversions();
    }
  }
}

static wchar_t *widened(wchar_t *to, const char *text) { return mbstowcs(to, text, 128), to; }

static int sign(int n) { return (n > 0) - (n < 0); }

#define SAME_NUMBER(name, ...)                                                                     \
  do {                                                                                             \
    wchar_t *our_end, *end;                                                                        \
    CHECK(MODEL(name)(a, &our_end, ##__VA_ARGS__) == name(a, &end, ##__VA_ARGS__) && our_end == end, "on \"%ls\"", a); \
  } while (0)

#define SAME_WIDE_PRINT(format, ...)                                                               \
  do {                                                                                             \
    wchar_t ours[128], theirs[128];                                                                \
    size_t size = below(4) ? COUNT(ours) : below(8);                                               \
    int count = swprintf(theirs, size, format, __VA_ARGS__);                                       \
    CHECK(MODEL(swprintf)(ours, size, format, __VA_ARGS__) == count && (count < 0 || wcscmp(ours, theirs) == 0), \
          "\"%ls\", not \"%ls\"", ours, theirs);                                                   \
  } while (0)

void compare_wide(void) {
  static const char *const numeric[] = {" ", "-", "0x", "12", "7", ".", "e3", "f", "inf", ",", "99999999999"};
  static const char *const classes[] = {"alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower",
                                        "print", "punct", "space", "upper", "xdigit", "none"};
  for (int round = 0; round < 10000; round++) {
    wchar_t a[128], b[128];
    const char *text = random_text("abAB", 6), *class = ANY_OF(classes);
    widened(a, text), widened(b, random_text("abAB", 3));
    SAME(text, wcslen, a);
    SAME(text, wcsstr, a, b);
    SAME(text, wcsrchr, a, 'b');
    SAME(text, wcscspn, a, b);
    CHECK(sign(MODEL(wcscmp)(a, b)) == sign(wcscmp(a, b)), "on \"%s\"", text);
    CHECK(sign(MODEL(wcsncasecmp)(a, b, 2)) == sign(wcsncasecmp(a, b, 2)), "on \"%s\"", text);

    wint_t c = below(16) ? (wint_t)below(400) : WEOF;
    CHECK(!MODEL(iswctype)(c, MODEL(wctype)(class)) == !iswctype(c, wctype(class)), "%s of %u", class, c);
    SAME(text, towupper, c);
    SAME(text, towlower, c);
    SAME(text, wctob, c);
    SAME(text, wcwidth, (wchar_t)c);

    int width = (int)below(20) - 10, precision = (int)below(8) - 2;
    SAME_WIDE_PRINT(L"\u20ac%*.*ls|%-7.2s|%3lc%c%%", width, precision, a, text, L'\u00e9', 'x');
    SAME_WIDE_PRINT(L"%+*.*d|%#lx|%hhu|%.3e|%Lg", width, precision, (int)c, (long)c, (int)c, c / 7.0, c / 3.0L);

    widened(a, random_pieces(numeric, COUNT(numeric), 4));
    SAME_NUMBER(wcstol, 0);
    SAME_NUMBER(wcstoull, 16);
    SAME_NUMBER(wcstod);
    int ours = 0, theirs = 0;
    wchar_t our_word[128] = {0}, word[128] = {0};
    CHECK(MODEL(swscanf)(a, L"%3d %ls", &ours, our_word) == swscanf(a, L"%3d %ls", &theirs, word) && ours == theirs && wcscmp(our_word, word) == 0,
          "on \"%ls\"", a);
  }
}
