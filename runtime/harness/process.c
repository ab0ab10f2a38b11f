// What a replay starts with: its arguments, its variables and its standard streams.
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

// ---- Arguments and variables ----

typedef struct labelled {
  const char *text, *label;
  struct labelled *next;
} labelled;

static labelled *texts;

const char *hunt_label_of(const char *text) {
  for (const labelled *known = texts; known != NULL; known = known->next) {
    if (known->text == text) {
      return known->label;
    }
  }
  return NULL;
}

// A block that ASan guards, and that no allocation policy or leak check sees.
static void *guarded(size_t size) {
  extern __typeof__(calloc) __interceptor_calloc;
  extern __attribute__((weak)) void __lsan_ignore_object(const void *block);
  void *block = __interceptor_calloc(1, size);
  if (__lsan_ignore_object != NULL) {
    __lsan_ignore_object(block);
  }
  return block;
}

static char *make_text(const char *prefix, const char *name, const char *label) {
  uint32_t size;
  const char *bytes = (const char *)hunt_witness_find(name, &size);
  size_t skipped = strlen(prefix), length = size > 0 ? strnlen(bytes, size) : 0;
  char *block = memcpy(guarded(skipped + length + 1), prefix, skipped);
  if (length > 0) {
    memcpy(block + skipped, bytes, length);
  }
  labelled *added = hunt_private(sizeof *added);
  *added = (labelled){block + skipped, label, texts};
  texts = added;
  return block;
}

int hunt_command_line(char ***vector, char *program, int most, int may_be_given) {
  (void)most, (void)may_be_given;
  uint32_t count = hunt_witness_number(HUNT_ARGUMENT_COUNT, 0);
  if (count > 0) {
    *vector = guarded((count + 1) * sizeof **vector);
    **vector = program;
  }
  for (uint32_t i = 1; i < count; i++) {
    char name[HUNT_NAME_SIZE], label[HUNT_NAME_SIZE];
    (*vector)[i] = make_text("", hunt_numbered(name, HUNT_ARGUMENT, i),
                             hunt_joined(hunt_numbered(label, "argv[", i), "]"));
  }
  return (int)count;
}

HUNT_AT_START static void set_variables(void) {
  hunt_object set;
  for (uint32_t i = 0; hunt_witness_next(&i, HUNT_VARIABLE_SET, &set);) {
    if (set.size == 1 && *set.bytes != 0) {
      putenv(make_text(hunt_joined(set.name, "="), hunt_joined(HUNT_VARIABLE, set.name),
                       hunt_joined("$", set.name)));
    }
  }
}

// ---- The standard streams ----

static const replay_file *input;
static struct stat outputs[2];

int hunt_is_output(int descriptor) {
  struct stat status;
  hunt_kernel_status(descriptor, &status);
  for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
    if (status.st_dev == outputs[i].st_dev && status.st_ino == outputs[i].st_ino) {
      return 1;
    }
  }
  return 0;
}

static void pipe_stdin(void) {
  uint32_t size;
  const uint8_t *bytes = hunt_witness_find("stdin", &size);
  long length = (long)least(size, hunt_witness_number("stdin.len", 0));
  int ends[2];
  if (pipe2(ends, O_NONBLOCK) != 0 ||
      (length > fcntl(ends[1], F_GETPIPE_SZ) && fcntl(ends[1], F_SETPIPE_SZ, (int)length) < 0) ||
      syscall(SYS_write, ends[1], bytes, length) != length) {
    hunt_unmodelled("more input than a replay's pipe holds");
  }
  fcntl(ends[0], F_SETFL, 0);
  dup2(ends[0], STDIN_FILENO);
  close(ends[0]);
  close(ends[1]);
}

// The program may close stderr, or send it elsewhere.
static void keep_reports(void) {
  const char *log = __sanitizer_get_report_path();
  if (log == NULL || *log == '\0') {
    int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, HUNT_FIRST_DESCRIPTOR);
    __sanitizer_set_report_fd((void *)(intptr_t)(copy >= 0 ? copy : STDERR_FILENO));
  }
}

HUNT_AT_START static void prepare_streams(void) {
  keep_reports();
  if (hunt_witness_number(HUNT_STDIN_KIND, HUNT_STDIN_FILE) != HUNT_STDIN_FILE) {
    pipe_stdin();
  }
  input = hunt_adopt(STDIN_FILENO, "stdin");
  hunt_kernel_status(STDOUT_FILENO, &outputs[0]);
  hunt_kernel_status(STDERR_FILENO, &outputs[1]);
}

HUNT_REPLACEABLE int isatty(int descriptor) {
  struct termios settings;
  if (syscall(SYS_ioctl, descriptor, TCGETS, &settings) == 0) {
    return 1;
  }
  if (errno == EBADF) {
    return 0;
  }
  errno = ENOTTY;
  return hunt_is_output(descriptor)
             ? hunt_witness_number(HUNT_OUTPUT_TERMINAL, 0) != 0
             : hunt_file_at(descriptor) == input &&
                   hunt_witness_number(HUNT_STDIN_KIND, 0) == HUNT_STDIN_TERMINAL;
}
