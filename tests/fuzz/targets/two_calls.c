// Closing a session leaves its pointer behind for the next call.
// hunt: --stateful 2 --no-leaks
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static uint8_t *session;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size != 4) return 0;
  if (!session) session = calloc(1, 16);
  if (memcmp(data, "PING", 4) == 0) session[0]++; // defect
  if (memcmp(data, "QUIT", 4) == 0) {
    static int closed;
    if (!closed++) free(session);
  }
  return 0;
}
