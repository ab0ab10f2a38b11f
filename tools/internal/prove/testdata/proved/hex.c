// Escapes bytes, by a factor of up to four.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size > 1 << 28) return 0;
  char *text = malloc(4 * size + 1);
  size_t used = 0;
  for (size_t i = 0; i < size; i++) {
    if (data[i] < 32) {
      text[used++] = '\\';
      text[used++] = 'x';
      text[used++] = '0' + (data[i] >> 4);
      text[used++] = "0123456789abcdef"[data[i] & 15];
    } else {
      text[used++] = data[i];
    }
  }
  text[used] = 0;
  if (strlen(text) > used) abort();
  free(text);
  return 0;
}
