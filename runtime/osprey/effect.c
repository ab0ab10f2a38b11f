// Deep effect handlers. control.h describes how a computation suspends.
#include <stddef.h>

#include "control.h"

osp_value osp_suspending;
osp_scope *osp_handlers;
const void *osp_running_fiber;
uint64_t osp_running_arms;

static osp_flight in_flight;
static osp_value outermost_frame;
static bool passed_finalizer; // by the suspension in flight

// Set while a dropped continuation's stack is rebuilt only to be unwound.
static osp_flight dropping;

typedef struct {
  osp_handler *handler;
  osp_value frames;
  osp_value flags;
  bool holds_finalizer;
  bool resumed;
} continuation;

osp_value osp_save_frame(osp_value code, osp_value point, osp_value count) {
  osp_frame *frame = (osp_frame *)osp_alloc(sizeof(osp_frame) + count * sizeof(osp_value));
  frame->code = (osp_code1)code;
  frame->inner = outermost_frame;
  frame->point = point;
  outermost_frame = (osp_value)frame;
  return outermost_frame;
}

static osp_value suspension_ends(osp_value frame, osp_value value) {
  (void)frame;
  if (dropping.target == NULL) {
    return value;
  }
  osp_flight unwind = dropping;
  dropping.target = NULL;
  return osp_suspend(unwind);
}

osp_value osp_suspend(osp_flight flight) {
  static const osp_code1 innermost_frame = suspension_ends;
  in_flight = flight;
  outermost_frame = (osp_value)&innermost_frame;
  passed_finalizer = false;
  osp_suspending = 1;
  return 0;
}

osp_value osp_land(osp_flight *flight) {
  *flight = in_flight;
  osp_suspending = 0;
  return outermost_frame;
}

static osp_value step_resumes(osp_value self, osp_value value) {
  osp_frame *frame = (osp_frame *)self;
  return osp_then(osp_call(frame->inner, value), (osp_step)frame->point, frame->saved[0],
                  frame->saved[1]);
}

osp_value osp_then(osp_value result, osp_step next, osp_value first, osp_value second) {
  if (!osp_suspending) {
    return next(result, first, second);
  }
  osp_frame *frame = (osp_frame *)osp_save_frame((osp_value)step_resumes, (osp_value)next, 2);
  frame->saved[0] = first;
  frame->saved[1] = second;
  return 0;
}

osp_value osp_abandon(osp_value handler, osp_value answer) {
  return osp_suspend((osp_flight){.target = (osp_handler *)handler, .value = answer});
}

void osp_cannot_suspend(void) { osp_unsupported("suspending inside a callback from C"); }

static osp_value keep_answer(osp_value ignored, osp_value answer, osp_value unused) {
  (void)ignored;
  (void)unused;
  return answer;
}

static osp_value keep_unwinding(osp_value ignored, osp_value target, osp_value answer) {
  (void)ignored;
  return osp_abandon(target, answer);
}

// Ends an activation, unless an arm may yet run it again.
static osp_value finalize(osp_value answer, osp_value self, osp_value unused) {
  osp_handler *handler = (osp_handler *)self;
  if (handler->finally == 0 || handler->open_arms > 0) {
    return answer;
  }
  return osp_then(osp_call(handler->finally, 0), keep_answer, answer, unused);
}

static osp_value run_handled(osp_handler *handler, osp_value body, osp_value argument);

static osp_value handler_resumes(osp_value self, osp_value value) {
  osp_frame *frame = (osp_frame *)self;
  return run_handled((osp_handler *)frame->point, frame->inner, value);
}

// Drops the continuation of an arm that has given its answer.
static osp_value arm_ends(osp_value answer, osp_value self, osp_value unused) {
  continuation *k = (continuation *)self;
  if (k->flags & OSP_ARM_MANY) {
    k->handler->open_arms--;
  }
  if (k->resumed) {
    return k->flags & OSP_ARM_MANY ? finalize(answer, (osp_value)k->handler, unused) : answer;
  }
  if (k->flags & OSP_ARM_ESCAPES) {
    return answer;
  }
  if (!k->holds_finalizer) {
    return finalize(answer, (osp_value)k->handler, unused);
  }
  dropping = (osp_flight){.target = k->handler, .value = answer};
  return run_handled(k->handler, k->frames, 0);
}

static osp_value call_arm(const osp_arm *arm, osp_value arguments, osp_value context) {
  osp_running_arms++;
  osp_value result = (*(osp_code2 *)arm->closure)(arm->closure, arguments, context);
  osp_running_arms--;
  return result;
}

static osp_value reenter_arm(osp_value frames, osp_value value) {
  osp_running_arms++;
  osp_value result = osp_call(frames, value);
  osp_running_arms--;
  return result;
}

static osp_value arm_resumes(osp_value self, osp_value value);

// If an arm is itself abandoned, its continuation is dropped on the way out.
static osp_value settle_arm(osp_value answer, continuation *k) {
  if (!osp_suspending) {
    return arm_ends(answer, (osp_value)k, 0);
  }
  if (in_flight.target != NULL && in_flight.arm == NULL) {
    osp_flight unwind;
    osp_land(&unwind);
    return osp_then(arm_ends(0, (osp_value)k, 0), keep_unwinding, (osp_value)unwind.target,
                    unwind.value);
  }
  passed_finalizer |= k->holds_finalizer || k->handler->finally != 0;
  osp_save_frame((osp_value)arm_resumes, (osp_value)k, 0);
  return 0;
}

static osp_value arm_resumes(osp_value self, osp_value value) {
  osp_frame *frame = (osp_frame *)self;
  return settle_arm(reenter_arm(frame->inner, value), (continuation *)frame->point);
}

static osp_value run_arm(osp_handler *handler) {
  osp_flight flight;
  continuation *k = (continuation *)osp_alloc(sizeof(continuation));
  k->frames = osp_land(&flight);
  k->handler = handler;
  k->flags = flight.arm->flags;
  k->holds_finalizer = passed_finalizer;
  if (k->flags & OSP_ARM_MANY) {
    handler->open_arms++;
  }
  return settle_arm(call_arm(flight.arm, flight.value, (osp_value)k), k);
}

// Calls a handler's body, or the frames that it left, with the handler installed.
static osp_value run_handled(osp_handler *handler, osp_value body, osp_value argument) {
  osp_scope *scope = (osp_scope *)osp_alloc(sizeof(osp_scope));
  scope->outer = osp_handlers;
  scope->handler = handler;
  scope->fiber = osp_running_fiber;
  osp_handlers = scope;
  osp_value result = osp_call(body, argument);
  osp_handlers = scope->outer;

  if (!osp_suspending) {
    osp_value answer = handler->on_return ? osp_call(handler->on_return, result) : result;
    return osp_then(answer, finalize, (osp_value)handler, 0);
  }
  if (in_flight.target != NULL && in_flight.arm == NULL) {
    osp_flight unwind;
    osp_land(&unwind);
    osp_value answer = finalize(unwind.value, (osp_value)handler, 0);
    if (unwind.target == handler) {
      return answer;
    }
    return osp_then(answer, keep_unwinding, (osp_value)unwind.target, unwind.value);
  }
  if (in_flight.target == handler) {
    return run_arm(handler);
  }
  passed_finalizer |= handler->finally != 0;
  osp_save_frame((osp_value)handler_resumes, (osp_value)handler, 0);
  return 0;
}

osp_value osp_handle(osp_value handler, osp_value body) {
  return run_handled((osp_handler *)handler, body, 0);
}

static osp_value resumed_resumes(osp_value self, osp_value value);

// A computation that an arm resumes is no part of that arm.
static osp_value leave_resumed(osp_value answer, uint64_t arms) {
  osp_running_arms = arms;
  if (osp_suspending) {
    osp_save_frame((osp_value)resumed_resumes, 0, 0);
  }
  return answer;
}

static osp_value resumed_resumes(osp_value self, osp_value value) {
  uint64_t arms = osp_running_arms;
  osp_running_arms = 0;
  return leave_resumed(osp_call(((osp_frame *)self)->inner, value), arms);
}

osp_value osp_resume(osp_value self, osp_value value) {
  continuation *k = (continuation *)self;
  if (k->resumed && !(k->flags & OSP_ARM_MANY)) {
    osp_fatal("fatal: a one-shot continuation was resumed a second time");
  }
  k->resumed = true;
  uint64_t arms = osp_running_arms;
  osp_running_arms = 0;
  return leave_resumed(run_handled(k->handler, k->frames, value), arms);
}

// Operations have numbers below 2^32.
osp_value osp_instance_new(void) {
  static osp_value made;
  return ++made << 32;
}

// Rebuilds the frames of an arm that ran in place, and so outside its own handler.
static osp_value in_place_resumes(osp_value self, osp_value value) {
  osp_frame *frame = (osp_frame *)self;
  osp_scope *inside = osp_handlers;
  osp_scope *scope = inside;
  while (scope->handler != (osp_handler *)frame->point) {
    scope = scope->outer;
  }
  osp_handlers = scope->outer;
  osp_value result = reenter_arm(frame->inner, value);
  osp_handlers = inside;
  if (osp_suspending) {
    osp_save_frame((osp_value)in_place_resumes, frame->point, 0);
  }
  return result;
}

osp_value osp_perform(osp_value operation, osp_value arguments, osp_value name) {
  osp_scope *inside = osp_handlers;
  uint64_t masks = 0;
  for (osp_scope *scope = inside; scope != NULL; scope = scope->outer) {
    osp_handler *handler = scope->handler;
    const osp_arm *arm = handler->arms;
    for (osp_value left = handler->count; left > 0; left--, arm++) {
      if (arm->operation != operation) {
        continue;
      }
      if (arm->flags & OSP_ARM_MASKS) {
        masks++;
        break;
      }
      if (masks > 0) {
        masks--;
        break;
      }
      if (arm->flags & OSP_ARM_CAPTURES) {
        return osp_suspend((osp_flight){.target = handler, .arm = arm, .value = arguments});
      }
      osp_handlers = scope->outer;
      osp_value result = call_arm(arm, arguments, (osp_value)handler);
      osp_handlers = inside;
      if (osp_suspending) {
        osp_save_frame((osp_value)in_place_resumes, (osp_value)handler, 0);
      }
      return result;
    }
  }
  osp_fatal((const char *)name);
}
