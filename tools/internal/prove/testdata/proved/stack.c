// Matches brackets on a stack of fixed size, which starts uninitialised.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int open[16], depth = 0;
  for (size_t i = 0; i < size; i++) {
    switch (data[i]) {
    case '(':
    case '[':
      if (depth >= 16) return 0;
      open[depth++] = data[i] == '(' ? ')' : ']';
      break;
    case ')':
    case ']':
      if (depth < 1 || open[--depth] != data[i]) return 0;
      break;
    }
  }
  return 0;
}
