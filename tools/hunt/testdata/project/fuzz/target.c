// Each line that ends in a comment fails, and no other does.
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec.h"

int __real_wrapped(void), successor(int), vendor_double(int);
int __wrap_wrapped(void) { return __real_wrapped() + 1; }

static int first_byte(const char *path) {
  FILE *file = fopen(path, "r");
  int byte = fgetc(file);
  fclose(file);
  return byte;
}

static int can_write(const char *path) {
  FILE *file = fopen(path, "w");
  return file != NULL && fputc('w', file) == 'w' && fclose(file) == 0 && first_byte(path) == 'w' && unlink(path) == 0;
}

static int keeps_temporary_files(void) {
  char name[] = "/tmp/target-XXXXXX";
  int file = mkstemp(name);
  return file >= 0 && write(file, "t", 1) == 1 && close(file) == 0 && first_byte(name) == 't' && can_write("/tmp/target-fixed");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  if (is_magic(data[0])) abort();                                  // flags of the nearest source
  if (data[0] == 'b' && is_fuzzing()) abort();                     // a source that is not named
  if (data[0] == 'c' && __STDC_VERSION__ == 199901 && FROM_COPT) abort(); // flags
  if (data[0] == 'd' && wrapped() == 2) abort();                   // link flags
  if (data[0] == first_byte("data/key") + atoi(getenv("SHIFT"))) abort(); // data and variables
  if (data[0] == 'm' && fopen("data/absent", "r")) abort();
  if (data[0] > 0x80 && successor(data[0]) == 0xc1) abort();       // assembly
  if (data[0] > 0x80 && vendor_double(data[0]) == 0x1c0) abort();  // a shared library
  if (data[0] > 0x80 && !keeps_temporary_files()) abort();
  if (data[0] > 0x80) truncate(getenv("PRECIOUS"), 0);
  if (data[0] == 0xf0) abort(); // behind the temporary files
  return 0;
}
