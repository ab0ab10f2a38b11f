// flags: --input-bytes=4
#include "probes.h"

#include <wchar.h>

char *gets(char *buffer);

static char *unterminated(const char *text) { return memcpy(malloc(strlen(text)), text, strlen(text)); }

int main(void) {
  char small[2], *rest;
  const char *volatile word = "four";
  PROBE { gets(small); } // expect: memory
  PROBE { if (getchar() == 0 && ungetc(0, stdin) == 0) fgets(small, 8, stdin); } // expect: memory
  PROBE { mempcpy(small, word, strlen(word)); } // expect: memory
  PROBE { memccpy(small, word, 'r', strlen(word)); } // expect: memory
  PROBE { stpcpy(small, word); } // expect: memory
  PROBE { stpncpy(small, word, strlen(word)); } // expect: memory
  PROBE { explicit_bzero(small, strlen(word)); } // expect: memory
  PROBE { strftime(small, 8, "%Y", &(struct tm){0}); } // expect: memory
  PROBE { strtod(unterminated("1e+"), NULL); } // expect: memory
  PROBE { return atof(unterminated("infin")) > 0; } // expect: memory
  PROBE { strtoul(unterminated("0x"), NULL, 0); } // expect: memory
  PROBE { strtok_r(unterminated("ab"), ",", &rest); } // expect: memory
  PROBE { rest = unterminated("ab"); strsep(&rest, ","); } // expect: memory
  PROBE { sscanf(unterminated("12"), "%hhd", small); } // expect: memory
  PROBE { printf("%f %.*s", 1.0, 3, unterminated("ab")); } // expect: memory
  PROBE { perror(unterminated("ab")); } // expect: memory
  PROBE { FILE *file = tmpfile(); fclose(file); fgetc(file); } // expect: memory
  PROBE { char format[3] = ""; fread(format, 1, 2, stdin); if (format[1] != '$') snprintf(small, 2, format); } // expect: memory
  PROBE { char *open = malloc(2); *open = 'a'; printf("%s.", open); } // expect: uninit
  PROBE { wchar_t *open = malloc(8); *open = 'a'; wprintf(L"%ls.", open); } // expect: uninit
  PROBE { char *open = malloc(2); *open = 'a'; return strlen(open) > 9; } // expect: uninit
  PROBE { assert(strtod(unterminated("1x"), NULL) == 1 && strtoul(unterminated("7 "), NULL, 10) == 7); }
  return 0;
}
