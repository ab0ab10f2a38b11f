// Handlers, fibers and recursion depth: control flow on one stack.
//
// A computation suspends by setting osp_suspending and returning. Each caller
// on the way sees the flag, saves its frame on the heap and returns too, until
// the handler or the scheduler that it is bound for clears the flag. A frame is
// a closure of one argument: calling the outermost one rebuilds the stack and
// hands the argument to the innermost. Frames never change, so a continuation
// can run more than once.
#ifndef OSPREY_CONTROL_H
#define OSPREY_CONTROL_H

#include <stdbool.h>

#include "osprey.h"

// A closure is the address of {code, captured...}; its code takes the closure
// and then the arguments.
typedef osp_value (*osp_code1)(osp_value closure, osp_value argument);
typedef osp_value (*osp_code2)(osp_value closure, osp_value first, osp_value second);

typedef struct {
  osp_code1 code;
  osp_value inner; // the frame that this one was calling
  osp_value point; // which call that was
  osp_value saved[];
} osp_frame;

// Flags of an arm. With none, the arm runs where the operation is performed
// and gets its handler; otherwise it runs at the handler and gets a continuation.
enum {
  OSP_ARM_CAPTURES = 1,
  OSP_ARM_MANY = 2,    // the continuation may be resumed more than once
  OSP_ARM_ESCAPES = 4, // the continuation may outlive the arm
  OSP_ARM_MASKS = 8,   // it has no closure, and makes the next arm for its operation be skipped
};

typedef struct {
  osp_value operation; // its number, plus the identity of a capability
  osp_value flags;
  osp_value closure; // takes the operation's arguments, packed in one word
} osp_arm;

// One activation of a handler. Lowered code fills it in.
typedef struct {
  osp_value on_return; // a closure of one argument, or 0
  osp_value finally;   // likewise
  osp_value open_arms; // running arms that may still resume it again
  osp_value count;
  osp_arm arms[];
} osp_handler;

extern osp_value osp_suspending;

osp_value osp_save_frame(osp_value code, osp_value point, osp_value count);
osp_value osp_handle(osp_value handler, osp_value body);
osp_value osp_perform(osp_value operation, osp_value arguments, osp_value name);
osp_value osp_resume(osp_value continuation, osp_value value);
osp_value osp_instance_new(void);
// Ends the handled computation from an arm that runs in place.
osp_value osp_abandon(osp_value handler, osp_value answer);
_Noreturn void osp_cannot_suspend(void);

// Word 0 of a fiber or a channel is its number, which is how it prints.
void osp_fibers_start(osp_value symbolic_choices, osp_value switches);
// Comes before whatever may stop the running fiber, with the address of an osp_place.
void osp_fiber_at(osp_value place);
void osp_fibers_finish(void);
osp_value osp_fiber_spawn(osp_value body);
osp_value osp_fiber_await(osp_value fiber);
osp_value osp_fiber_done(osp_value fiber);
osp_value osp_fiber_yield(void);
// Comes before a perform: a yield that only a symbolic schedule takes.
osp_value osp_fiber_preempt(void);
osp_value osp_fiber_sleep(osp_value millis);
osp_value osp_channel_new(osp_value capacity);
// A channel from outside the hunted function, in which a list of items waits.
osp_value osp_channel_given(osp_value items);
osp_value osp_channel_send(osp_value channel, osp_value item);
osp_value osp_channel_recv(osp_value channel);
// Waits until one of a list of channels has an item or, where `sends` is true,
// room, and gives the first such place. If `limited`, it gives the list's length
// once `millis` have passed. The _now functions then do not let another fiber in.
osp_value osp_first_ready(osp_value channels, osp_value sends, osp_value limited, osp_value millis);
osp_value osp_send_now(osp_value channel, osp_value item);
osp_value osp_recv_now(osp_value channel);
// Programs declare this with `extern` themselves.
int64_t fiber_set_deterministic_mode(bool enabled);

// How many recursive calls are open.
extern osp_value osp_depth;

void osp_reserve_stack(void);
_Noreturn void osp_stack_overflow(void);
osp_value osp_probe(osp_value argument, osp_value depth);

// The rest joins effect.c and fiber.c.

typedef struct osp_scope {
  struct osp_scope *outer;
  osp_handler *handler;
  const void *fiber; // whose stack the handler is on
} osp_scope;

// Where a suspension is bound, and why.
typedef struct {
  osp_handler *target; // NULL for the scheduler
  const osp_arm *arm;  // NULL if the computation is being abandoned
  osp_value value;     // the operation's arguments, or the handler's answer
} osp_flight;

extern osp_scope *osp_handlers;
extern const void *osp_running_fiber;
extern uint64_t osp_running_arms;

// Starts a suspension. Its value, once resumed, is what the resumer passes.
osp_value osp_suspend(osp_flight flight);

// Ends one, and gives the outermost frame.
osp_value osp_land(osp_flight *flight);

// Calls next(result, first, second): now, or if the call that gave `result`
// suspended, when that call has finished.
typedef osp_value (*osp_step)(osp_value result, osp_value first, osp_value second);
osp_value osp_then(osp_value result, osp_step next, osp_value first, osp_value second);

static inline osp_value osp_call(osp_value closure, osp_value argument) {
  return (*(osp_code1 *)closure)(closure, argument);
}

#endif
