// => exhausted
// --style honggfuzz --stateful 2 => memory
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void HF_ITER(uint8_t **data, size_t *size);

int main(void) {
  for (int call = 0;; call++) {
    uint8_t *data;
    size_t size;
    HF_ITER(&data, &size);
    if (size == 2 && data[1 + call] == 9) return 1; // here
  }
}
