// What the runtime's test programs share: checks, seeded random data and a main
// that runs the group named on the command line.
#ifndef CHECK_H
#define CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ANY_OF(array) (array)[below(COUNT(array))]

extern int failures, checks;

#define CHECK(condition, ...)                                                                      \
  do {                                                                                             \
    checks++;                                                                                      \
    if (!(condition) && failures++ < 20) {                                                         \
      fprintf(stderr, "%s:%d: %s: ", __FILE__, __LINE__, #condition);                              \
      fprintf(stderr, __VA_ARGS__);                                                                \
      fputc('\n', stderr);                                                                         \
    }                                                                                              \
  } while (0)

uint64_t random_bits(void);
uint64_t below(uint64_t bound);

// Up to `longest` bytes of the alphabet, or up to `most` of the pieces joined.
// A result stays valid for the next seven calls.
char *random_text(const char *alphabet, size_t longest);
char *random_pieces(const char *const *pieces, size_t count, size_t most);

typedef struct {
  const char *name;
  void (*run)(void);
} group;

// Each program defines this, with a NULL name last.
extern const group groups[];

#endif
