// Scans a terminated string, and ends each word in place.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size > 1 << 30) return 0;
  char *text = malloc(size + 1);
  memcpy(text, data, size);
  text[size] = 0;
  int words = 0;
  for (char *p = text; *p != 0;) {
    while (*p == ' ') p++;
    if (*p == 0) break;
    words++;
    while (*p != 0 && *p != ' ') p++;
    if (*p == ' ') *p++ = 0;
  }
  free(text);
  return 0;
}
