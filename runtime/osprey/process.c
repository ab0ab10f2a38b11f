// Child processes. Process N does not start if process.N.fails is set. Otherwise
// it writes the streams process.N.stdout and .stderr, and ends with process.N.status.
#include "outside.h"

enum event { WROTE_STDOUT = 1, WROTE_STDERR, EXITED };

typedef struct {
  osp_value handle, prefix, status;
  osp_callback callback;
  enum event next_event;
  int is_released;
} process;

// No slot is ever freed, since Osprey never uses a process's number again.
static osp_handles processes;

static osp_value deliver(osp_value ignored, osp_value subject, osp_value unused) {
  (void)ignored, (void)unused;
  process *child = AS(process, subject);
  while (child->next_event <= EXITED) {
    enum event event = child->next_event++;
    osp_value stream = event == WROTE_STDOUT ? LITERAL("stdout") : LITERAL("stderr");
    osp_value data = event == EXITED ? osp_int_to_string(child->status)
                                     : osp_sym_string(JOIN(child->prefix, stream));
    if (event == EXITED || !forked(osp_string_is_empty(data))) {
      const osp_value arguments[] = {child->handle, event, data};
      return osp_then(osp_call_back(&child->callback, arguments, 3), deliver, subject, 0);
    }
  }
  return osp_success(child->handle);
}

static void deliver_late(osp_value subject) { deliver(0, subject, 0); }

osp_value osp_spawn_process(osp_value command, osp_value callback) {
  static uint64_t attempts;
  ONLY_IN_A_HUNT("spawnProcess");
  osp_string_owned(command);
  osp_value prefix = osp_next_prefix(LITERAL("process."), &attempts);
  if (osp_happens(prefix, LITERAL("fails"))) {
    return FAILURE("Error");
  }
  ASSUMED("process", "a child process changes no file, and gives its output, its errors and its "
                     "status in one event each, at once or at the program's next wait");
  process *child = NEW(process, 1);
  *child = (process){
      .handle = osp_handle_open(&processes, WORD(child)),
      .prefix = prefix,
      .status = osp_any_between(prefix, LITERAL("status"), -1, UINT8_MAX), // -1 after a signal
      .callback = {callback, osp_handlers},
      .next_event = WROTE_STDOUT,
  };
  prefer(child, child->status == 0);
  prefer(child, child->status == 1);
  if (osp_happens_now()) {
    return deliver(0, WORD(child), 0);
  }
  osp_at_next_wait(deliver_late, WORD(child));
  return osp_success(child->handle);
}

static process *find_process(osp_value handle) {
  const osp_value *slot = osp_handle_slot(&processes, handle);
  return slot != NULL && !AS(process, *slot)->is_released ? AS(process, *slot) : NULL;
}

osp_value osp_await_process(osp_value handle) {
  ONLY_IN_A_HUNT("awaitProcess");
  osp_wait();
  const process *child = find_process(handle);
  return child != NULL ? child->status : BAD_HANDLE;
}

osp_value osp_cleanup_process(osp_value handle) {
  ONLY_IN_A_HUNT("cleanupProcess");
  process *child = find_process(handle);
  if (child != NULL) {
    child->is_released = 1;
    child->next_event = EXITED + 1;
  }
  return 0;
}
