// What the test programs share. A comment "want: KIND" marks each line that must get an error, and
// "want: KIND = HEX" also gives the bytes of its witness.
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
void klee_make_symbolic(void *address, size_t size, const char *name);
void klee_assume(uintptr_t condition);
int klee_range(int begin, int end, const char *name);
int klee_int(const char *name);
void klee_prefer_cex(void *object, uintptr_t condition);
unsigned klee_is_symbolic(uintptr_t value);
int32_t klee_get_value_i32(int32_t value);
size_t klee_get_obj_size(void *object);
void klee_define_fixed_object(void *address, size_t size);
void klee_silent_exit(int status);
void klee_report_error(const char *file, int line, const char *message, const char *suffix);
void hunt_report_leaks(void);

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);
void *memalign(size_t alignment, size_t size);
void free(void *block);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
void exit(int status);
int atexit(void (*handler)(void));
#ifdef __cplusplus
}
#endif

#define SYMBOLIC(type, name) \
  type name;                 \
  klee_make_symbolic(&name, sizeof name, #name)

// The line is in the message, so that an optimiser cannot join two reports.
#define TEXT(x) #x
#define AT(line) "line " TEXT(line)
#define CHECK(condition) ((condition) ? (void)0 : klee_report_error("", 0, AT(__LINE__), "check.err"))
#define FOUND(condition) ((condition) ? klee_report_error("", 0, AT(__LINE__), "found.err") : (void)0)

// HIDE gives a value that the optimiser cannot see.
#define HIDE(x)                            \
  ({                                       \
    volatile __typeof__(+(x)) hidden = (x); \
    hidden;                                \
  })
#define NOINLINE __attribute__((noinline))
