// The heap: a search tree of symbolic keys. Defect: removing the root leaves a stale pointer.
#include "sym.h"

enum { KEYS = 4 };

typedef struct Node {
  int16_t key;
  struct Node *left, *right;
} Node;

static Node **find(Node **slot, int16_t key) {
  while (*slot && (*slot)->key != key) slot = key < (*slot)->key ? &(*slot)->left : &(*slot)->right;
  return slot;
}

static void release(Node *node) {
  if (!node) return;
  release(node->left);
  release(node->right);
  free(node);
}

int main(void) {
  int16_t keys[KEYS + 1];
  klee_make_symbolic(keys, sizeof keys, "keys");
  Node *root = 0;
  for (int i = 0; i < KEYS; i++) {
    Node **slot = find(&root, keys[i]);
    if (*slot) continue;
    *slot = malloc(sizeof(Node));
    **slot = (Node){keys[i], 0, 0};
  }
  Node *first = root, **slot = find(&root, keys[KEYS]), *gone = *slot;
  if (gone && !gone->left) {
    *slot = gone->right;
    free(gone);
  }
  int key = first->key;
  release(root);
  return key;
}
