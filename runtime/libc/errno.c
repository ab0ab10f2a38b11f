// errno and its messages.
#include <errno.h>
#include <string.h>

#include "model.h"

int *__errno_location(void) {
  static int error;
  return &error;
}

int hunt_error(int error) {
  errno = error;
  return -1;
}

static const char *const messages[] = {
    [0] = "Success",
    [EPERM] = "Operation not permitted",
    [ENOENT] = "No such file or directory",
    [ESRCH] = "No such process",
    [EINTR] = "Interrupted system call",
    [EIO] = "Input/output error",
    [ENXIO] = "No such device or address",
    [E2BIG] = "Argument list too long",
    [ENOEXEC] = "Exec format error",
    [EBADF] = "Bad file descriptor",
    [ECHILD] = "No child processes",
    [EAGAIN] = "Resource temporarily unavailable",
    [ENOMEM] = "Cannot allocate memory",
    [EACCES] = "Permission denied",
    [EFAULT] = "Bad address",
    [ENOTBLK] = "Block device required",
    [EBUSY] = "Device or resource busy",
    [EEXIST] = "File exists",
    [EXDEV] = "Invalid cross-device link",
    [ENODEV] = "No such device",
    [ENOTDIR] = "Not a directory",
    [EISDIR] = "Is a directory",
    [EINVAL] = "Invalid argument",
    [ENFILE] = "Too many open files in system",
    [EMFILE] = "Too many open files",
    [ENOTTY] = "Inappropriate ioctl for device",
    [ETXTBSY] = "Text file busy",
    [EFBIG] = "File too large",
    [ENOSPC] = "No space left on device",
    [ESPIPE] = "Illegal seek",
    [EROFS] = "Read-only file system",
    [EMLINK] = "Too many links",
    [EPIPE] = "Broken pipe",
    [EDOM] = "Numerical argument out of domain",
    [ERANGE] = "Numerical result out of range",
    [EDEADLK] = "Resource deadlock avoided",
    [ENAMETOOLONG] = "File name too long",
    [ENOSYS] = "Function not implemented",
    [ENOTEMPTY] = "Directory not empty",
    [EOVERFLOW] = "Value too large for defined data type",
    [EILSEQ] = "Invalid or incomplete multibyte or wide character",
    [ENOTSUP] = "Operation not supported",
    [ETIMEDOUT] = "Connection timed out",
};

char *strerror(int error) {
  static char unknown[32];
  size_t count = sizeof messages / sizeof *messages;
  const char *known =
      (unsigned)error < count ? messages[hunt_concrete((unsigned)error, count)] : NULL;
  if (known != NULL) {
    return (char *)known;
  }
  if (between((unsigned)error, 1, EHWPOISON)) {
    ASSUMED("strerror", "the message of a rare error is \"Unknown error N\"");
  }
  snprintf(unknown, sizeof unknown, "Unknown error %d", error);
  return unknown;
}

char *strerror_r(int error, char *buffer, size_t size) {
  (void)buffer, (void)size;
  return strerror(error);
}

int __xpg_strerror_r(int error, char *buffer, size_t size) {
  return (size_t)snprintf(buffer, size, "%s", strerror(error)) < size ? 0 : ERANGE;
}
