// Conversions between bytes and wide characters, with glibc's limits: the C locale has no byte
// above 127, and UTF-8 has sequences of up to six bytes. musl differs in both.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>

#include "wide.h"

static const size_t ILLEGAL = (size_t)-1, INCOMPLETE = (size_t)-2;

static size_t illegal(void) {
  errno = EILSEQ;
  return ILLEGAL;
}

static uint64_t is_surrogate(uint32_t c) { return between(c, 0xd800, 0xdfff); }

static int encoded_size(uint32_t c) {
  int size = 2;
  while (size < 6 && forked(c >> (5 * size + 1) != 0)) {
    size++;
  }
  return size;
}

// Within a sequence, a state counts all its bytes above those that are still to come.
enum { ALL_BYTES = 8, TO_COME = 7 };

static int start_sequence(mbstate_t *state, uint8_t first) {
  if (!hunt_is_unicode(NULL) || !between(first, 0xc2, 0xfd)) {
    return 0;
  }
  int size = 2;
  while (forked(first & 0x80 >> size)) {
    size++;
  }
  state->__count = size * ALL_BYTES + size - 1;
  state->__value.__wch = first & 0x7f >> size;
  return 1;
}

size_t mbrtowc(wchar_t *wide, const char *text, size_t size, mbstate_t *state) {
  static mbstate_t own;
  state = state != NULL ? state : &own;
  if (text == NULL) {
    return mbrtowc(NULL, "", 1, state);
  }
  for (size_t used = 1; used <= size; used++) {
    uint8_t byte = (uint8_t)text[used - 1];
    uint32_t c = byte;
    if (state->__count != 0) {
      int all = state->__count / ALL_BYTES;
      c = state->__value.__wch = state->__value.__wch << 6 | (byte & 0x3f);
      if ((byte & 0xc0) != 0x80) {
        return illegal();
      }
      if (--state->__count & TO_COME) {
        continue;
      }
      state->__count = 0;
      if (is_surrogate(c) || encoded_size(c) != all) {
        return illegal();
      }
    } else if (forked(byte > 127)) {
      if (!start_sequence(state, byte)) {
        return illegal();
      }
      continue;
    }
    if (wide != NULL) {
      *wide = (wchar_t)c;
    }
    return forked(c != 0) ? used : 0;
  }
  return INCOMPLETE;
}

size_t wcrtomb(char *text, wchar_t wide, mbstate_t *state) {
  uint32_t c = (uint32_t)wide;
  (void)state;
  if (text == NULL) {
    return 1;
  }
  if (forked(c <= 127)) {
    *text = (char)c;
    return 1;
  }
  if (!hunt_is_unicode(NULL) || (wide < 0) | is_surrogate(c)) {
    return illegal();
  }
  int size = encoded_size(c);
  for (int i = size - 1; i > 0; i--, c >>= 6) {
    text[i] = (char)(0x80 | (c & 0x3f));
  }
  text[0] = (char)(0xff00 >> size | c);
  return (size_t)size;
}

size_t mbsnrtowcs(wchar_t *to, const char **text, size_t size, size_t room, mbstate_t *state) {
  static mbstate_t own;
  mbstate_t counting = *(state = state != NULL ? state : &own);
  const char *unused = *text;
  if (to == NULL) {
    text = &unused, state = &counting, room = SIZE_MAX;
  }
  size_t count = 0;
  for (; count < room && size > 0; count++) {
    size_t used = mbrtowc(to != NULL ? to + count : NULL, *text, least(size, MB_LEN_MAX), state);
    if (used == ILLEGAL) {
      return ILLEGAL;
    }
    if (used == 0 || used == INCOMPLETE) {
      *text = used == 0 ? NULL : *text + size;
      break;
    }
    *text += used;
    size -= used;
  }
  return count;
}

size_t wcsnrtombs(char *to, const wchar_t **text, size_t count, size_t room, mbstate_t *state) {
  const wchar_t *unused = *text;
  if (to == NULL) {
    text = &unused, room = SIZE_MAX;
  }
  size_t length = 0;
  for (; count > 0 && length < room; count--, ++*text) {
    char bytes[MB_LEN_MAX];
    size_t size = wcrtomb(bytes, **text, state);
    if (size == ILLEGAL) {
      return ILLEGAL;
    }
    if (size > room - length) {
      break;
    }
    if (to != NULL) {
      memcpy(to + length, bytes, size);
    }
    if (forked(**text == 0)) {
      *text = NULL;
      break;
    }
    length += size;
  }
  return length;
}

// Between the halves of a surrogate pair, a state has a negative count and holds one half.
enum { HALFWAY = -1 };

size_t mbrtoc16(char16_t *unit, const char *text, size_t size, mbstate_t *state) {
  static mbstate_t own;
  state = state != NULL ? state : &own;
  wchar_t c = (wchar_t)state->__value.__wch;
  size_t used = (size_t)-3;
  if (state->__count == HALFWAY) {
    state->__count = 0;
  } else if ((used = mbrtowc(&c, text, size, state)) >= INCOMPLETE) {
    return used;
  } else if (c > 0xffff) {
    *state = (mbstate_t){HALFWAY, {0xdc00 | (c & 0x3ff)}};
    c = 0xd7c0 + (c >> 10);
  }
  if (unit != NULL && text != NULL) {
    *unit = (char16_t)c;
  }
  return used;
}

size_t c16rtomb(char *text, char16_t unit, mbstate_t *state) {
  static mbstate_t own;
  state = state != NULL ? state : &own;
  if (state->__count == HALFWAY) {
    state->__count = 0;
    wchar_t c = (wchar_t)((state->__value.__wch - 0xd7c0) << 10 | (unit & 0x3ff));
    return between(unit, 0xdc00, 0xdfff) ? wcrtomb(text, c, state) : illegal();
  }
  if (text != NULL && between(unit, 0xd800, 0xdbff)) {
    *state = (mbstate_t){HALFWAY, {unit}};
    return 0;
  }
  return wcrtomb(text, unit, state);
}

int mbtowc(wchar_t *wide, const char *text, size_t size) {
  size_t used = text == NULL ? 0 : mbrtowc(wide, text, size, &(mbstate_t){0});
  return used == INCOMPLETE ? -1 : (int)used;
}

// clang-format off
size_t mbsrtowcs(wchar_t *to, const char **text, size_t room, mbstate_t *state) { return mbsnrtowcs(to, text, SIZE_MAX, room, state); }
size_t wcsrtombs(char *to, const wchar_t **text, size_t room, mbstate_t *state) { return wcsnrtombs(to, text, SIZE_MAX, room, state); }
size_t mbstowcs(wchar_t *to, const char *text, size_t room) { return mbsrtowcs(to, &text, room, &(mbstate_t){0}); }
size_t wcstombs(char *to, const wchar_t *text, size_t room) { return wcsrtombs(to, &text, room, NULL); }
size_t mbrlen(const char *text, size_t size, mbstate_t *state) { return mbrtowc(NULL, text, size, state); }
size_t __mbrlen(const char *text, size_t size, mbstate_t *state) { return mbrlen(text, size, state); }
size_t mbrtoc32(char32_t *c, const char *text, size_t size, mbstate_t *state) { return mbrtowc((wchar_t *)c, text, size, state); }
size_t c32rtomb(char *text, char32_t c, mbstate_t *state) { return wcrtomb(text, (wchar_t)c, state); }
int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }
int wctomb(char *text, wchar_t wide) { return text == NULL ? 0 : (int)wcrtomb(text, wide, NULL); }
int mbsinit(const mbstate_t *state) { return state == NULL || state->__count == 0; }
wint_t btowc(int c) { return (wint_t)pick((unsigned)c <= 127, (unsigned)c, WEOF); }
int wctob(wint_t c) { return (int)pick(c <= 127, c, (uint64_t)EOF); }
// clang-format on
