#include "packet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct packet packet = {0};
  packet_decode(data, size, &packet);
  return 0;
}
