// Signals. A handler runs only when the program raises its signal.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

static struct sigaction actions[NSIG];

static int is_signal(int number) { return number > 0 && number < NSIG; }

int sigaction(int number, const struct sigaction *action, struct sigaction *before) {
  if (!is_signal(number) || (action != NULL && (number == SIGKILL || number == SIGSTOP))) {
    return hunt_error(EINVAL);
  }
  ASSUMED("signals", HUNT_NO_SIGNALS);
  struct sigaction *slot = &actions[hunt_concrete((unsigned)number, NSIG)], earlier = *slot;
  if (action != NULL) {
    *slot = *action;
  }
  if (before != NULL) {
    *before = earlier;
  }
  return 0;
}

static sighandler_t install(int number, sighandler_t handler, unsigned flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags}, before;
  return sigaction(number, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

sighandler_t signal(int number, sighandler_t handler) { return install(number, handler, 0); }

sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return install(number, handler, SA_RESETHAND | SA_NODEFER);
}

int raise(int number) {
  static int handlers_running;
  if (!is_signal(number)) {
    return number == 0 ? 0 : hunt_error(EINVAL);
  }
  struct sigaction *slot = &actions[hunt_concrete((unsigned)number, NSIG)], action = *slot;
  if (action.sa_handler == SIG_DFL && number == SIGABRT) {
    abort();
  }
  if (action.sa_handler == SIG_IGN) {
    return 0;
  }
  if (action.sa_handler == SIG_DFL || handlers_running > 0) {
    hunt_unmodelled("raise of a signal that has no handler, or inside a handler");
  }
  if ((unsigned)action.sa_flags & SA_RESETHAND) {
    slot->sa_handler = SIG_DFL;
  }
  handlers_running++;
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(number, &(siginfo_t){.si_signo = number, .si_code = SI_TKILL},
                        &(ucontext_t){0});
  } else {
    action.sa_handler(number);
  }
  handlers_running--;
  return 0;
}

unsigned alarm(unsigned seconds) {
  static unsigned pending;
  ASSUMED("signals", HUNT_NO_SIGNALS);
  unsigned left = pending;
  pending = seconds;
  return left;
}

int sigemptyset(sigset_t *set) { return memset(set, 0, sizeof *set), 0; }
int sigfillset(sigset_t *set) { return memset(set, 0xff, sizeof *set), 0; }

static int put_signal(sigset_t *set, int number, uint64_t is_member) {
  if (!is_signal(number)) {
    return hunt_error(EINVAL);
  }
  set->__val[0] = (set->__val[0] & ~(UINT64_C(1) << (number - 1))) | is_member << (number - 1);
  return 0;
}

int sigaddset(sigset_t *set, int number) { return put_signal(set, number, 1); }
int sigdelset(sigset_t *set, int number) { return put_signal(set, number, 0); }

int sigismember(const sigset_t *set, int number) {
  return is_signal(number) ? (int)(set->__val[0] >> (number - 1) & 1) : hunt_error(EINVAL);
}
