// What servers, clients and processes share: their objects, and their turns.
#include "outside.h"

#include <stdlib.h>

// A program that keeps its server alive by sleeping in a loop never ends by itself.
#define MOST_SLEEPS 50
#define SPELLED(number) #number
#define SLEEPS_TEXT(count)                                                                         \
  "a program that has slept " SPELLED(count) " times since it started a server does nothing more"

struct osp_bounds osp_bounds;
uint64_t osp_listeners, osp_listen_calls;
osp_value osp_serving, osp_state_changed, osp_documents_digest;

void osp_set_bounds(uint64_t requests, uint64_t items, uint64_t depth, uint64_t freedoms) {
#ifdef OSP_SYMBOLIC
  hunt_explores_environment = 1;
#else
  freedoms = 0;
#endif
  osp_bounds = (struct osp_bounds){requests, items, depth, freedoms};
}

osp_value osp_next_prefix(osp_value prefix, uint64_t *made) {
  return JOIN(prefix, osp_int_to_string((*made)++), LITERAL("."));
}

int osp_happens(osp_value prefix, osp_value field) {
  return forked(osp_sym_bool(JOIN(prefix, field)));
}

osp_value osp_any_between(osp_value prefix, osp_value field, int low, int high) {
#ifdef OSP_HUNTING
  return (osp_value)(int64_t)klee_range(low, high + 1, osp_terminated(JOIN(prefix, field)));
#else
  (void)low, (void)high;
  return osp_sym_int(JOIN(prefix, field)); // which refuses
#endif
}

int osp_happens_now(void) {
  static uint64_t choices;
  return osp_happens(osp_next_prefix(LITERAL("model.timing."), &choices), LITERAL("now"));
}

osp_value osp_call_back(const osp_callback *callback, const osp_value *arguments, int count) {
  typedef osp_value (*code3)(osp_value, osp_value, osp_value, osp_value);
  typedef osp_value (*code4)(osp_value, osp_value, osp_value, osp_value, osp_value);
  osp_value closure = callback->closure;
  const osp_value *a = arguments;
  osp_scope *current = osp_handlers;
  osp_handlers = callback->handlers;
  osp_value result = count == 3 ? (*AS(code3, closure))(closure, a[0], a[1], a[2])
                                : (*AS(code4, closure))(closure, a[0], a[1], a[2], a[3]);
  if (!osp_suspending) {
    osp_handlers = current;
  }
  return result;
}

typedef struct waiting_job {
  void (*run)(osp_value subject);
  osp_value subject;
  struct waiting_job *next;
} waiting_job;

static waiting_job *jobs;

void osp_at_next_wait(void (*job)(osp_value subject), osp_value subject) {
  waiting_job *added = NEW(waiting_job, 1), **end = &jobs;
  *added = (waiting_job){job, subject, NULL};
  while (*end != NULL) {
    end = &(*end)->next;
  }
  *end = added;
}

void osp_wait(void) {
  while (jobs != NULL) {
    const waiting_job *job = jobs;
    jobs = job->next;
    job->run(job->subject);
    if (osp_suspending) {
      osp_cannot_suspend();
    }
  }
}

void osp_before_sleep(void) {
  static uint64_t sleeps;
  osp_wait();
  if (osp_listeners + osp_listen_calls > 0 && ++sleeps > MOST_SLEEPS) {
    ASSUMED("server-lifetime", SLEEPS_TEXT(MOST_SLEEPS));
    exit(0);
  }
}

// To wait for ever is one more way to keep a server alive, but not to answer a request.
void osp_before_deadlock(void) {
  if (osp_listeners > 0 && osp_serving == 0) {
    ASSUMED("server-waits", "a program that waits for ever while its server listens means to");
    exit(0);
  }
}
