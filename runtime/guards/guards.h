// Checks for the functions of libc whose accesses AddressSanitizer does not see.
//
// Each file here takes such functions over in a replay and in a fuzzer. It is
// built with ASan, so a plain access is already a check.
#ifndef HUNT_GUARDS_H
#define HUNT_GUARDS_H

#include <dlfcn.h>
#include <sanitizer/asan_interface.h>
#include <stddef.h>
#include <string.h>

// The program may define the function itself. One that ASan intercepts cannot
// be weak, since ASan's own definition is.
#define GUARD __attribute__((weak))

// glibc's definition of a function that is taken over.
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static __typeof__(&name) address;                                                              \
    address != NULL ? address : (address = (__typeof__(&name))dlsym(RTLD_NEXT, #name));            \
  })

// ASan's definition of one.
#define INTERCEPTED(name)                                                                          \
  ({                                                                                               \
    extern __typeof__(name) __interceptor_##name;                                                  \
    __interceptor_##name;                                                                          \
  })

static inline void check_read(const void *start, size_t size) {
  const volatile char *bad = __asan_region_is_poisoned((void *)start, size);
  if (bad != NULL) {
    (void)*bad;
  }
}

static inline void check_write(void *start, size_t size) {
  volatile char *bad = __asan_region_is_poisoned(start, size);
  if (bad != NULL) {
    *bad = 0;
  }
}

static inline void check_string(const char *text) { check_read(text, strlen(text) + 1); }

#endif
