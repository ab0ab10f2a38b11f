// flags: --input-bytes=1 --data=probes.h --env=MODE=fast
// verdict: exhausted
#include "probes.h"

// What the user gives is fixed, under each spelling of its path.
int main(void) {
  char line[8];
  assert(strcmp(getenv("MODE"), "fast") == 0);
  assert(fgets(line, sizeof line, fopen(".//probes.h", "r")) && strcmp(line, "// Lets") == 0);
  return 0;
}
