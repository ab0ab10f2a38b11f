// Lets a fuzzed target keep files in /tmp, as many do. In a replay the harness holds them in memory.
// The link sends each of these calls to its __wrap_ function.
#include "../guards/temporary.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OWN(path, creates) hunt_own_temporary(path, creates, (char[PATH_MAX]){0})

#define WRAP(result, name, parameters, arguments)                                                  \
  result __real_##name parameters;                                                                 \
  result __wrap_##name parameters { return __real_##name arguments; }

// On x86-64 a mode that the caller left out is only a register that the kernel does not read.
#define SIZED(size)                                                                                \
  WRAP(int, open##size, (const char *path, int flags, mode_t mode), (OWN(path, flags & O_CREAT), flags, mode)) \
  WRAP(int, creat##size, (const char *path, mode_t mode), (OWN(path, 1), mode))                    \
  WRAP(FILE *, fopen##size, (const char *path, const char *mode), (OWN(path, *mode != 'r'), mode)) \
  WRAP(FILE *, freopen##size, (const char *path, const char *mode, FILE *file),                    \
       (OWN(path, *mode != 'r'), mode, file))                                                      \
  WRAP(int, __xstat##size, (int version, const char *path, void *status), (version, OWN(path, 0), status)) \
  WRAP(int, __lxstat##size, (int version, const char *path, void *status), (version, OWN(path, 0), status)) \
  FILE *__wrap_tmpfile##size(void) { return fdopen((int)syscall(SYS_memfd_create, "tmpfile", 0), "w+"); }
SIZED() SIZED(64)

WRAP(int, access, (const char *path, int mode), (OWN(path, 0), mode))
WRAP(int, unlink, (const char *path), (OWN(path, 0)))
WRAP(int, remove, (const char *path), (OWN(path, 0)))
WRAP(int, rename, (const char *from, const char *to), (OWN(from, 0), OWN(to, 1)))
