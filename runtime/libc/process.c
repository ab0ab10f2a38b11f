// The process: exit handlers, the environment (empty at first) and identity.
#include <errno.h>
#include <signal.h>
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

static exit_handler *latest_handler;

// Of the default priority, so it runs before the destructors that have one.
__attribute__((destructor)) static void run_exit_handlers(void) {
  while (latest_handler != NULL) {
    const exit_handler *handler = latest_handler;
    latest_handler = handler->earlier;
    if (handler->plain != NULL) {
      handler->plain();
    } else {
      handler->with_argument(handler->argument);
    }
  }
}

static int add_handler(exit_handler handler) {
  handler.earlier = latest_handler;
  latest_handler = memcpy(hunt_private(sizeof handler), &handler, sizeof handler);
  return 0;
}

int atexit(void (*handler)(void)) { return add_handler((exit_handler){.plain = handler}); }

__attribute__((weak)) void *__dso_handle;

int __cxa_atexit(void (*handler)(void *), void *argument, void *library) {
  (void)library;
  return add_handler((exit_handler){.with_argument = handler, .argument = argument});
}

static char *no_variables[1];
char **environ = no_variables;

char *program_invocation_name = "program", *program_invocation_short_name = "program";

// The variable's slot, or the NULL that ends the list.
static char **slot_of(const char *name, size_t length) {
  char **slot = environ;
  while (*slot != NULL && (strncmp(*slot, name, length) != 0 || (*slot)[length] != '=')) {
    slot++;
  }
  return slot;
}

char *getenv(const char *name) {
  size_t length = strlen(name);
  char *variable = *slot_of(name, length);
  return variable != NULL ? variable + length + 1 : NULL;
}

char *secure_getenv(const char *name) { return getenv(name); }

int putenv(char *variable) {
  char **slot = slot_of(variable, strcspn(variable, "="));
  if (*slot == NULL) {
    size_t count = (size_t)(slot - environ);
    environ = memcpy(hunt_private((count + 2) * sizeof *slot), environ, count * sizeof *slot);
    slot = environ + count;
  }
  *slot = variable;
  return 0;
}

static int is_valid_name(const char *name) {
  if (*name == '\0' || strchr(name, '=') != NULL) {
    errno = EINVAL;
    return 0;
  }
  return 1;
}

int setenv(const char *name, const char *value, int overwrites) {
  if (!is_valid_name(name)) {
    return -1;
  }
  if (!overwrites && getenv(name) != NULL) {
    return 0;
  }
  return putenv((char *)hunt_joined(hunt_joined(name, "="), value));
}

int unsetenv(const char *name) {
  if (!is_valid_name(name)) {
    return -1;
  }
  for (char **slot = slot_of(name, strlen(name)); *slot != NULL; slot++) {
    slot[0] = slot[1];
  }
  return 0;
}

pid_t getpid(void) { return 1000; }
int getpagesize(void) { return 4096; }

long sysconf(int name) {
  if (name == _SC_PAGESIZE) {
    return getpagesize();
  }
  if (name != _SC_NPROCESSORS_ONLN && name != _SC_NPROCESSORS_CONF) {
    hunt_unmodelled("sysconf");
  }
  return 1;
}

// A handler runs only when the program raises its signal.
static sighandler_t signal_handlers[NSIG];

sighandler_t signal(int number, sighandler_t handler) {
  if (number <= 0 || number >= NSIG) {
    errno = EINVAL;
    return SIG_ERR;
  }
  sighandler_t before = signal_handlers[number];
  signal_handlers[number] = handler;
  return before;
}

sighandler_t __sysv_signal(int number, sighandler_t handler) { return signal(number, handler); }

int raise(int number) {
  sighandler_t handler = number > 0 && number < NSIG ? signal_handlers[number] : SIG_DFL;
  if (handler == SIG_DFL && number == SIGABRT) {
    abort();
  }
  if (handler == SIG_DFL) {
    hunt_unmodelled("raise");
  }
  if (handler != SIG_IGN) {
    handler(number);
  }
  return 0;
}
