// Each function is the entry of a fuzz target. One with a line marked "open" must not be proved, for
// a reason of that kind at that line. The others must be proved.
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TARGET(name) int name(const uint8_t *data, size_t size)
#define LONG (size > 5000000)

static volatile int sink;
static void *cache;
struct pair { char name[4]; int id; };
struct padded { char tag; long value; };

TARGET(read_past_end) { return LONG ? data[size] : 0; } // open: check
TARGET(read_before_start) { return LONG ? data[-1] : 0; } // open: check
TARGET(write_to_input) { if (LONG) *(uint8_t *)data = 1; return 0; } // open: check
TARGET(write_to_literal) { if (LONG) *(char *)"text" = 1; return 0; } // open: check
TARGET(free_input) { if (LONG) free((void *)data); return 0; } // open: check
TARGET(free_twice) { char *p = malloc(1); free(p); if (LONG) free(p); return 0; } // open: check
TARGET(free_inside) { char *p = malloc(2); free(p + LONG); return 0; } // open: check
TARGET(use_after_free) { char *p = calloc(1, 1); free(p); return LONG ? *p : 0; } // open: check
TARGET(use_after_realloc) { char *p = calloc(1, 1), *q = realloc(p, 2); sink = LONG ? *p : *q; free(q); return 0; } // open: check
TARGET(use_after_scope) { int *p; { int local = 0; p = &local; } return LONG ? *p : 0; } // open: check
TARGET(leak) { char *p = malloc(1); if (!LONG) free(p); return 0; } // open: check
TARGET(held_by_a_global) { cache = malloc(1); return 0; }
TARGET(allocation_limit) { free(malloc(size + 1)); return 0; } // open: check
TARGET(allocation_within_limit) { free(malloc(size)); return 0; }
TARGET(signed_overflow) { int n = (int)size; return n + 1; } // open: check
TARGET(zero_divisor) { return 7 / (int)(size - 5000000); } // open: check
TARGET(wide_shift) { return 1u << (size & 63); } // open: check
TARGET(least_integer) { return abs(LONG ? INT_MIN : 1); } // open: check
TARGET(misaligned) { return size >= 8 ? *(const int *)(data + 1) : 0; } // open: check
TARGET(float_to_int) { return (int)(size * 1e9); } // open: check
TARGET(failed_assertion) { assert(!LONG); return 0; } // open: check
TARGET(calls_exit) { if (LONG) exit(0); return 0; } // open: check
TARGET(uninitialised_local) { int n; if (!LONG) n = 1; return n; } // open: check
TARGET(uninitialised_copy) { char a[4], b[4]; memset(a, 0, 3); memcpy(b, a, 4); return b[LONG ? 3 : 2]; } // open: check
TARGET(uninitialised_growth) { char *p = realloc(calloc(1, 1), 2); sink = p[LONG]; free(p); return 0; } // open: check
TARGET(copied_padding) { struct padded a, b; a.tag = 1; a.value = 2; b = a; return b.tag + (int)b.value; }
TARGET(overlap) { char b[8] = ""; memcpy(b, b + (LONG ? 2 : 4), 4); return 0; } // open: check
TARGET(past_a_member) { struct pair p = {"", 0}; memset(p.name, 0, LONG ? 5 : 4); return 0; } // open: check
TARGET(layout_of_the_heap) { char *p = malloc(1); int above = (uintptr_t)p > (uintptr_t)data; free(p); assert(above); return 0; } // open: check
TARGET(huge_frame) { char b[9 << 20]; b[0] = 0; return b[0]; } // open: check
TARGET(unterminated) { return size > 0 && (LONG || data[size - 1] == 0) ? strlen((const char *)data) > 3 : 0; } // open: check
TARGET(terminated) { return size > 0 && data[size - 1] == 0 ? printf("%s %zu%%\n", data, size) : 0; }
TARGET(printed_past_end) { return printf("%s", data); } // open: check
TARGET(compared_past_end) { return size >= 3 ? memcmp(data, "abcd", 4) : 0; } // open: check
TARGET(duplicated) { if (size > 0 && data[size - 1] == 0) { char *p = malloc(size); strcpy(p, (const char *)data); free(p); } return 0; }
TARGET(number_then_rest) { char *end; if (size == 0 || data[size - 1] != 0) return 0; errno = 0; strtol((const char *)data, &end, 10); return *end; }
TARGET(errno_may_change) { errno = 0; strtol("1", NULL, 10); assert(errno == 0); return 0; } // open: check

TARGET(unknown_function) { return LONG ? rand() : 0; } // open: unsupported
TARGET(unknown_function_not_reached) { return size > (size_t)1 << 40 ? rand() : 0; }
TARGET(assembly) { if (LONG) __asm__("ud2"); return 0; } // open: unsupported
TARGET(variable_array) { char b[size + 1]; b[0] = 0; return b[0]; } // open: unsupported
TARGET(format_with_a_store) { return printf("%n", (int *)NULL); } // open: unsupported

static int one(int n) { return 1; }
static int two(int n) { return 2; }
static int (*const handlers[])(int) = {one, two, NULL};
TARGET(table_of_functions) { return handlers[size % 2](0); }
TARGET(null_function) { return handlers[LONG ? 2 : 0](0); } // open: check
static int of_chars(char *p) { return 0; }
TARGET(wrong_function_type) { int (*f)(int *) = (int (*)(int *))of_chars; return f(NULL); } // open: check

// These go wrong only after many turns.
TARGET(late_index) { char b[9000]; for (size_t i = 0; i < size && i <= 9000; i++) b[i] = 0; return 0; } // open: check
TARGET(late_write_through_alias) { int n = 0, *p = &n; for (size_t i = 0; i < size; i++) if (i == 9000) *p = 1; assert(n == 0); return 0; } // open: check
TARGET(late_free) { char *p = malloc(1); for (size_t i = 0; i < size; i++) if (i == 9000) free(p); free(p); return 0; } // open: unsupported
TARGET(late_leak) { for (size_t i = 0; i < size; i++) { char *p = malloc(1); if (i != 9000) free(p); } return 0; } // open: unsupported
TARGET(late_other_object) { char a[2] = "", b[1] = "", *p = a; for (size_t i = 0; i < size; i++) if (i == 9000) p = b; return p[1]; } // open: check
TARGET(late_gap) { char *p = malloc(size); for (size_t i = 0; i < size; i++) if (i != 9000) p[i] = 0; sink = LONG ? p[9000] : 0; free(p); return 0; } // open: check

static int endless(size_t n) { return n == 0 ? 0 : !endless(n - 1); } // open: depth
TARGET(endless_recursion) { return endless(size); }
static int counted(int n) { return n == 0 ? 0 : counted(n - 1) + 1; }
TARGET(bounded_recursion) { assert(counted(size % 100) == (int)(size % 100)); return 0; }

// Each needs one of the later ways of cutting a loop.
TARGET(followed_to_its_end) { unsigned n = 1; for (int i = 0; i < 9; i++) n = n * 3 + 1; assert(n == 29524); return 0; }
TARGET(three_in_turn) { int a = 1, b = 20, c = 300; for (size_t i = 0; i < size; i++) { assert(a != b); int t = a; a = b; b = c; c = t; } return 0; }
TARGET(terminator_ahead) { if (memchr(data, 0, size) == NULL) return 0; const uint8_t *p = data; while (*p != 0) p++; return 0; }
TARGET(set_if_flagged) { size_t at = 0; int found = 0; for (size_t i = 0; i < size; i++) if (data[i] == 1) { at = size - i; found = 1; } return found ? data[size - at] : 0; }
