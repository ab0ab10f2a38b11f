#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
  FILE *file = fopen("settings.txt", "r");
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  srand((unsigned)time(NULL));
  if (file && fgetc(file) == 'k' && getchar() == 'y' && now.tv_sec == 77 && rand() == 5) abort();
  return 0;
}
