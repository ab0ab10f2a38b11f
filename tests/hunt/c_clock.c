// One second of one day is fatal.
#include <stdlib.h>
#include <time.h>

int main(void) {
  if (time(NULL) == 2000000000) {
    abort(); // planted
  }
  return 0;
}
