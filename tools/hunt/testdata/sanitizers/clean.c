// flags: --input-bytes=2
// verdict: exhausted
// assumed: unchecked-access unchecked-value layout
#include "probes.h"

#include <sanitizer/lsan_interface.h>
#include <sanitizer/msan_interface.h>

struct message { int first, second; char rows[2][4], label[4]; struct link { struct link *next; } link; char tail[2]; };
struct packet { int length; char data[1]; };
struct device { long (*read)(void *, char *, long); long (*memset)(int); };
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

__attribute__((no_sanitize("address"))) static uint64_t word(const void *p) { return *(const uint64_t *)p; }
__attribute__((no_sanitize("memory"))) static int peek(const int *p) { return *p == 1 ? 2 : *p; }
__attribute__((no_sanitize("undefined"))) static int wrap(int n) { return (INT_MAX + n) ^ 1 << n; }
static int takes_ints(int *numbers) { return 0; }
__attribute__((no_sanitize("function"))) static int call(int (*function)(char *)) { return function(0); }
static long read_sector(void *device, char *to, long sector) { return 0; }

static void probe(uint8_t which, uint8_t n) {
  static const char zeros[64];
  struct message *m = calloc(1, sizeof *m + 8), copy;
  union { struct packet packet; char room[16]; } u;
  struct device disk = {read_sector};
  uint8_t bytes[4];
  uint32_t value;
  int never;
  char *small = calloc(1, 3);
  switch (which) {
  case 0:
    memcpy(m->tail, zeros, n & 7);
    memcpy(u.packet.data, zeros, n & 7);
    memcpy(&copy, container_of(&m->link, struct message, link), sizeof copy);
    memset(&m->first, 0, 2 * sizeof(int));
    memset(m->rows[0], 0, sizeof m->rows);
    memset(&copy.rows[0][0], 0, sizeof copy.rows);
    memset(m->label + (n & 3), 0, 4 - (n & 3));
    memcpy(m->tail + (n & 1), zeros, 6);
    memset(m->rows[n & 1], 0, n & 1 ? 4 : 8);
    strcpy(m->label, "abc");
    disk.read(&disk, m->label, 99);
    break;
  case 1: sink = (word(small) & 0xff) + peek(&never) + wrap(n) + call((int (*)(char *))takes_ints); break;
  case 2:
    for (unsigned i = 0; i <= (n & 3); i++) bytes[i] = n;
    memcpy(&value, bytes, 4);
    if ((value & ~(0xffffffffull << (8 * (1 + (n & 3))))) == 7) sink = 1;
    break;
  case 3:
#if __has_feature(memory_sanitizer)
    __msan_unpoison(&never, sizeof never);
    if (never) sink = 1;
#endif
    break;
  case 4:
    __lsan_ignore_object(malloc(1));
    __lsan_disable();
    sink = !malloc(2);
    __lsan_enable();
    break;
  case 5: sink = (uintptr_t)m >> 4 & 255;
  }
  free(m);
  free(small);
}
