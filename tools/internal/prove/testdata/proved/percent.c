// Decodes %XX into a block, and then reads what was written.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <ctype.h>

static int nibble(int c) { return isdigit(c) ? c - '0' : tolower(c) - 'a' + 10; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *out = malloc(size);
  size_t used = 0, slashes = 0;
  for (size_t i = 0; i < size; i++) {
    if (data[i] != '%') {
      out[used++] = data[i];
    } else if (i + 2 < size && isxdigit(data[i + 1]) && isxdigit(data[i + 2])) {
      out[used++] = nibble(data[i + 1]) << 4 | nibble(data[i + 2]);
      i += 2;
    } else {
      free(out);
      return 0;
    }
  }
  for (size_t i = 0; i < used; i++)
    if (out[i] == '/') slashes++;
  free(out);
  return 0;
}
