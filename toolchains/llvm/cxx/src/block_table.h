// The live blocks that came from operator new, in a native program, each with a note that is not 0.
//
// It runs inside the allocator's hooks, so it takes its memory from mmap, where LeakSanitizer does
// not look for pointers either.
#ifndef HUNT_LIBCXX_BLOCK_TABLE_H
#define HUNT_LIBCXX_BLOCK_TABLE_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

class block_table {
public:
  void put(const void *block, uint16_t note) {
    locked guard(busy);
    if (2 * count >= capacity) {
      grow();
    }
    insert(uintptr_t(note) << ADDRESS_BITS | uintptr_t(block));
    count++;
  }

  // Removes a block and returns its note, or 0 if it is absent.
  uint16_t take(const void *block) {
    locked guard(busy);
    if (count == 0) {
      return 0;
    }
    size_t at = slot_of(uintptr_t(block));
    uint16_t note = slots[at] >> ADDRESS_BITS;
    if (note != 0) {
      remove(at);
      count--;
    }
    return note;
  }

private:
  // A slot holds a note above an address.
  static constexpr uintptr_t ADDRESS_BITS = 48, ADDRESS = (uintptr_t(1) << ADDRESS_BITS) - 1;

  struct locked {
    explicit locked(bool &flag) : flag(flag) {
      while (__atomic_test_and_set(&flag, __ATOMIC_ACQUIRE)) {
      }
    }
    ~locked() { __atomic_clear(&flag, __ATOMIC_RELEASE); }
    bool &flag;
  };

  size_t next(size_t at) const { return (at + 1) & (capacity - 1); }

  // The block's slot, or the empty one where it belongs.
  size_t slot_of(uintptr_t block) const {
    size_t at = (block * 0x9e3779b97f4a7c15 >> 32) & (capacity - 1);
    while (slots[at] != 0 && (slots[at] & ADDRESS) != block) {
      at = next(at);
    }
    return at;
  }

  void insert(uintptr_t entry) { slots[slot_of(entry & ADDRESS)] = entry; }

  void remove(size_t at) {
    slots[at] = 0;
    for (at = next(at); slots[at] != 0; at = next(at)) {
      uintptr_t displaced = slots[at];
      slots[at] = 0;
      insert(displaced);
    }
  }

  // The system calls are direct, since the replay harness stands in for mmap.
  void grow() {
    uintptr_t *old = slots;
    size_t old_capacity = capacity;
    capacity = capacity == 0 ? 4096 : 2 * capacity;
    long mapped = syscall(SYS_mmap, nullptr, capacity * sizeof *slots, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
    if (mapped == -1) {
      abort();
    }
    slots = reinterpret_cast<uintptr_t *>(mapped);
    for (size_t at = 0; at < old_capacity; at++) {
      if (old[at] != 0) {
        insert(old[at]);
      }
    }
    if (old != nullptr) {
      syscall(SYS_munmap, old, old_capacity * sizeof *old);
    }
  }

  uintptr_t *slots = nullptr;
  size_t capacity = 0, count = 0;
  bool busy = false;
};

#endif
