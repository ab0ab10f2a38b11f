// The engine's other calls in a replay.
#include "witness.h"

#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Goes where the sanitizers report, since the program may have closed stderr.
static void say(const char *line) { __sanitizer_report_error_summary(line); }

void klee_silent_exit(int status) {
  fflush(stdout);
  _exit(status);
}

void klee_assume(uintptr_t condition) {
  if (!condition) {
    say("replay: the witness breaks an assumption");
    klee_silent_exit(0);
  }
}

void hunt_fail(const char *finding_class, const char *message) {
  fflush(stdout);
  say(hunt_joined(hunt_joined("hunt: ", finding_class), hunt_joined(": ", message)));
  abort();
}

void klee_report_error(const char *file, int line, const char *message, const char *suffix) {
  (void)file, (void)line;
  char finding_class[64];
  snprintf(finding_class, sizeof finding_class, "%.*s", (int)strcspn(suffix, "."), suffix);
  hunt_fail(finding_class, message);
}

void klee_assert_fail(const char *condition, const char *file, unsigned line,
                      const char *function) {
  fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
  abort();
}

void klee_abort(void) { abort(); }

void klee_check_memory_access(const void *address, size_t size) {
  for (size_t i = 0; i < size; i++) {
    (void)((const volatile uint8_t *)address)[i];
  }
}

unsigned klee_is_symbolic(uintptr_t value) { return (void)value, 0; }
void klee_prefer_cex(void *address, uintptr_t condition) { (void)address, (void)condition; }
void klee_print_expr(const char *message, ...) { (void)message; }
void hunt_note_assumption(const char *kind, const char *text) { (void)kind, (void)text; }
void hunt_postpone(void) {}
void klee_warning(const char *message) { (void)message; }
void klee_warning_once(const char *message) { (void)message; }
int32_t klee_get_value_i32(int32_t value) { return value; }
int64_t klee_get_value_i64(int64_t value) { return value; }
long klee_get_valuel(long value) { return value; }
long long klee_get_valuell(long long value) { return value; }
uint64_t hunt_concrete_size(uint64_t size, const char *what) { return (void)what, size; }

float klee_get_valuef(float value) { return value; }
double klee_get_valued(double value) { return value; }
void klee_posix_prefer_cex(void *address, uintptr_t condition) { (void)address, (void)condition; }
void klee_print_range(const char *name, int value) { (void)name, (void)value; }
void klee_mark_global(void *address) { (void)address; }
void klee_set_forking(unsigned forks) { (void)forks; }
void klee_stack_trace(void) {}
void klee_open_merge(void) {}
void klee_close_merge(void) {}
int klee_get_errno(void) { return 0; }
unsigned klee_is_replay(void) { return 0; } // as in the hunt, so that the path is the same

// Nothing native stands for these.
void klee_get_obj_size(void) { hunt_unmodelled("klee_get_obj_size in a replay"); }
void klee_define_fixed_object(void) { hunt_unmodelled("klee_define_fixed_object in a replay"); }

// The model marks each argument that a format from the input asks for, and sets
// the mark to 1 once it has the argument.
int hunt_witness_lacks_argument(char conversion) {
  hunt_object mark;
  for (uint32_t i = 0; hunt_witness_next(&i, HUNT_FORMAT_MARK, &mark);) {
    if (*mark.name == conversion && mark.size == 1 && *mark.bytes != 1) {
      return 1;
    }
  }
  return 0;
}
