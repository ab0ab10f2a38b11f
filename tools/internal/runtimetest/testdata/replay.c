// Aborts only if it gets what an engine chose for every kind of object, so that
// a reproduced finding shows that the harness serves them all.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void last_words(void) { abort(); }

int main(void) {
  struct stat status;
  char byte = 0;
  unsigned secret = 0, from_device = 0;
  int data = open("no/such/folder/data", O_RDONLY);
  if (data < 0 || stat("no/such/folder/data", &status) != 0 || status.st_size != 3 ||
      read(data, &byte, 1) != 1 || byte != 'q') {
    return 0;
  }
  if (fopen("locked", "w") != NULL || errno != EACCES || fopen("absent", "r") != NULL) {
    return 0;
  }
  FILE *log = fopen("no/such/folder/log", "w+");
  if (log == NULL || fputs("x", log) < 0 || fseek(log, 0, SEEK_SET) != 0 || fgetc(log) != 'x') {
    return 0;
  }
  if (getrandom(&secret, sizeof secret, 0) < 0 || secret != 0xfeedbeef ||
      read(open("/dev/urandom", O_RDONLY), &from_device, 4) != 4 || from_device != 77) {
    return 0;
  }
  time_t start = time(NULL);
  srand((unsigned)start);
  if (start != 1000 || time(NULL) != 1060 || rand() != 5 || getchar() != 'z') {
    return 0;
  }
  atexit(last_words);
  exit(0);
}
