// Against old.c. Each name says what a comparison must find.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { int key; struct node *next; };
static int calls;

int counter_same(void) { calls += 1; return calls; }
int ratio_same(short a, short b) { return b ? a / b : 0; }
size_t length_same(const char *text) { const char *end = text; while (*end) end++; return end - text; }
int last_same(const struct node *n) { while (n->next) n = n->next; return n->key; }
void print_same(unsigned char n) { printf("%u", n), putchar('\n'); }
char *copy_same(const char *text) { return strdup(text); }

void fill_differs(unsigned char *out, size_t size) { memset(out, 0, size > 5 ? 5 : size); }
void field_differs(struct node *n) { if (n->next && n->next->key != 77) n->next->key = 1; }
const char *find_differs(const char *text) { return strrchr(text, ':'); }
void print_differs(int n) { puts(n > 10 ? "many" : "few"); }
int fails_differs(short n) { return 100 / n; }
void exit_differs(int n) { if (n == 3) exit(1); }
struct node *make_differs(int key) { struct node *n = calloc(1, sizeof *n); n->key = key == 12 ? 0 : key; return n; }

void visit_differs(void (*visit)(const char *, int), int n) { visit(n == 5 ? "kex" : "key", n); }
void free_differs(int *p) { if (*p == 4) free(p); }

long retyped(long n) { return n; }
int added(void) { return 0; }
int moved(int renamed) { return renamed ^ 5; }
