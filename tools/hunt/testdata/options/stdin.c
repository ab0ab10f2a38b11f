// --input-bytes 1 => exhausted
// => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <stdio.h>

int main(void) {
  if (getchar() == 'o' && getchar() == 'k') abort(); // here
  exit(1);
}
