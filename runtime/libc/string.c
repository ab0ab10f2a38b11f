// string.h and strings.h. The engines supply memcpy, memmove, memset and memcmp.
//
// A loop forks at most once for each byte, and never reads past a terminator.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "model.h"

typedef const uint8_t *bytes;

void *__asan_region_is_poisoned(const void *start, size_t size);

// Where a symbolic byte is in a short, fixed alphabet, or SIZE_MAX if the block is no such thing.
// C++'s streams look up each digit so.
static size_t place_in_alphabet(bytes block, uint8_t c, size_t size) {
  enum { LONGEST_ALPHABET = 64 };
  if (!symbolic(c) || symbolic(size) || size > LONGEST_ALPHABET || __asan_region_is_poisoned(block, size) != NULL) {
    return SIZE_MAX;
  }
  size_t place = size;
  for (size_t i = size; i-- > 0; place = pick(block[i] == c, i, place)) {
    if (symbolic(block[i])) {
      return SIZE_MAX;
    }
  }
  return place;
}

void *memchr(const void *block, int c, size_t size) {
  size_t place = place_in_alphabet(block, (uint8_t)c, size);
  if (place != SIZE_MAX) {
    return forked(place < size) ? (char *)block + place : NULL;
  }
  for (size_t i = 0; i < size; i++) {
    if (((bytes)block)[i] == (uint8_t)c) {
      return (char *)block + i;
    }
  }
  return NULL;
}

void *rawmemchr(const void *block, int c) { return memchr(block, c, SIZE_MAX); }

void *memrchr(const void *block, int c, size_t size) {
  while (size-- > 0) {
    if (((bytes)block)[size] == (uint8_t)c) {
      return (char *)block + size;
    }
  }
  return NULL;
}

void *memmem(const void *block, size_t size, const void *needle, size_t length) {
  for (size_t i = 0; length <= size && i <= size - length; i++) {
    if (memcmp((bytes)block + i, needle, length) == 0) {
      return (char *)block + i;
    }
  }
  return NULL;
}

void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

void *memccpy(void *to, const void *from, int c, size_t size) {
  bytes found = memchr(from, c, size);
  void *end = mempcpy(to, from, found != NULL ? (size_t)(found - (bytes)from) + 1 : size);
  return found != NULL ? end : NULL;
}

void bzero(void *block, size_t size) { memset(block, 0, size); }
void explicit_bzero(void *block, size_t size) { memset(block, 0, size); }
void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length] != '\0') {
    length++;
  }
  return length;
}

size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length] != '\0') {
    length++;
  }
  return length;
}

int strncmp(const char *left, const char *right, size_t limit) {
  bytes a = (bytes)left, b = (bytes)right;
  for (size_t i = 0; i < limit; i++) {
    if ((a[i] != b[i]) | (a[i] == 0)) {
      return (int)((unsigned)a[i] - b[i]);
    }
  }
  return 0;
}

int strncasecmp(const char *left, const char *right, size_t limit) {
  for (size_t i = 0; i < limit; i++) {
    uint64_t a = to_lower((uint8_t)left[i]), b = to_lower((uint8_t)right[i]);
    if ((a != b) | (a == 0)) {
      return (int)(a - b);
    }
  }
  return 0;
}

int strcmp(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }
int strcasecmp(const char *left, const char *right) { return strncasecmp(left, right, SIZE_MAX); }
int strcoll(const char *left, const char *right) { return strcmp(left, right); }

size_t strxfrm(char *to, const char *from, size_t size) {
  size_t length = strlen(from);
  if (size > 0) {
    memcpy(to, from, least(length + 1, size));
  }
  return length;
}

// memcpy reports most overlaps, but neither a copy onto itself nor one within the same string.
static void check_outside(const char *from, const char *to, size_t size) {
  if ((uintptr_t)from - (uintptr_t)to < size) {
    hunt_fail("ptr", "memory error: a string is copied onto itself");
  }
}

char *stpcpy(char *to, const char *from) {
  size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}

char *stpncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  memcpy(to, from, length);
  memset(to + length, 0, size - length);
  return to + length;
}

char *strcpy(char *to, const char *from) {
  check_outside(from, to, 1);
  stpcpy(to, from);
  return to;
}

char *strncpy(char *to, const char *from, size_t size) {
  check_outside(from, to, size > 0);
  stpncpy(to, from, size);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  size_t length = strlen(to), added = strnlen(from, limit);
  check_outside(from, to, added > 0 ? length : 0);
  *(char *)mempcpy(to + length, from, added) = '\0';
  return to;
}

char *strcat(char *to, const char *from) { return strncat(to, from, SIZE_MAX); }

char *strndup(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  char *copy = malloc(length + 1);
  if (copy != NULL) {
    *(char *)mempcpy(copy, text, length) = '\0';
  }
  return copy;
}

char *strdup(const char *text) { return strndup(text, SIZE_MAX); }

char *strchrnul(const char *text, int c) {
  while ((*text != (char)c) & (*text != '\0')) {
    text++;
  }
  return (char *)text;
}

char *strchr(const char *text, int c) {
  char *stop = strchrnul(text, c);
  return forked(*stop == (char)c) ? stop : NULL;
}

char *strrchr(const char *text, int c) { return memrchr(text, c, strlen(text) + 1); }
char *index(const char *text, int c) { return strchr(text, c); }
char *rindex(const char *text, int c) { return strrchr(text, c); }

static uint64_t is_member(char c, const char *set, size_t size) {
  uint64_t found = 0;
  for (size_t i = 0; i < size; i++) {
    found |= c == set[i];
  }
  return found;
}

size_t strspn(const char *text, const char *set) {
  size_t size = strlen(set), length = 0;
  while (is_member(text[length], set, size)) {
    length++;
  }
  return length;
}

size_t strcspn(const char *text, const char *set) {
  size_t size = strlen(set) + 1, length = 0;
  while (!is_member(text[length], set, size)) {
    length++;
  }
  return length;
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return forked(*text == '\0') ? NULL : (char *)text;
}

// Reads only as far as each candidate ends, and forks once on it.
static char *search(const char *text, const char *needle, int ignores_case) {
  size_t length = strlen(needle);
  if (strnlen(text, length) < length) {
    return NULL;
  }
  for (;; text++) {
    uint64_t same = 1;
    for (size_t i = 0; i < length && !known_false(same); i++) {
      uint64_t a = (uint8_t)text[i], b = (uint8_t)needle[i];
      same &= ignores_case ? to_lower(a) == to_lower(b) : a == b;
    }
    if (same) {
      return (char *)text;
    }
    if (text[length] == '\0') {
      return NULL;
    }
  }
}

char *strstr(const char *text, const char *needle) { return search(text, needle, 0); }
char *strcasestr(const char *text, const char *needle) { return search(text, needle, 1); }

char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (token != NULL && (*rest = strpbrk(token, separators)) != NULL) {
    *(*rest)++ = '\0';
  }
  return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  char *token = text != NULL ? text : *rest;
  token += strspn(token, separators);
  *rest = token + strcspn(token, separators);
  if (forked(**rest != '\0')) {
    *(*rest)++ = '\0';
  } else if (*rest == token) {
    return NULL;
  }
  return token;
}

char *strtok(char *text, const char *separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}

char *basename(const char *path) {
  char *slash = strrchr(path, '/');
  return slash != NULL ? slash + 1 : (char *)path;
}

int ffsll(long long bits) {
  uint64_t position = 0;
  for (uint64_t i = 64; i > 0; i--) {
    position = pick((uint64_t)bits >> (i - 1) & 1, i, position);
  }
  return (int)position;
}

int ffsl(long bits) { return ffsll(bits); }
int ffs(int bits) { return ffsll(bits); }
