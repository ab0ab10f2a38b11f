// Fails in the way that its standard input names.
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char command[32];
static char *volatile kept;

static int is(const char *name) { return strcmp(command, name) == 0; }

static void oracle(void) {
  fputs("hunt: expect: 1 is not 2\n", stderr);
  abort();
}

static void fill(FILE *file) {
  for (;;) {
    fputs("more and more and more and more and more\n", file);
  }
}

static void grow(void) {
  for (int megabytes = 0; megabytes < 256; megabytes++) {
    kept = memset(malloc(1 << 20), 1, 1 << 20);
  }
  pause();
}

static void leave(int signal) { _exit(signal - signal); }

// Prints more than a replay keeps.
static int chatter(int value) {
  for (int lines = 0; lines < 1 << 15; lines++) {
    fputs("more and more and more and more and more\n", stderr);
  }
  return value;
}

static void damage(const char *path) {
  if (fopen(path, "w") == NULL && remove(path) != 0 && fopen("data/given", "w") == NULL) {
    abort();
  }
}

int main(int argc, char **argv) {
  (void)argv;
  fgets(command, sizeof command, stdin);
  if (is("abort")) {
    abort();
  } else if (is("overrun")) {
    return (kept = malloc(1))[argc];
  } else if (is("overflow")) {
    return INT_MAX + argc;
  } else if (is("oracle")) {
    oracle();
  } else if (is("file") && fgetc(fopen("conf/key", "r")) == 'k') {
    abort();
  } else if (is("exit")) {
    return 134;
  } else if (is("wait")) {
    pause();
  } else if (is("print")) {
    fill(stdout);
  } else if (is("write")) {
    fill(fopen("out", "w"));
  } else if (is("grow")) {
    grow();
  } else if (is("handled") && signal(SIGSEGV, leave) != SIG_ERR) {
    return *(volatile int *)(size_t)(argc * 8);
  } else if (is("twice")) {
    return (kept = malloc(1))[(chatter(INT_MAX + argc) & 1) + 1];
  } else if (is("given") && fgetc(fopen("data/given", "r")) == 'g') {
    damage(getenv("KEPT"));
  }
  return 0;
}
