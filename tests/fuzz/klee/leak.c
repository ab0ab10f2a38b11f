#include "input.h"
static int live;
#define malloc(size) (live++, malloc(size))
#define free(block) (live--, free(block))
#include TARGET

int main(void) {
  call_target();
  if (live) abort(); // defect
}
