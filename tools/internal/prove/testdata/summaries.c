// States what the library's functions give, in terms of their arguments' bytes. An engine holds the
// model to these statements, and a proof holds the summaries to them.
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void statements(const char *a, const char *b, char c, size_t n, size_t k) {
  size_t length = strlen(a);
  assert(a[length] == 0 && (k >= length || a[k] != 0));
  assert(strnlen(a, n) == (n < length ? n : length));

  const char *found = strchr(a, c);
  if (found == NULL) assert(k > length || a[k] != c);
  else assert(*found == c && found <= a + length && (a + k >= found || a[k] != c));

  found = memchr(a, c, n);
  if (found == NULL) assert(k >= n || a[k] != c);
  else assert(*found == c && found < a + n && (a + k >= found || a[k] != c));

  int order = strcmp(a, b), first = (uint8_t)a[0] - (uint8_t)b[0];
  if (order == 0 && k <= length) assert(a[k] == b[k]);
  if (first != 0) assert(order != 0 && (order < 0) == (first < 0));
  if (order == 0 || n == 0) assert(strncmp(a, b, n) == 0);

  order = memcmp(a, b, n);
  if (k < n && a[k] != b[k]) assert(order != 0);
  if (n > 0 && first != 0) assert((order < 0) == (first < 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 5 || size > 1 << 30) return 0;
  size_t half = (size - 3) / 2, n = data[1], k = data[2];
  if (n > half || k > half) return 0;
  char *a = calloc(1, half + 1), *b = malloc(half + 1);
  memcpy(a, data + 3, half);
  memset(b, 0, half + 1);
  memmove(b, data + 3 + half, half);
  assert(k == half ? a[k] == 0 && b[k] == 0 : a[k] == (char)data[3 + k] && b[k] == (char)data[3 + half + k]);
  statements(a, b, (char)data[0], n, k);
  free(a);
  free(b);
  return 0;
}
