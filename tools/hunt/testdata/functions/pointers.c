// Each rule for a pointer has a planted defect and a clean twin.
#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int length_bad(const int *items, size_t count) { return count > 2 ? items[count] : 0; } // expect: memory
int length_ok(size_t count, const int *items) { return count > 0 ? items[count - 1] : 0; }
int loop_ok(const short *v, int dim) { int any = 0; for (int i = 0; i < dim; i++) any |= v[i]; return any; }
int loop_bad(const short *v, int dim) { int any = 0; for (int i = 0; i <= dim; i++) any |= v[i]; return any; } // expect: memory
void capacity_bad(char *out, int capacity) { if (capacity >= 2) memcpy(out, "ok", 3); } // expect: memory
void capacity_ok(char *out, size_t *out_len) { if (*out_len >= 3) memcpy(out, "ok", *out_len = 3); }
void shared_ok(uint8_t *to, const uint8_t *from, size_t n) { memcpy(to, from, n); }
int range_bad(const char *begin, const char *end) { return begin <= end ? *begin : 0; } // expect: memory
int range_ok(const char *begin, const char *end) { return begin < end ? end[-1] : 0; }

int string_bad(const char *text) { return text[0] == '%' ? text[2] : 0; } // expect: memory
int string_ok(const char *text) { return text[0] == '%' && text[1] ? text[2] : 0; }
void bounded_ok(char *to, const char *from, size_t size) { if (strlen(from) < size) strcpy(to, from); }

int object_bad(const int *value) { return value[1]; } // expect: memory
int object_ok(const int *value) { return *value; }
int null_bad(const int *value) { int missing = !value; return *value & missing; } // expect: memory
int null_ok(const int *value) { return value ? *value : 0; }
int asserted_ok(const int *value) { assert(value != NULL); return *value; }

struct node { int key; struct node *next; };
int third_bad(const struct node *n) { return n->next && n->next->next ? 1 / n->next->next->key : 0; } // expect: arith
int fourth_ok(const struct node *n) { return n->next && n->next->next && n->next->next->next ? 1 / n->key : 0; }
int field_bad(const struct node *n) { return n->next->key; } // expect: memory

struct vec { int *items; size_t len, cap; };
void vec_bad(struct vec *v) { v->items[v->len] = 0; } // expect: memory
void vec_ok(struct vec *v) { if (v->len != v->cap) v->items[v->len] = 0; }

int nonnull_ok(const int *value) __attribute__((nonnull(1)));
int nonnull_ok(const int *value) { int missing = !value; return *value & missing; }
int nonnull_bad(const int *a, const int *b) __attribute__((nonnull(1)));
int nonnull_bad(const int *a, const int *b) { int missing = !b; return *a & *b & missing; } // expect: memory

__attribute__((access(read_only, 1, 3))) int access_ok(const short *p, int other, unsigned k) { return k ? p[k - 1] : other; }
__attribute__((access(read_only, 1, 3))) int access_bad(const char *p, int other, unsigned k) { return k ? p[k] : other; } // expect: memory

struct packet { unsigned char k; short parts[] __attribute__((counted_by(k))); };
int counted_ok(const struct packet *p) { return p->k ? p->parts[p->k - 1] : 0; }
int counted_bad(const struct packet *p) { return p->k == 2 ? *(p->parts + 2) : 0; } // expect: memory

static int helper(int index) { static const int small[2] = {1, 2}; return small[index]; }
int static_ok(int n) { return helper(n & 1); }

// These are clean only under what the test states with --assume.
int stated_ok(int a, const struct node *b) { return a / b->key; }
int corrected_ok(const int *p, unsigned k) { return k ? p[k - 1] : 0; }

void leak_bad(int n) { char *p = malloc(4); if (n != 7) free(p); } // expect: leak
char *leak_ok(void) { return malloc(4); }

struct blob { void *data; int kind; };
int blob_skipped(const struct blob *b) { return *(const int *)b->data; }
int variadic_skipped(int count, ...) { return count; }
