#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc == 2 && argv[1][0] == '-' && argv[1][1] == 'x') abort();
  return 0;
}
