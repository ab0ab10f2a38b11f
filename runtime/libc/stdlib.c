// stdlib.h: sorting, integers and allocation. The engines supply malloc,
// calloc, realloc, memalign, aligned_alloc and free.
#include <errno.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

typedef struct {
  size_t size;
  int (*compare)(const void *, const void *);
  int (*compare_with)(const void *, const void *, void *);
  void *context;
  char *scratch;
} sorter;

// A merge sort that compares the same pairs as glibc's, so that equal items and
// faulty comparisons behave alike in a replay.
static void sort(const sorter *how, char *items, size_t count) {
  if (count < 2) {
    return;
  }
  size_t size = how->size;
  char *left = items, *middle = items + count / 2 * size, *right = middle;
  char *end = items + count * size, *to = how->scratch;
  sort(how, left, count / 2);
  sort(how, right, count - count / 2);
  while (left < middle && right < end) {
    int order =
        how->compare ? how->compare(left, right) : how->compare_with(left, right, how->context);
    if (forked(order <= 0)) {
      to = mempcpy(to, left, size);
      left += size;
    } else {
      to = mempcpy(to, right, size);
      right += size;
    }
  }
  to = mempcpy(to, left, (size_t)(middle - left));
  memcpy(items, how->scratch, (size_t)(to - how->scratch));
}

static void sort_all(sorter how, void *items, size_t count) {
  count = hunt_concrete_size(count, "qsort of a symbolic count");
  how.size = hunt_concrete_size(how.size, "qsort of a symbolic size");
  if (count > 1) {
    ASSUMED("qsort", "qsort is a merge sort, which keeps equal items in their order");
    (void)((volatile char *)items)[count * how.size - 1];
    how.scratch = hunt_private(count * how.size);
    sort(&how, items, count);
    memset(how.scratch, 0, count * how.size); // or its pointers would hide leaks
  }
}

void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  sort_all((sorter){.size = size, .compare = compare}, items, count);
}

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *context) {
  sort_all((sorter){.size = size, .compare_with = compare, .context = context}, items, count);
}

void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = (low + high) / 2;
    const char *item = (const char *)items + middle * size;
    int order = compare(key, item);
    if (order == 0) {
      return (void *)item;
    }
    if (forked(order < 0)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return NULL;
}

// The subtraction overflows for the least value alone, which UBSan then reports.
long labs(long n) { return (n ^ n >> 63) - (n >> 63); }
int abs(int n) { return (n ^ n >> 31) - (n >> 31); }
long long llabs(long long n) { return labs(n); }
intmax_t imaxabs(intmax_t n) { return labs(n); }

div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }

int rand_r(unsigned *seed) {
  static const int widths[] = {11, 10, 10};
  unsigned result = 0;
  for (int i = 0; i < 3; i++) {
    *seed = *seed * 1103515245u + 12345u;
    result = result << widths[i] ^ (*seed >> 16 & ((1u << widths[i]) - 1));
  }
  return (int)result;
}

void *reallocarray(void *block, size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total)) {
    errno = ENOMEM;
    return NULL;
  }
  return realloc(block, total);
}

void *valloc(size_t size) { return memalign(4096, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
    return EINVAL;
  }
  void *block = memalign(alignment, size);
  if (block == NULL) {
    return ENOMEM;
  }
  *result = block;
  return 0;
}
