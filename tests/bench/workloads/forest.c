// Union and find with path halving, at symbolic indices. No defect.
#include "sym.h"
enum { NODES = 6, JOINS = 3 };
static uint8_t parent[NODES], size[NODES];
static int root(int node) {
  for (int hops = 0; parent[node] != node; hops++) {
    if (hops >= NODES) abort();
    node = parent[node] = parent[parent[node]];
  }
  return node;
}
int main(void) {
  uint8_t ends[JOINS][2];
  klee_make_symbolic(ends, sizeof ends, "ends");
  for (int i = 0; i < NODES; i++) parent[i] = i, size[i] = 1;
  for (int i = 0; i < JOINS; i++) {
    int a = root(ends[i][0] % NODES), b = root(ends[i][1] % NODES);
    if (a == b) continue;
    parent[a] = b, size[b] += size[a];
    if (size[b] > NODES) abort();
  }
  return 0;
}
