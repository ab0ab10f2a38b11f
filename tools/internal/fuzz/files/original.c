// Stands in for the fuzzer's own library when a target is built without our driver.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HUNT_ENTRY
// The target's functions have other names than those that libFuzzer calls.
int HUNT_ENTRY(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return HUNT_ENTRY(data, size); }
#endif

#ifdef HUNT_INIT
void HUNT_INIT();
int LLVMFuzzerInitialize(int *argc, char ***argv) {
  HUNT_INIT(argc, argv); // on x86-64, a function without parameters ignores these
  return 0;
}
#endif

#ifdef HUNT_CLEANUP
void HUNT_CLEANUP(void);
__attribute__((destructor)) static void clean_up(void) { HUNT_CLEANUP(); }
#endif

// Outside their fuzzers, AFL++ and honggfuzz harnesses take one input from standard input.

static unsigned char buffer[1 << 20];

unsigned char *hunt_afl_buffer(void) { return buffer; }

unsigned hunt_afl_length(void) {
  static long length = -1;
  if (length < 0) length = (long)fread(buffer, 1, sizeof buffer, stdin);
  return (unsigned)length;
}

int hunt_afl_loop(void) {
  static int loops;
  return loops++ == 0;
}

void HF_ITER(const uint8_t **data, size_t *size) {
  static uint8_t *input;
  if (input) exit(0);
  *size = hunt_afl_length();
  *data = input = memcpy(malloc(*size), buffer, *size);
}

void HonggfuzzFetchData(const uint8_t **data, size_t *size) { HF_ITER(data, size); }
