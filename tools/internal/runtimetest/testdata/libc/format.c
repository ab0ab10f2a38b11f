#include "compare.h"

#pragma clang diagnostic ignored "-Wformat-nonliteral"

// Compares the bytes written, and the count where the bytes are dropped too.
#define SAME_PRINT(...)                                                                            \
  do {                                                                                             \
    char ours[512], theirs[512];                                                                   \
    size_t size = below(4) ? sizeof ours - 1 : below(8);                                           \
    strcpy(memset(ours, 0, sizeof ours), "########");                                              \
    memcpy(theirs, ours, sizeof ours);                                                             \
    int count = snprintf(theirs, size, format, __VA_ARGS__);                                       \
    CHECK(MODEL(snprintf)(ours, size, format, __VA_ARGS__) == count &&                             \
              memcmp(ours, theirs, sizeof ours) == 0,                                              \
          "%s gives \"%s\", not \"%s\"", format, ours, theirs);                                    \
    CHECK(MODEL(printf)(format, __VA_ARGS__) == count, "%s for \"%s\"", format, theirs);           \
  } while (0)

static const char *random_format(const char *flags, const char *size, const char *conversions) {
  static char format[64];
  static const char *const widths[] = {"", "", "1", "7", "25"};
  static const char *const precisions[] = {"", "", ".", ".0", ".1", ".3", ".15", ".17", ".30"};
  sprintf(format, "<%%%s%s%s%s%c%%%%>", random_text(flags, 3), ANY_OF(widths), ANY_OF(precisions),
          size, conversions[below(strlen(conversions))]);
  return format;
}

void compare_printf(void) {
  static const char *const narrow[] = {"", "h", "hh"}, *const wide[] = {"l", "ll", "z", "j"};
  for (int round = 0; round < 15000; round++) {
    uint64_t number = random_bits() >> below(64);
    number = below(8) == 0 ? 0 : below(2) ? number : -number;
    const char *format = random_format("-+ 0#", ANY_OF(narrow), "diuoxX");
    SAME_PRINT((int)number);
    format = random_format("-+ 0#", ANY_OF(wide), "diuoxX");
    SAME_PRINT(number);
    double value = random_double();
    format = random_format("-+ 0#", "", "fFeEgGaA");
    if (strchr(format, '#') == NULL || strpbrk(format, "gG") == NULL) { // glibc misprints %#g
      SAME_PRINT(value);
    }
    const char *text = below(16) ? random_text("abc", 9) : NULL;
    format = random_format("-", "", "s");
    SAME_PRINT(text);
    int width = (int)below(20) - 10, precision = (int)below(8) - 2;
    format = "%*.*d|%-3c|%p|%12p|%#g";
    SAME_PRINT(width, precision, (int)number, 'x', (void *)number, (void *)number, 1.5);
    format = "%3$s|%2$*1$.*4$g|%5$Lg|%6$d|%1$x%%";
    SAME_PRINT(width, 2.5, "text", precision, 1.25L, 7);
    format = "%*.*ls|%3lc";
    SAME_PRINT(width, precision, round % 8 ? L"wide" : L"", L'w');
    long double third = value / 3.0L;
    format = random_format("-+ 0", "L", "fFeEgGaA");
    SAME_PRINT(third);
  }
}

#define SAME_SCAN(name, source, our_source)                                                        \
  _Alignas(8) char ours[3][128] = {0}, theirs[3][128] = {0};                                       \
  int our_count = MODEL(name)(our_source, format, ours[0], ours[1], ours[2]);                      \
  int their_count = name(source, format, theirs[0], theirs[1], theirs[2]);                         \
  CHECK(our_count == their_count && memcmp(ours, theirs, sizeof ours) == 0,                        \
        "\"%s\" on \"%s\": %d, not %d", format, text, our_count, their_count)

void compare_scanf(void) {
  static const char *const directives[] = {
      "%d",  "%i", "%u", "%x", "%o", "%ld",    "%hhd",   "%3d",     "%lf", "%f", "%s",
      "%2s", "%c", "%n", " ",  ",",  "%[a-f]", "%[^, ]", "%[]0-3]", "%%",  "a", "%Lf", "%5ls"};
  static const char *const pieces[] = {" ",    " ",    ",",    "-",          "0",  "12",
                                       "7",    "a",    "%",    "]",          "\n", "1.5",
                                       "2e3 ", "0x1f", "inf ", "99999999999"};
  for (int round = 0; round < 40000; round++) {
    const char *text = random_pieces(pieces, COUNT(pieces), 5);
    const char *format = random_pieces(directives, COUNT(directives), 3);
    format = round % 16 == 1 ? "%3$d %1$s%*c%2$f" : format;
    SAME_SCAN(sscanf, text, text);
    if (*text != '\0' && round % 8 == 0) {
      FILE *our_file = MODEL(fmemopen)((void *)text, strlen(text), "r");
      FILE *their_file = fmemopen((void *)text, strlen(text), "r");
      SAME_SCAN(fscanf, their_file, our_file);
      CHECK(MODEL(fgetc)(our_file) == fgetc(their_file), "after \"%s\" on \"%s\"", format, text);
      MODEL(fclose)(our_file);
      fclose(their_file);
    }
  }
}
