// Splits lines of KEY=VALUE with the C library's functions.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *at = data, *end = data + size, *newline;
  unsigned matches = 0;
  while ((newline = memchr(at, '\n', end - at)) != NULL) {
    char line[80];
    size_t length = newline - at;
    if (length < 80) {
      memcpy(line, at, length);
      line[length] = 0;
      char *equals = strchr(line, '=');
      if (equals != NULL && strncmp(line, "name", 4) == 0 && strlen(equals + 1) > 2) matches++;
    }
    at = newline + 1;
  }
  return 0;
}
