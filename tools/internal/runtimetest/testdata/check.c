#include "check.h"

int failures, checks;

// SplitMix64, from a fixed seed.
uint64_t random_bits(void) {
  static uint64_t state = 1;
  uint64_t z = state += UINT64_C(0x9e3779b97f4a7c15);
  z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
  return z ^ z >> 31;
}

uint64_t below(uint64_t bound) { return random_bits() % bound; }

static char *fresh_buffer(void) {
  static char buffers[8][2048];
  static unsigned next;
  return memset(buffers[next++ % COUNT(buffers)], 0, sizeof *buffers);
}

char *random_text(const char *alphabet, size_t longest) {
  char *text = fresh_buffer();
  for (size_t i = below(longest + 1); i-- > 0;) {
    text[i] = alphabet[below(strlen(alphabet))];
  }
  return text;
}

char *random_pieces(const char *const *pieces, size_t count, size_t most) {
  char *text = fresh_buffer();
  for (size_t i = below(most + 1); i > 0; i--) {
    strcat(text, pieces[below(count)]);
  }
  return text;
}

// Without an argument, lists the groups.
int main(int argc, char **argv) {
  for (const group *each = groups; each->name != NULL; each++) {
    if (argc < 2) {
      puts(each->name);
    } else if (strcmp(argv[1], each->name) == 0) {
      each->run();
      fprintf(stderr, "%d of %d checks failed\n", failures, checks);
      return failures > 0 || checks == 0;
    }
  }
  return argc >= 2;
}
