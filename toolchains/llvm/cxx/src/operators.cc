// operator new and operator delete. They call malloc, so that a hunt's allocation policy holds for
// them, and check that each block is released in the way that fits its allocation.
//
// A program may replace any of them. The others then forward to it, as the standard says.
#include <malloc.h>

#include "port.h"

using std::align_val_t, std::nothrow_t;

namespace {

void *allocate(block_family family, size_t size, size_t alignment) {
  for (;;) {
    if (void *block = alignment == UNALIGNED ? malloc(size) : memalign(alignment, size)) {
      __hunt_mark_block(block, family, alignment);
      return block;
    }
    std::new_handler make_room = std::get_new_handler();
    if (make_room == nullptr) {
      throw std::bad_alloc();
    }
    make_room();
  }
}

void release(void *block, block_family family, size_t size, size_t alignment) {
  if (block != nullptr) {
    __hunt_unmark_block(block, family, size, alignment);
    free(block);
  }
}

template <class Allocate> void *or_null(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

template <class Function> bool same(Function *own, std::type_identity_t<Function> *linked) { return own == linked; }

} // namespace

// Each operator that others forward to has a second name, which tells whether it was replaced.
#define DEFAULT(own) __attribute__((weak, alias(#own)))
#define REPLACEABLE __attribute__((weak))

// clang-format off
extern "C" {
void *__hunt_new(size_t size) { return allocate(FROM_NEW, size, UNALIGNED); }
void *__hunt_new_aligned(size_t size, align_val_t to) { return allocate(FROM_NEW, size, size_t(to)); }
void __hunt_delete(void *block) noexcept { release(block, FROM_NEW, UNSIZED, UNALIGNED); }
void __hunt_delete_aligned(void *block, align_val_t to) noexcept { release(block, FROM_NEW, UNSIZED, size_t(to)); }

void __hunt_delete_array(void *block) noexcept {
  same(__hunt_delete, operator delete) ? release(block, FROM_NEW_ARRAY, UNSIZED, UNALIGNED) : operator delete(block);
}

void __hunt_delete_array_aligned(void *block, align_val_t to) noexcept {
  same(__hunt_delete_aligned, operator delete) ? release(block, FROM_NEW_ARRAY, UNSIZED, size_t(to)) : operator delete(block, to);
}
}

DEFAULT(__hunt_new) void *operator new(size_t);
DEFAULT(__hunt_new_aligned) void *operator new(size_t, align_val_t);
DEFAULT(__hunt_delete) void operator delete(void *) noexcept;
DEFAULT(__hunt_delete_aligned) void operator delete(void *, align_val_t) noexcept;
DEFAULT(__hunt_delete_array) void operator delete[](void *) noexcept;
DEFAULT(__hunt_delete_array_aligned) void operator delete[](void *, align_val_t) noexcept;

REPLACEABLE void *operator new[](size_t size) {
  return same(__hunt_new, operator new) ? allocate(FROM_NEW_ARRAY, size, UNALIGNED) : operator new(size);
}

REPLACEABLE void *operator new[](size_t size, align_val_t to) {
  return same(__hunt_new_aligned, operator new) ? allocate(FROM_NEW_ARRAY, size, size_t(to)) : operator new(size, to);
}

REPLACEABLE void operator delete(void *block, size_t size) noexcept {
  same(__hunt_delete, operator delete) ? release(block, FROM_NEW, size, UNALIGNED) : operator delete(block);
}

REPLACEABLE void operator delete(void *block, size_t size, align_val_t to) noexcept {
  same(__hunt_delete_aligned, operator delete) ? release(block, FROM_NEW, size, size_t(to)) : operator delete(block, to);
}

REPLACEABLE void operator delete[](void *block, size_t size) noexcept {
  bool own = same(__hunt_delete, operator delete) && same(__hunt_delete_array, operator delete[]);
  own ? release(block, FROM_NEW_ARRAY, size, UNALIGNED) : operator delete[](block);
}

REPLACEABLE void operator delete[](void *block, size_t size, align_val_t to) noexcept {
  bool own = same(__hunt_delete_aligned, operator delete) && same(__hunt_delete_array_aligned, operator delete[]);
  own ? release(block, FROM_NEW_ARRAY, size, size_t(to)) : operator delete[](block, to);
}

REPLACEABLE void *operator new(size_t size, const nothrow_t &) noexcept { return or_null([=] { return operator new(size); }); }
REPLACEABLE void *operator new[](size_t size, const nothrow_t &) noexcept { return or_null([=] { return operator new[](size); }); }
REPLACEABLE void *operator new(size_t size, align_val_t to, const nothrow_t &) noexcept { return or_null([=] { return operator new(size, to); }); }
REPLACEABLE void *operator new[](size_t size, align_val_t to, const nothrow_t &) noexcept { return or_null([=] { return operator new[](size, to); }); }
REPLACEABLE void operator delete(void *block, const nothrow_t &) noexcept { operator delete(block); }
REPLACEABLE void operator delete[](void *block, const nothrow_t &) noexcept { operator delete[](block); }
REPLACEABLE void operator delete(void *block, align_val_t to, const nothrow_t &) noexcept { operator delete(block, to); }
REPLACEABLE void operator delete[](void *block, align_val_t to, const nothrow_t &) noexcept { operator delete[](block, to); }
// clang-format on
