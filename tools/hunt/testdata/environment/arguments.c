// flags: --input-bytes=3
#include "probes.h"

int main(int argc, char **argv) {
  FILE *first, *second;
  PROBE { return *argv[1]; } // expect: memory
  PROBE { return argv[3] != NULL; } // expect: memory
  PROBE { if (argc > 1) return argv[1][2]; } // expect: memory
  PROBE { if (argc == 3 && *argv[1] == '7') return 7 % atoi(argv[2]); } // expect: arith
  PROBE { if (argc == 9) assert(strcmp(argv[8], "-x") != 0); } // expect: abort
  PROBE { if (argc == 2) return fgetc(fopen(argv[1], "r")); } // expect: memory
  PROBE { if (argc == 3 && *argv[1] == '-' && (first = fopen(argv[2], "r"))) assert(fgetc(first) != 'q'); } // expect: abort
  PROBE { if (argc == 2 && strncmp(argv[1], "-f", 2) == 0 && (first = fopen(argv[1] + 2, "r"))) assert(fgetc(first) != 'q'); } // expect: abort
  PROBE {
    if (argc != 3 || !(first = fopen(argv[1], "r")) || !(second = fopen(argv[2], "r"))) return 0;
    assert(fgetc(first) != 'a' || fgetc(second) != 'b'); // expect: abort
  }
  PROBE { // the output may be the input
    struct stat status;
    if (argc != 3 || stat(argv[1], &status) != 0 || status.st_size != 1 || !fopen(argv[2], "w")) return 0;
    assert(stat(argv[1], &status) == 0 && status.st_size == 1); // expect: abort
  }
  PROBE { if (argc == 2 && strcmp(argv[1], "in") == 0 && (first = fopen(argv[1], "r"))) assert(fgetc(first) != 'q'); } // expect: abort
  PROBE { if (argc == 2) printf(argv[1]); } // expect: memory
  return 0;
}
