// The objects of a replay. They are found by name, so the ones that only the libc
// model makes do no harm; one that the witness lacks is all zeros.
#include "witness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
  const uint8_t *bytes;
  uint32_t size;
} field;

typedef struct {
  field name, contents;
  int served;
} object;

static object *objects;
static uint32_t object_count;

static _Noreturn void refuse(const char *path, const char *reason) {
  fprintf(stderr, "hunt: KTEST_FILE %s %s\n", path, reason);
  _exit(2);
}

static field take(field *rest, uint32_t size) {
  if (size > rest->size) {
    refuse(getenv("KTEST_FILE"), "is cut short");
  }
  field taken = {rest->bytes, size};
  *rest = (field){rest->bytes + size, rest->size - size};
  return taken;
}

static uint32_t take_number(field *rest) {
  const uint8_t *b = take(rest, 4).bytes;
  return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static field take_counted(field *rest) { return take(rest, take_number(rest)); }

// Goes to the kernel directly, since open is one of the calls taken over.
static field map_file(const char *path) {
  int descriptor = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
  off_t size = descriptor < 0 ? -1 : lseek(descriptor, 0, SEEK_END);
  void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (size <= 0 || bytes == MAP_FAILED) {
    refuse(path, "cannot be read");
  }
  close(descriptor);
  return (field){bytes, (uint32_t)size};
}

static void load(void) {
  const char *path = objects == NULL ? getenv("KTEST_FILE") : NULL;
  if (path == NULL) {
    return;
  }
  field rest = map_file(path);
  if (memcmp(take(&rest, 5).bytes, "KTEST", 5) != 0) {
    refuse(path, "is not a .ktest file");
  }
  uint32_t version = take_number(&rest);
  for (uint32_t arguments = take_number(&rest); arguments > 0; arguments--) {
    take_counted(&rest);
  }
  take(&rest, version >= 2 ? 8 : 0);
  object_count = take_number(&rest);
  if (object_count > rest.size / 8) {
    refuse(path, "is cut short");
  }
  objects = hunt_private(object_count * sizeof *objects);
  for (uint32_t i = 0; i < object_count; i++) {
    objects[i].name = take_counted(&rest);
    objects[i].contents = take_counted(&rest);
  }
}

static object *find(const char *name, int skips_served) {
  load();
  size_t length = strlen(name);
  for (uint32_t i = 0; i < object_count; i++) {
    object *candidate = &objects[i];
    if (candidate->name.size == length && memcmp(candidate->name.bytes, name, length) == 0 &&
        !(skips_served && candidate->served)) {
      return candidate;
    }
  }
  return NULL;
}

const uint8_t *hunt_witness_find(const char *name, uint32_t *size) {
  const object *found = find(name, 0);
  *size = found != NULL ? found->contents.size : 0;
  return found != NULL ? found->contents.bytes : NULL;
}

int hunt_has_witness(void) {
  load();
  return objects != NULL;
}

int hunt_witness_next(uint32_t *index, const char *prefix, hunt_object *result) {
  load();
  for (size_t length = strlen(prefix); *index < object_count;) {
    const object *next = &objects[(*index)++];
    if (next->name.size >= length && memcmp(next->name.bytes, prefix, length) == 0) {
      size_t rest = next->name.size - length;
      *result = (hunt_object){memcpy(hunt_private(rest + 1), next->name.bytes + length, rest),
                              next->contents.bytes, next->contents.size};
      return 1;
    }
  }
  return 0;
}

uint32_t hunt_witness_number(const char *name, uint32_t otherwise) {
  uint32_t size;
  const uint8_t *bytes = hunt_witness_find(name, &size);
  if (size == 0 || size > sizeof otherwise) {
    return otherwise;
  }
  uint32_t value = 0;
  memcpy(&value, bytes, size);
  return value;
}

void klee_make_symbolic(void *address, size_t size, const char *name) {
  object *found = find(name != NULL && *name != '\0' ? name : "unnamed", 1);
  memset(address, 0, size);
  if (found != NULL) {
    found->served = 1;
    memcpy(address, found->contents.bytes, least(size, found->contents.size));
  }
}

// Mapped, so that neither LeakSanitizer nor an allocation policy sees it.
void *hunt_private(size_t size) {
  enum { CHUNK = 1 << 20 };
  static uint8_t *next;
  static size_t left;
  size = (size | 15) + 1;
  if (size > left) {
    left = size > CHUNK ? size : CHUNK;
    next = mmap(NULL, left, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (next == MAP_FAILED) {
      hunt_unmodelled("a block too large for a replay");
    }
  }
  left -= size;
  next += size;
  return next - size;
}
