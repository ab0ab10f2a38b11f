// What fiber.c, which runs the fibers, shares with schedule.c.
#ifndef OSPREY_FIBER_H
#define OSPREY_FIBER_H

#include "control.h"

// A point at which a fiber may stop. Numbers count from 1.
typedef struct {
  osp_value number;
  osp_value text; // such as "recv at main.osp:4"
} osp_place;

typedef enum {
  FOR_TURN,
  FOR_FIBER,
  FOR_TIME,
  FOR_ROOM,
  FOR_ITEM,
  FOR_ANSWER,
  FOR_CHOICE,
  FOR_CHOICE_OR_TIME,
} wait_kind;

typedef struct {
  wait_kind kind;
  osp_value object; // a fiber, a time or a channel
  osp_value item;   // to send, or a choice
} wait;

// The channels of a `select`, and whether each is sent to.
typedef struct {
  const osp_list *channels, *sends;
} choice;

typedef struct fiber {
  osp_value number;
  struct fiber *next; // in the queue
  osp_value frames;   // at first its body
  osp_value value;    // for its frames; at last its result
  bool done;
  osp_scope *inherited; // the handlers where it was spawned
  osp_scope *handlers;  // and where it waits
  const wait *wait;
  uint64_t ordinal;     // 0 for the main fiber
  const osp_place *spawned, *place;
  osp_flight request; // has a target until some fiber takes it up
} fiber;

typedef struct message {
  osp_value item;
  struct message *next;
} message;

typedef struct {
  osp_value number;
  int64_t room;
  message *oldest, *newest;
  bool given; // by the caller of a hunted function
} channel;

// A hunt may leave the default order of the fibers in one of two ways: at any
// of the first few choices, or a few times anywhere.
void osp_schedule_start(uint64_t symbolic_choices, uint64_t switches);
bool osp_choices_left(void);
uint64_t osp_choose(uint64_t count);
bool osp_switches_left(void);
bool osp_switch_here(void);
uint64_t osp_switch_to(uint64_t count);

// These put the order in the witness, for the report.
void osp_note_spawn(const fiber *f);
void osp_note_turn(const fiber *stopped, const fiber *next);

// Ends the program, none of whose fibers in the queue can run.
_Noreturn void osp_deadlock(const fiber *queue);

#endif
