// The calls that both engines provide, under KLEE's names, so that a harness
// written for KLEE compiles unchanged. In a replay runtime/harness serves them.
#ifndef HUNT_KLEE_H
#define HUNT_KLEE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void klee_make_symbolic(void *address, size_t size, const char *name);

// A fresh 4-byte object in [begin, end), and one without bounds.
int klee_range(int begin, int end, const char *name);
int klee_int(const char *name);

// A fresh value in [0, count).
uintptr_t klee_choose(uintptr_t count);

void klee_assume(uintptr_t condition);

// Asks for a witness in which `condition` holds, if the path allows one.
void klee_prefer_cex(void *object, uintptr_t condition);

unsigned klee_is_symbolic(uintptr_t value);

// One value that the argument can have. The path is not constrained to it.
int32_t klee_get_value_i32(int32_t value);
int64_t klee_get_value_i64(int64_t value);
long klee_get_valuel(long value);
long long klee_get_valuell(long long value);

// A memory error unless all `size` bytes lie in one object.
void klee_check_memory_access(const void *address, size_t size);

void klee_warning(const char *message);
void klee_warning_once(const char *message);
void klee_print_expr(const char *message, ...);

__attribute__((noreturn)) void klee_silent_exit(int status);
__attribute__((noreturn)) void klee_abort(void);
__attribute__((noreturn)) void klee_report_error(const char *file, int line, const char *message,
                                                 const char *suffix);

__attribute__((noreturn)) void klee_assert_fail(const char *condition, const char *file,
                                                unsigned line, const char *function);

#define klee_assert(condition)                                                                     \
  ((condition) ? (void)0 : klee_assert_fail(#condition, __FILE__, __LINE__, __func__))

#ifdef __cplusplus
}
#endif

#endif
