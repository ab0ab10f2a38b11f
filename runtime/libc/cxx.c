// What C++ needs when it throws nothing and uses no library class.
#include <malloc.h>
#include <stdlib.h>

#include "model.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

int __cxa_guard_acquire(const uint8_t *guard) { return *guard == 0; }
void __cxa_guard_release(uint8_t *guard) { *guard = 1; }
void __cxa_guard_abort(uint8_t *guard) {}
void __cxa_pure_virtual(void) { abort(); }
void __cxa_deleted_virtual(void) { abort(); }
void _ZSt9terminatev(void) { abort(); }

const char _ZSt7nothrow = 0;

static void *or_throw(void *block) {
  if (block == NULL) {
    hunt_unmodelled("throwing std::bad_alloc");
  }
  return block;
}

// operator new and operator delete, for one object or for an array.
#define ALLOCATION_OPERATORS(new, delete)                                                          \
  void *new##m(size_t size) { return or_throw(malloc(size)); }                                     \
  void *new##mRKSt9nothrow_t(size_t size, const void *tag) { return malloc(size); }                \
  void *new##mSt11align_val_t(size_t size, size_t alignment) {                                     \
    return or_throw(memalign(alignment, size));                                                    \
  }                                                                                                \
  void delete##Pv(void *block) { free(block); }                                                    \
  void delete##Pvm(void *block, size_t size) { free(block); }                                      \
  void delete##PvRKSt9nothrow_t(void *block, const void *tag) { free(block); }                     \
  void delete##PvSt11align_val_t(void *block, size_t alignment) { free(block); }                   \
  void delete##PvmSt11align_val_t(void *block, size_t size, size_t alignment) { free(block); }

ALLOCATION_OPERATORS(_Znw, _Zdl)
ALLOCATION_OPERATORS(_Zna, _Zda)
