#include "frame.h"

int last_byte(const uint8_t *frame, size_t size) {
  if (size < 2 || frame[0] != 0x7e || frame[1] > size) {
    return -1;
  }
  return frame[frame[1]];
}
