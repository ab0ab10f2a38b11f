// Stands in for an engine when the model is built as a native shared library.
// Every value is a constant; no file exists at first, and any can be written.
#include <stddef.h>
#include <stdint.h>

void *memalign(size_t alignment, size_t size);
void *memset(void *block, int byte, size_t size);
int strncmp(const char *left, const char *right, size_t limit);

const uint64_t hunt_input_bytes = 8;

void *hunt_private_memalign(size_t alignment, size_t size) { return memalign(alignment, size); }
unsigned klee_is_symbolic(uintptr_t value) { return (void)value, 0; }
int64_t klee_get_value_i64(int64_t value) { return value; }
void klee_check_memory_access(const void *address, size_t size) { (void)address, (void)size; }
void klee_prefer_cex(void *object, uintptr_t condition) { (void)object, (void)condition; }
void hunt_note_assumption(const char *kind, const char *text) { (void)kind, (void)text; }

void klee_make_symbolic(void *address, size_t size, const char *name) {
  memset(address, 0, size);
  *(uint8_t *)address = strncmp(name, "file.wok:", 9) == 0;
}

// The test program defines this.
_Noreturn void model_stopped(const char *message);

void klee_silent_exit(int status) { (void)status, model_stopped("klee_silent_exit"); }

void klee_assume(uintptr_t condition) {
  if (!condition) {
    model_stopped("a false assumption");
  }
}

void klee_report_error(const char *file, int line, const char *message, const char *suffix) {
  (void)file, (void)line, (void)suffix, model_stopped(message);
}
