// See new.c.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { int key; struct node *next; };
static int calls;

int moved(int a) { return a ^ 5; }
int counter_same(void) { return ++calls; }
int ratio_same(short a, short b) { return a / b; }
size_t length_same(const char *text) { return strlen(text); }
int last_same(const struct node *n) { return n->next ? last_same(n->next) : n->key; }
void print_same(unsigned char n) { printf("%d\n", n); }
char *copy_same(const char *text) { return strcpy(malloc(100), text); }

void fill_differs(unsigned char *out, size_t size) { memset(out, 0, size); }
void field_differs(struct node *n) { if (n->next) n->next->key = 1; }
const char *find_differs(const char *text) { return strchr(text, ':'); }
void print_differs(int n) { puts(n > 9 ? "many" : "few"); }
int fails_differs(short n) { return n ? 100 / n : 0; }
void exit_differs(int n) { if (n == 3) exit(2); }
struct node *make_differs(int key) { struct node *n = calloc(1, sizeof *n); n->key = key; return n; }

void visit_differs(void (*visit)(const char *, int), int n) { visit("key", n); }
void free_differs(int *p) { (void)p; }

int retyped(int n) { return n; }
int removed(void) { return 0; }
