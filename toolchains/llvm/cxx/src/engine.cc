// The C++ library's ties to an engine. The search for a handler is here, since it needs the
// library's type information; the engine lists the stack's clauses and pops the frames.
#include <cxa_exception.h>
#include <cxa_handlers.h>
#include <fallback_malloc.h>
#include <private_typeinfo.h>

#include "port.h"

using namespace __cxxabiv1;

// One step of a landing pad's decision, as exec/exception.go writes it.
struct clause {
  enum : uint64_t { CATCH, PERMIT, END_OF_SPECIFICATION } kind;
  const __shim_type_info *type; // null in a catch of everything
  uint64_t frame, selector;     // what hunt_unwind reads from the exception's private words
};

extern "C" {

[[noreturn]] void hunt_fail(const char *kind, const char *message) noexcept;

// The built-in engine's.
void *hunt_new_exception(size_t size) noexcept;
void hunt_delete_exception(void *block) noexcept;
int hunt_clause(size_t index, clause *found) noexcept;
[[noreturn]] void hunt_unwind(_Unwind_Exception *exception);
[[noreturn]] void hunt_report_exception(void *object, const char *mangled_type) noexcept;
void hunt_mark_block(void *block, block_family family, size_t alignment) noexcept;
void hunt_unmark_block(void *block, block_family family, size_t size, size_t alignment) noexcept;

_Unwind_Reason_Code _Unwind_RaiseException(_Unwind_Exception *exception) {
  __cxa_exception *header = reinterpret_cast<__cxa_exception *>(exception + 1) - 1;
  void *object = header + 1;
  if (__getExceptionClass(exception) == kOurDependentExceptionClass) {
    object = reinterpret_cast<__cxa_dependent_exception *>(header)->primaryException;
  }
  auto *thrown = static_cast<const __shim_type_info *>(header->exceptionType);
  bool permitted = false;
  clause next;
  for (size_t index = 0; hunt_clause(index, &next); index++) {
    void *adjusted = object;
    bool matches = next.type == nullptr || next.type->can_catch(thrown, adjusted);
    if (next.kind == clause::PERMIT) {
      permitted |= matches;
    } else if (next.kind == clause::CATCH ? matches : !permitted) {
      header->adjustedPtr = adjusted;
      exception->private_1 = next.frame;
      exception->private_2 = next.selector;
      hunt_unwind(exception);
    } else {
      permitted = false;
    }
  }
  return _URC_END_OF_STACK;
}

void _Unwind_DeleteException(_Unwind_Exception *exception) {
  exception->exception_cleanup(_URC_FOREIGN_EXCEPTION_CAUGHT, exception);
}

// An exception has broken a dynamic exception specification.
[[noreturn]] void __cxa_call_unexpected(void *exception) {
  __cxa_begin_catch(exception);
  if (std::get_unexpected() != std::terminate) {
    hunt_fail("unmodelled", "a handler from std::set_unexpected");
  }
  std::terminate();
}

// There is one thread.
int __cxa_guard_acquire(uint64_t *guard) { return *reinterpret_cast<uint8_t *>(guard) == 0; }
void __cxa_guard_release(uint64_t *guard) { *reinterpret_cast<uint8_t *>(guard) = 1; }
void __cxa_guard_abort(uint64_t *) {}

void __hunt_uncaught(void *object, const char *type) noexcept { hunt_report_exception(object, type); }
void __hunt_libcxx_abort(const char *message) noexcept { hunt_fail("abort", message); }
void __hunt_libcxx_memory_error(const char *message) { hunt_fail("ptr", message); }
void __hunt_libcxx_misuse(const char *message) { hunt_fail("ub", message); }

void __hunt_mark_block(void *block, block_family family, size_t alignment) noexcept {
  hunt_mark_block(block, family, alignment);
}

void __hunt_unmark_block(void *block, block_family family, size_t size, size_t alignment) noexcept {
  hunt_unmark_block(block, family, size, alignment);
}

} // extern "C"

void *__cxxabiv1::__aligned_malloc_with_fallback(size_t size) { return hunt_new_exception(size); }
void __cxxabiv1::__aligned_free_with_fallback(void *block) { hunt_delete_exception(block); }
