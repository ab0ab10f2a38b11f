// The process: exit handlers and identity.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

typedef struct exit_handler {
  void (*plain)(void);
  void (*with_argument)(void *);
  void *argument;
  struct exit_handler *earlier;
} exit_handler;

// The destructors of thread-local objects run before the others.
static exit_handler *thread_handlers, *process_handlers;

// Of the default priority, so it runs before the destructors that have one.
__attribute__((destructor)) static void run_exit_handlers(void) {
  while (thread_handlers != NULL || process_handlers != NULL) {
    exit_handler **latest = thread_handlers != NULL ? &thread_handlers : &process_handlers;
    const exit_handler *handler = *latest;
    *latest = handler->earlier;
    if (handler->plain != NULL) {
      handler->plain();
    } else {
      handler->with_argument(handler->argument);
    }
  }
}

static int add_handler(exit_handler **latest, exit_handler handler) {
  handler.earlier = *latest;
  *latest = memcpy(hunt_private(sizeof handler), &handler, sizeof handler);
  return 0;
}

int atexit(void (*handler)(void)) {
  return add_handler(&process_handlers, (exit_handler){.plain = handler});
}

__attribute__((weak)) void *__dso_handle;

int __cxa_atexit(void (*handler)(void *), void *argument, void *library) {
  (void)library;
  return add_handler(&process_handlers,
                     (exit_handler){.with_argument = handler, .argument = argument});
}

__attribute__((weak)) int __cxa_thread_atexit_impl(void (*handler)(void *), void *argument,
                                                   void *library) {
  (void)library;
  return add_handler(&thread_handlers,
                     (exit_handler){.with_argument = handler, .argument = argument});
}

char *program_invocation_name = "target", *program_invocation_short_name = "target";

pid_t getpid(void) {
  ASSUMED("process-id", "the process's number is 1000");
  return 1000;
}

int getpagesize(void) { return 4096; }

long sysconf(int name) {
  if (name == _SC_PAGESIZE) {
    return getpagesize();
  }
  if (name != _SC_NPROCESSORS_ONLN && name != _SC_NPROCESSORS_CONF) {
    hunt_unmodelled("sysconf");
  }
  ASSUMED("processors", "there is one processor");
  return 1;
}
