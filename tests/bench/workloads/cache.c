// A least-recently-used cache as a doubly linked list. Evicting keeps a stale pointer to the last hit.
#include "sym.h"
enum { ROOM = 3, LOOKUPS = 7 };
struct entry { uint8_t key; struct entry *newer, *older; };
static struct entry *newest, *oldest, *last_hit;
static void detach(struct entry *e) {
  *(e->newer ? &e->newer->older : &newest) = e->older;
  *(e->older ? &e->older->newer : &oldest) = e->newer;
}
static void attach(struct entry *e) {
  e->newer = 0, e->older = newest;
  *(newest ? &newest->newer : &oldest) = e;
  newest = e;
}
int main(void) {
  uint8_t keys[LOOKUPS];
  klee_make_symbolic(keys, sizeof keys, "keys");
  for (int i = 0, held = 0; i < LOOKUPS; i++) {
    struct entry *e = newest;
    while (e && e->key != keys[i]) e = e->older;
    if (e) {
      detach(last_hit = e);
    } else {
      e = malloc(sizeof *e), e->key = keys[i];
      if (++held > ROOM) { struct entry *gone = oldest; detach(gone); free(gone); }
    }
    attach(e);
  }
  return last_hit ? last_hit->key : 0;
}
