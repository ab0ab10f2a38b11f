// The scanf family.
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "format.h"

// Reads `file` or else `text`, one byte ahead.
typedef struct {
  FILE *file;
  const char *text;
  uint64_t consumed;
  uint64_t field_end; // the value of `consumed` at which the field is full
  int has_next, at_end;
  uint8_t next;
  char *token; // the bytes of the number being read
  uint64_t token_length;
} scanner;

enum { LONGEST_NUMBER = 1024 };

enum outcome { MATCHED, MISMATCHED, EXHAUSTED };

// Whether there is another byte for this field, and if so loads it.
static int more(scanner *in) {
  if (in->consumed >= in->field_end) {
    return 0;
  }
  if (!in->has_next && !in->at_end) {
    if (in->file != NULL ? fread(&in->next, 1, 1, in->file) == 1
                         : forked((in->next = (uint8_t)in->text[in->consumed]) != 0)) {
      in->has_next = 1;
    } else {
      in->at_end = 1;
    }
  }
  return in->has_next;
}

static uint8_t take(scanner *in) {
  in->has_next = 0;
  in->consumed++;
  return in->next;
}

static void skip_space(scanner *in) {
  while (more(in) && is_space(in->next)) {
    take(in);
  }
}

static int keep(scanner *in) {
  if (in->token_length == LONGEST_NUMBER) {
    hunt_unmodelled("scanf of a number longer than 1024 bytes");
  }
  in->token[in->token_length++] = (char)take(in);
  return 1;
}

static int keep_letter(scanner *in, char lower) {
  return more(in) && to_lower(in->next) == (uint8_t)lower && keep(in);
}

static int keep_word(scanner *in, const char *word) {
  while (*word != '\0' && keep_letter(in, *word)) {
    word++;
  }
  if (*word != '\0' && more(in)) {
    take(in); // glibc does not put back the byte that differs
  }
  return *word == '\0';
}

static void keep_sign(scanner *in) {
  if (more(in) && is_sign(in->next)) {
    keep(in);
  }
}

static int keep_digits(scanner *in, int base) {
  int any = 0;
  while (more(in) &&
         (base == 16 ? is_hex_digit(in->next) : between(in->next, '0', '0' + (uint64_t)base - 1))) {
    any = keep(in);
  }
  return any;
}

typedef struct {
  char letter;
  int size; // of the number stored; 16 for the modifier L
  int allocates;
  uint64_t width;
  const char *set, *set_end;
  void *target; // NULL if the value is not stored
} conversion;

static enum outcome scan_integer(scanner *in, const conversion *spec) {
  char c = spec->letter;
  int base = c == 'i' ? 0 : c == 'o' ? 8 : c == 'd' || c == 'u' ? 10 : 16, any = 0;
  keep_sign(in);
  if ((base == 0 || base == 16) && keep_letter(in, '0')) {
    any = 1;
    base = keep_letter(in, 'x') || base == 16 ? 16 : 8;
  }
  base = base == 0 ? 10 : base;
  if (!(keep_digits(in, base) | any)) {
    return MISMATCHED;
  }
  in->token[in->token_length] = '\0';
  uint64_t value = c == 'd' || c == 'i' ? (uint64_t)strtol(in->token, NULL, base)
                                        : strtoul(in->token, NULL, base);
  if (spec->target != NULL) {
    memcpy(spec->target, &value, c == 'p' || spec->size > 8 ? 8 : (size_t)spec->size);
  }
  return MATCHED;
}

static int keep_float(scanner *in) {
  keep_sign(in);
  if (keep_letter(in, 'n')) {
    return keep_word(in, "an");
  }
  if (keep_letter(in, 'i')) {
    return keep_word(in, "nf") && (!keep_letter(in, 'i') || keep_word(in, "nity"));
  }
  int any = keep_letter(in, '0'), base = any && keep_letter(in, 'x') ? 16 : 10;
  any = keep_digits(in, base) || (any && base == 10);
  if (keep_letter(in, '.')) {
    any |= keep_digits(in, base);
  }
  if (any && keep_letter(in, base == 16 ? 'p' : 'e')) {
    keep_sign(in);
    keep_digits(in, 10);
  }
  return any;
}

static enum outcome scan_float(scanner *in, const conversion *spec) {
  if (!keep_float(in)) {
    return MISMATCHED;
  }
  in->token[in->token_length] = '\0';
  if (spec->target == NULL) {
    return MATCHED;
  }
  if (spec->size == 16) {
    *(long double *)spec->target = strtold(in->token, NULL);
  } else if (spec->size == 8) {
    *(double *)spec->target = strtod(in->token, NULL);
  } else {
    *(float *)spec->target = strtof(in->token, NULL);
  }
  return MATCHED;
}

static uint64_t is_wanted(const conversion *spec, uint64_t c) {
  if (spec->letter != '[') {
    return spec->letter == 'c' ? 1 : is_space(c) ^ 1;
  }
  uint64_t negated = *spec->set == '^', found = 0;
  for (const char *at = spec->set + negated; at < spec->set_end; at++) {
    uint8_t low = (uint8_t)*at, high = low;
    if (at + 2 < spec->set_end && at[1] == '-' && (uint8_t)at[2] >= low) {
      at += 2;
      high = (uint8_t)*at;
    }
    found |= between(c, low, high);
  }
  return found ^ negated;
}

static void store_character(const conversion *spec, char *to, uint64_t index, uint8_t c) {
  if (spec->size != 8) {
    to[index] = (char)c;
    return;
  }
  if (c > 127) {
    hunt_unmodelled("scanf of a wide string beyond ASCII");
  }
  ((wchar_t *)to)[index] = c;
}

static enum outcome scan_text(scanner *in, const conversion *spec) {
  char *to = spec->allocates ? NULL : spec->target;
  uint64_t length = 0;
  for (; more(in) && is_wanted(spec, in->next); length++) {
    if (spec->allocates && spec->target != NULL) {
      if ((to = realloc(to, (length + 2) * (spec->size == 8 ? sizeof(wchar_t) : 1))) == NULL) {
        hunt_unmodelled("a failed allocation in scanf");
      }
      *(char **)spec->target = to;
    }
    uint8_t c = take(in);
    if (to != NULL) {
      store_character(spec, to, length, c);
    }
  }
  if (length > 0 && to != NULL && spec->letter != 'c') {
    store_character(spec, to, length, 0);
  }
  return length > 0 ? MATCHED : MISMATCHED;
}

static void *target_of(va_list arguments, uint64_t number) {
  if (number == 0) {
    return va_arg(arguments, void *);
  }
  va_list sought;
  hunt_seek_argument(sought, arguments, "", number); // every argument is a pointer
  return va_arg(sought, void *);
}

static const char *read_conversion(const char *at, conversion *spec) {
  for (; is_digit((uint8_t)*at); at++) {
    spec->width = spec->width * 10 + ((uint8_t)*at & 15u);
  }
  for (; *at != '\0' && strchr("hlLqjztm", *at) != NULL; at++) {
    spec->allocates |= *at == 'm';
    spec->size = *at == 'm' ? spec->size : *at == 'h' ? spec->size / 2 : *at == 'L' ? 16 : 8;
  }
  spec->letter = *at;
  if (*at == '[') {
    spec->set = ++at;
    at += *at == '^';
    at = spec->set_end = strchrnul(at + (*at == ']'), ']');
  }
  if (spec->width == 0) {
    spec->width = spec->letter == 'c' ? 1 : UINT32_MAX;
  }
  return *at == '\0' ? NULL : at + 1;
}

static enum outcome convert(scanner *in, const conversion *spec) {
  if (spec->letter == 'n') {
    if (spec->target != NULL) {
      memcpy(spec->target, &in->consumed, spec->size > 8 ? 8 : (size_t)spec->size);
    }
    return MATCHED;
  }
  if (spec->letter != 'c' && spec->letter != '[') {
    skip_space(in);
  }
  if (!more(in)) {
    return EXHAUSTED;
  }
  in->field_end = in->consumed + spec->width;
  in->token_length = 0;
  if (strchr("diuoxXp", spec->letter) != NULL) {
    return scan_integer(in, spec);
  }
  if (strchr("fFeEgGaA", spec->letter) != NULL) {
    return scan_float(in, spec);
  }
  if (strchr("sc[", spec->letter) == NULL) {
    hunt_unmodelled("scanf with an unknown conversion");
  }
  return scan_text(in, spec);
}

static enum outcome match_byte(scanner *in, char expected) {
  if (!more(in)) {
    return EXHAUSTED;
  }
  if (forked(in->next != (uint8_t)expected)) {
    return MISMATCHED;
  }
  take(in);
  return MATCHED;
}

static int scan(scanner in, const char *format, va_list arguments) {
  char token[LONGEST_NUMBER + 1];
  in.token = token;
  int stored = 0;
  enum outcome outcome = MATCHED;
  while (outcome == MATCHED && *format != '\0') {
    in.field_end = UINT64_MAX;
    char c = *format++;
    if (is_space((uint8_t)c)) {
      skip_space(&in);
    } else if (c != '%') {
      outcome = match_byte(&in, c);
    } else if (*format == '%') {
      skip_space(&in);
      outcome = match_byte(&in, *format++);
    } else {
      uint64_t number = hunt_argument_number(&format);
      int stores = *format != '*';
      conversion spec = {.size = 4};
      if ((format = read_conversion(format + !stores, &spec)) == NULL) {
        break;
      }
      spec.target = stores ? target_of(arguments, number) : NULL;
      outcome = convert(&in, &spec);
      stored += outcome == MATCHED && stores && spec.letter != 'n';
    }
  }
  if (in.has_next && in.file != NULL) {
    ungetc(in.next, in.file);
  }
  return outcome == EXHAUSTED && stored == 0 ? EOF : stored;
}

// glibc's headers choose between two names for each function.
#define SCANF_FAMILY(prefix)                                                                       \
  int prefix##vfscanf(FILE *file, const char *format, va_list arguments) {                         \
    return scan((scanner){.file = file}, format, arguments);                                       \
  }                                                                                                \
  int prefix##vsscanf(const char *text, const char *format, va_list arguments) {                   \
    return scan((scanner){.text = text}, format, arguments);                                       \
  }                                                                                                \
  int prefix##vscanf(const char *format, va_list arguments) {                                      \
    return vfscanf(stdin, format, arguments);                                                      \
  }                                                                                                \
  int prefix##fscanf(FILE *file, const char *format, ...) {                                        \
    FORWARD(format, vfscanf, file, format);                                                        \
  }                                                                                                \
  int prefix##sscanf(const char *text, const char *format, ...) {                                  \
    FORWARD(format, vsscanf, text, format);                                                        \
  }                                                                                                \
  int prefix##scanf(const char *format, ...) { FORWARD(format, vfscanf, stdin, format); }

SCANF_FAMILY()
SCANF_FAMILY(__isoc99_)
