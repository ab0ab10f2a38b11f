// A C program that reads standard input, and copies one byte too many.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char *name = malloc(3);
  for (int length = 0; getchar() == 'a'; length++) {
    name[length] = 'a'; // planted
  }
  free(name);
  return 0;
}
