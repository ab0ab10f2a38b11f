// Runs a program natively on many witnesses, in one process. The program's main is
// renamed to program_main. Each witness on stdin is a 32-bit size and then the bytes
// of its objects; each line on stdout says how that run ended.
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int program_main(void);
extern char __data_start[], _end[];

static jmp_buf ended;
static uint32_t unread;

void klee_make_symbolic(void *addr, size_t size, const char *name) {
  if (size > unread || fread(addr, 1, size, stdin) != size) {
    printf("no bytes for %s\n", name);
    longjmp(ended, 1);
  }
  unread -= size;
}

void klee_assume(uintptr_t condition) {
  if (condition) return;
  puts("assumption broken");
  longjmp(ended, 1);
}

void fail(const char *suffix, int line) {
  printf("%s:%d\n", suffix, line);
  longjmp(ended, 1);
}

int main(void) {
#ifdef RESTORE_GLOBALS
  char *initial = memcpy(malloc(_end - __data_start), __data_start, _end - __data_start);
#endif
  while (fread(&unread, sizeof unread, 1, stdin) == 1) {
    if (setjmp(ended) == 0) {
      program_main();
      puts("ok");
    }
    for (; unread > 0; unread--) getchar();
#ifdef RESTORE_GLOBALS
    memcpy(__data_start, initial, _end - __data_start);
#endif
  }
  return 0;
}
