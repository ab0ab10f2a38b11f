// The interface of ASan, MSan and LSan.
//
// The built-in engine runs its own code in place of the first group. Their
// bodies are for KLEE, which tracks neither poison nor initialisation.
#include <malloc.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <sanitizer/msan_interface.h>
#include <string.h>

#include "model.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

// ---- The engine's own ----

// One path records the gap, and the other goes on.
void __asan_poison_memory_region(const volatile void *start, size_t size) {
  static int recorded;
  if (!recorded) {
    recorded = 1;
    if (klee_int("model.poison") != 0) {
      hunt_unmodelled("poisoned memory");
    }
  }
}

void __asan_unpoison_memory_region(const volatile void *start, size_t size) {}
void *__asan_region_is_poisoned(void *start, size_t size) { return NULL; }

static void ignore_container(void) {
  hunt_note_assumption("containers", "no access lies between a container's size and its capacity");
}

void __sanitizer_annotate_contiguous_container(const void *storage, const void *storage_end,
                                               const void *old_end, const void *new_end) {
  ignore_container();
}

void __sanitizer_annotate_double_ended_contiguous_container(const void *storage,
                                                            const void *storage_end,
                                                            const void *old_start,
                                                            const void *old_end, const void *start,
                                                            const void *end) {
  ignore_container();
}

void __msan_poison(const volatile void *start, size_t size) {}
void __msan_unpoison(const volatile void *start, size_t size) {}
intptr_t __msan_test_shadow(const volatile void *start, size_t size) { return -1; }
void __msan_check_mem_is_initialized(const volatile void *start, size_t size) {}

void __lsan_ignore_object(const void *block) {}
void __lsan_disable(void) {}
void __lsan_enable(void) {}
void __lsan_do_leak_check(void) {}
int __lsan_do_recoverable_leak_check(void) { return 0; }

// Operator new marks its blocks, and operator delete checks the mark and takes it off.
void hunt_mark_block(void *block, int family, size_t alignment) {}
void hunt_unmark_block(void *block, int family, size_t size, size_t alignment) {}

void hunt_member_overrun(const char *member, int is_write, size_t size, size_t room) {
  hunt_fail("ptr", "memory error: a copy runs past an array member");
}

// ---- What follows from those ----

int __asan_address_is_poisoned(const volatile void *address) {
  return __asan_region_is_poisoned((void *)address, 1) != NULL;
}

const void *__sanitizer_contiguous_container_find_bad_address(const void *storage, const void *end,
                                                              const void *storage_end) {
  return __asan_region_is_poisoned((void *)storage, (size_t)((char *)end - (char *)storage));
}

int __sanitizer_verify_contiguous_container(const void *storage, const void *end,
                                            const void *storage_end) {
  return __sanitizer_contiguous_container_find_bad_address(storage, end, storage_end) == NULL;
}

// Where new[] keeps the number of elements.
void __asan_poison_cxx_array_cookie(size_t *cookie) {}
size_t __asan_load_cxx_array_cookie(const size_t *cookie) { return *cookie; }

void __msan_allocated_memory(const volatile void *start, size_t size) { __msan_poison(start, size); }
void __sanitizer_dtor_callback(const volatile void *start, size_t size) { __msan_poison(start, size); }
void __sanitizer_dtor_callback_vptr(const volatile void *table) { __msan_poison(table, sizeof table); }

void __sanitizer_dtor_callback_fields(const volatile void *start, size_t size) {
  __msan_poison(start, size);
}

void __msan_unpoison_string(const volatile char *text) {
  do {
    __msan_unpoison(text, 1);
  } while (*text++ != '\0');
}

size_t __sanitizer_get_estimated_allocated_size(size_t size) { return size; }

size_t __sanitizer_get_allocated_size(const volatile void *block) {
  return malloc_usable_size((void *)block);
}

#define UNALIGNED_ACCESS(bits)                                                                     \
  uint##bits##_t __sanitizer_unaligned_load##bits(const void *from) {                              \
    uint##bits##_t value;                                                                          \
    memcpy(&value, from, sizeof value);                                                            \
    return value;                                                                                  \
  }                                                                                                \
  void __sanitizer_unaligned_store##bits(void *to, uint##bits##_t value) {                         \
    memcpy(to, &value, sizeof value);                                                              \
  }

UNALIGNED_ACCESS(16)
UNALIGNED_ACCESS(32)
UNALIGNED_ACCESS(64)

// ---- What only prints, or tunes a sanitizer's runtime ----

// Every global and every mapping is a root already.
void __lsan_register_root_region(const void *start, size_t size) {}
void __lsan_unregister_root_region(const void *start, size_t size) {}

void __asan_describe_address(void *address) {}
void __asan_handle_no_return(void) {}
void __asan_print_accumulated_stats(void) {}
void __asan_set_death_callback(void (*callback)(void)) {}
void __asan_set_error_report_callback(void (*callback)(const char *)) {}
void *__asan_get_current_fake_stack(void) { return NULL; }
int __asan_report_present(void) { return 0; }
void __msan_print_shadow(const volatile void *start, size_t size) {}
void __msan_set_death_callback(void (*callback)(void)) {}
void __msan_unpoison_param(size_t count) {}
void __msan_scoped_disable_interceptor_checks(void) {}
void __msan_scoped_enable_interceptor_checks(void) {}
int __msan_get_track_origins(void) { return 0; }
void __sanitizer_print_stack_trace(void) {}
void __sanitizer_purge_allocator(void) {}
void __sanitizer_set_death_callback(void (*callback)(void)) {}
void __sanitizer_set_report_fd(void *descriptor) {}
void __sanitizer_set_report_path(const char *path) {}
