// string.h, written on the functions that ASan does intercept.
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "guards.h"

GUARD void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

GUARD void *__mempcpy(void *to, const void *from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

GUARD void *memccpy(void *to, const void *from, int c, size_t size) {
  const char *found = memchr(from, c, size);
  size_t count = found != NULL ? (size_t)(found - (const char *)from) + 1 : size;
  memcpy(to, from, count);
  return found != NULL ? (char *)to + count : NULL;
}

GUARD void *rawmemchr(const void *block, int c) {
  char *found = REAL(rawmemchr)(block, c);
  check_read(block, (size_t)(found - (const char *)block) + 1);
  return found;
}

GUARD void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
GUARD void explicit_bzero(void *block, size_t size) { memset(block, 0, size); }

GUARD char *stpcpy(char *to, const char *from) {
  size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}

GUARD char *stpncpy(char *to, const char *from, size_t size) {
  return strncpy(to, from, size) + strnlen(from, size);
}

GUARD char *rindex(const char *text, int c) { return strrchr(text, c); }

GUARD char *basename(const char *path) {
  check_string(path);
  return REAL(basename)(path);
}

GUARD int strcoll(const char *left, const char *right) {
  check_string(left);
  check_string(right);
  return REAL(strcoll)(left, right);
}

GUARD char *strsep(char **rest, const char *separators) {
  if (*rest != NULL) {
    check_read(*rest, strcspn(*rest, separators) + 1);
  }
  return REAL(strsep)(rest, separators);
}

GUARD char *strtok_r(char *text, const char *separators, char **rest) {
  const char *token = text != NULL ? text : *rest;
  token += strspn(token, separators);
  check_read(token, strcspn(token, separators) + 1);
  check_write(rest, sizeof *rest);
  return REAL(strtok_r)(text, separators, rest);
}

GUARD size_t strftime(char *buffer, size_t size, const char *format, const struct tm *date) {
  check_string(format);
  check_read(date, sizeof *date);
  size_t length = REAL(strftime)(buffer, size, format, date);
  check_write(buffer, length + (length > 0));
  return length;
}

GUARD int setenv(const char *name, const char *value, int overwrites) {
  check_string(name);
  check_string(value);
  return REAL(setenv)(name, value, overwrites);
}
