// mmap. A mapping is a block of whole pages, and that of a file is a private copy.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#include "model.h"

// Makes a whole block read-only, or writable again. Only the built-in engine does.
void hunt_set_writable(void *block, int is_writable);

// Forbids all access to a part of a block, or allows it again. Likewise.
void hunt_set_accessible(void *start, size_t size, int is_accessible);

enum { PAGE = 4096 };

typedef struct mapping {
  uint8_t *start;
  size_t size;
  size_t backed; // the pages past a file's end cannot be touched
  int is_writable;
  int is_reserved; // no page can be touched
  int may_write;
  struct mapping *next;
} mapping;

static mapping *mappings;

static size_t whole_pages(size_t size) {
  return hunt_concrete_size(size / PAGE + (size % PAGE != 0), "mmap of symbolic size") * PAGE;
}

static void protect(mapping *owner, size_t offset, size_t size, int protection) {
  int is_whole = size == owner->size, is_writable = (protection & PROT_WRITE) != 0;
  if (protection == PROT_NONE) {
    hunt_set_accessible(owner->start + offset, size, 0);
    owner->is_reserved |= is_whole;
    return;
  }
  if (is_writable != owner->is_writable) {
    if (!is_whole && !owner->is_reserved) {
      hunt_unmodelled("a mapping that is read-only in part");
    }
    hunt_set_writable(owner->start, owner->is_writable = is_writable);
  }
  hunt_set_accessible(owner->start + offset, least(size, excess(owner->backed, offset)), 1);
  owner->is_reserved = 0;
}

static hunt_file *file_to_map(int descriptor) {
  const hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL) {
    return NULL;
  }
  if ((cursor->flags & O_ACCMODE) == O_WRONLY) {
    errno = EACCES;
    return NULL;
  }
  if (!hunt_can_seek(cursor) || hunt_is_directory(cursor->file) ||
      cursor->file->kind == HUNT_DEVICE) {
    errno = ENODEV;
    return NULL;
  }
  return cursor->file;
}

static void *refuse(int error) {
  errno = error;
  return MAP_FAILED;
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
  (void)address;
  if (size == 0 || offset < 0 || offset % PAGE != 0 || !(flags & (MAP_SHARED | MAP_PRIVATE))) {
    return refuse(EINVAL);
  }
  hunt_file *file = flags & MAP_ANONYMOUS ? NULL : file_to_map(descriptor);
  if (file == NULL && !(flags & MAP_ANONYMOUS)) {
    return MAP_FAILED;
  }
  int may_write = file == NULL || !(flags & MAP_SHARED);
  if ((flags & MAP_FIXED) || (!may_write && (protection & PROT_WRITE))) {
    hunt_unmodelled("mmap with MAP_FIXED, or of a shared writable file");
  }
  ASSUMED("mmap", "mmap has the memory that it asks for, and a mapped file does not change");
  size = whole_pages(size);
  mapping *made = hunt_private(sizeof *made);
  *made = (mapping){hunt_private(size), size, size, 1, 0, may_write, mappings};
  mappings = made;
  if (file != NULL) {
    hunt_cursor reader = {.file = file, .position = hunt_enumerate((uint64_t)offset)};
    hunt_file_size(file);
    made->backed = whole_pages(hunt_cursor_read(&reader, made->start, size));
    if (made->backed < size) {
      hunt_set_accessible(made->start + made->backed, size - made->backed, 0);
    }
  }
  if (protection != (PROT_READ | PROT_WRITE)) {
    protect(made, 0, size, protection);
  }
  return made->start;
}

void *mmap64(void *address, size_t size, int protection, int flags, int descriptor,
             off64_t offset) {
  return mmap(address, size, protection, flags, descriptor, offset);
}

// Sets the protection of some pages of one mapping.
static int change(void *address, size_t size, int protection) {
  uintptr_t at = hunt_enumerate((uintptr_t)address);
  mapping *owner = mappings;
  while (owner != NULL && at - (uintptr_t)owner->start >= owner->size) {
    owner = owner->next;
  }
  size_t offset = owner != NULL ? at - (uintptr_t)owner->start : 0;
  if (owner == NULL ? at == (uintptr_t)MAP_FAILED : offset % PAGE != 0) {
    return hunt_error(EINVAL);
  }
  size = whole_pages(size);
  if (owner == NULL || size > owner->size - offset ||
      (!owner->may_write && (protection & PROT_WRITE))) {
    hunt_unmodelled("munmap or mprotect outside a mapping, or to write a shared file");
  }
  if (size > 0) {
    protect(owner, offset, size, protection);
  }
  return 0;
}

int mprotect(void *address, size_t size, int protection) {
  return change(address, size, protection);
}

int munmap(void *address, size_t size) {
  return size == 0 ? hunt_error(EINVAL) : change(address, size, PROT_NONE);
}

int msync(void *address, size_t size, int flags) { return (void)address, (void)size, (void)flags, 0; }

int madvise(void *address, size_t size, int advice) {
  (void)address, (void)size;
  if (advice == MADV_DONTNEED || advice == MADV_FREE || advice == MADV_REMOVE) {
    hunt_unmodelled("madvise that discards pages");
  }
  return 0;
}
