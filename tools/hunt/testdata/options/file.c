// --style afl --input-bytes 1 => exhausted
// --style afl => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <stdio.h>

int main(int argc, char **argv) {
  char magic[2];
  FILE *file = fopen(argv[1], "rb");
  if (fread(magic, 1, 2, file) == 2 && memcmp(magic, "MZ", 2) == 0) abort(); // here
  return fclose(file);
}
