// --input-bytes 1 => exhausted
// => abort
// --style afl => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "-v") == 0) abort(); // here
  return 0;
}
