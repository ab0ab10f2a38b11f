// Fibers and channels on one stack, in virtual time.
//
// The main fiber never suspends to wait: it runs the scheduler on top of its
// own stack. Any other fiber that must wait suspends to that scheduler. An
// operation whose handler lies on another fiber's stack becomes a request,
// which that fiber performs in its stead the next time it waits.
#include <stddef.h>

#include "fiber.h"

enum { SWITCHES_PER_MILLISECOND = 100 };

static const wait turn = {.kind = FOR_TURN};
static const wait answer = {.kind = FOR_ANSWER};

static fiber main_fiber;
static fiber *running = &main_fiber;
static fiber *queue, *queue_end; // the waiting fibers, longest wait first
static osp_value last_number;
static int64_t now;
static uint64_t switches;
static uint64_t open_requests;
static uint64_t spawned;
static const fiber *latest = &main_fiber; // to have had a turn
static const fiber *giving_way;           // although it could go on
static bool deterministic;

void osp_fibers_start(osp_value symbolic_choices, osp_value switches) {
  osp_schedule_start(symbolic_choices, switches);
  osp_running_fiber = &main_fiber;
}

void osp_fiber_at(osp_value place) { running->place = (const osp_place *)place; }

int64_t fiber_set_deterministic_mode(bool enabled) {
  deterministic = enabled;
  return 0;
}

static bool exploring(void) { return osp_choices_left() && !deterministic; }
static bool switching(void) { return osp_switches_left() && !deterministic; }

static void enqueue(fiber *f, const wait *w) {
  f->wait = w;
  f->next = NULL;
  *(queue ? &queue_end->next : &queue) = f;
  queue_end = f;
}

static fiber *dequeue(fiber *f) {
  fiber *before = NULL;
  for (fiber *other = queue; other != f; other = other->next) {
    before = other;
  }
  *(before ? &before->next : &queue) = f->next;
  if (queue_end == f) {
    queue_end = before;
  }
  return f;
}

// Finds a fiber whose request is for a handler on the stack of `owner`.
static fiber *requester(const fiber *owner) {
  for (fiber *f = open_requests ? queue : NULL; f != NULL; f = f->next) {
    for (osp_scope *s = owner->handlers; s != NULL && s->fiber == owner; s = s->outer) {
      if (s->handler == f->request.target) {
        return f;
      }
    }
  }
  return NULL;
}

static uint64_t first_ready(const choice *among) {
  uint64_t i = 0;
  for (; i < among->channels->length; i++) {
    const channel *c = (channel *)among->channels->items[i];
    if (among->sends->items[i] ? c->room > 0 : c->oldest != NULL) {
      break;
    }
  }
  return i;
}

static bool is_timed(const wait *w) { return w->kind == FOR_TIME || w->kind == FOR_CHOICE_OR_TIME; }

static bool is_over(const wait *w) {
  switch (w->kind) {
  case FOR_CHOICE:
  case FOR_CHOICE_OR_TIME:
    return first_ready((choice *)w->item) < ((choice *)w->item)->channels->length ||
           (is_timed(w) && (int64_t)w->object <= now);
  case FOR_TURN:
    return true;
  case FOR_FIBER:
    return ((fiber *)w->object)->done;
  case FOR_TIME:
    return (int64_t)w->object <= now;
  case FOR_ROOM:
    return ((channel *)w->object)->room > 0;
  case FOR_ITEM:
    return ((channel *)w->object)->oldest != NULL;
  default:
    return false;
  }
}

static bool can_run(const fiber *f) {
  return is_over(f->wait) || (f->wait != &answer && requester(f) != NULL);
}

// Does what a fiber waited to do.
static osp_value complete(const wait *w) {
  channel *c = w->kind == FOR_ROOM || w->kind == FOR_ITEM ? (channel *)w->object : NULL;
  if (w->kind == FOR_ROOM) {
    message *m = (message *)osp_alloc(sizeof(message));
    m->item = w->item;
    *(c->oldest ? &c->newest->next : &c->oldest) = m;
    c->newest = m;
    c->room--;
  } else if (w->kind == FOR_ITEM) {
    message *m = c->oldest;
    c->oldest = m->next;
    c->room++;
    return m->item;
  } else if (w->kind == FOR_CHOICE || w->kind == FOR_CHOICE_OR_TIME) {
    return first_ready((choice *)w->item);
  }
  return w->kind == FOR_FIBER ? ((fiber *)w->object)->value : 0;
}

// Moves the clock to the first sleeper's time; false if no fiber sleeps.
static bool pass_time(void) {
  const wait *first = NULL;
  for (fiber *f = queue; f != NULL; f = f->next) {
    if (is_timed(f->wait) && (!first || (int64_t)f->wait->object < (int64_t)first->object)) {
      first = f->wait;
    }
  }
  if (first != NULL && first->kind == FOR_CHOICE_OR_TIME && deterministic) {
    ((wait *)first)->object = (osp_value)now; // nothing is left that could change the choice
  } else if (first != NULL) {
    osp_sleep(first->object - (osp_value)now);
    now = (int64_t)first->object;
  }
  return first != NULL;
}

// Gives the nth fiber that can run, or NULL. The main fiber comes first, unless it yields.
static fiber *candidate(uint64_t n) {
  bool main_first = main_fiber.wait != &turn && can_run(&main_fiber);
  if (main_first && n-- == 0) {
    return &main_fiber;
  }
  for (fiber *f = queue; f != NULL; f = f->next) {
    if (!(main_first && f == &main_fiber) && can_run(f) && n-- == 0) {
      return f;
    }
  }
  return NULL;
}

// Gives the fiber that runs next. `first` is the one that would by default.
static fiber *chosen(fiber *first) {
  const fiber *passed_over = giving_way;
  giving_way = NULL;
  if (!exploring() && passed_over == NULL) {
    if (!switching() || candidate(1) == NULL || !osp_switch_here()) {
      return first;
    }
    passed_over = first;
  }
  uint64_t count = 0, skipped = 0;
  for (fiber *f; (f = candidate(count)) != NULL; count++) {
    skipped = f == passed_over ? count : skipped;
  }
  if (count == 1) {
    return first;
  }
  if (passed_over == NULL) {
    return candidate(osp_choose(count));
  }
  uint64_t other = osp_switch_to(count - 1);
  return candidate(other < skipped ? other : other + 1);
}

// Whether the running fiber stops here, although it could go on. Fibers take
// turns at a handler, so none does inside an arm.
static bool gives_way(void) {
  if (!switching() || osp_running_arms > 0) {
    return false;
  }
  const fiber *other = queue;
  while (other != NULL && !can_run(other)) {
    other = other->next;
  }
  if (other == NULL || !osp_switch_here()) {
    return false;
  }
  giving_way = running;
  return true;
}

static fiber *pick(void) {
  // Switches take a little time too, or fibers that are always busy would starve a sleeper.
  if (++switches % SWITCHES_PER_MILLISECOND == 0 && now < INT64_MAX) {
    now++;
  }
  fiber *first;
  while ((first = candidate(0)) == NULL) {
    if (!pass_time()) {
      osp_before_deadlock();
      osp_deadlock(queue);
    }
  }
  fiber *next = chosen(first);
  if (next != latest) {
    osp_note_turn(latest, next);
    latest = next;
  }
  return dequeue(next);
}

// Runs a fiber other than the main one until it ends or has to wait.
static void run(fiber *f) {
  osp_running_fiber = running = f;
  osp_handlers = f->inherited;
  uint64_t arms = osp_running_arms;
  osp_running_arms = 0;
  f->value = osp_call(f->frames, f->value);
  osp_running_arms = arms;
  osp_handlers = main_fiber.handlers;
  osp_running_fiber = running = &main_fiber;
  if (!osp_suspending) {
    f->done = true;
    return;
  }
  f->frames = osp_land(&f->request);
  if (f->request.target != NULL) {
    open_requests++;
    enqueue(f, &answer);
  }
}

static osp_value wait_in_line(const wait *w);

static osp_value request_answered(osp_value value, osp_value asker, osp_value w) {
  ((fiber *)asker)->value = value;
  ((fiber *)asker)->wait = &turn;
  return wait_in_line((const wait *)w);
}

static osp_value wake(osp_value ignored, osp_value w, osp_value unused) {
  (void)ignored;
  (void)unused;
  fiber *asker = requester(running);
  if (asker == NULL) {
    return complete((const wait *)w);
  }
  osp_flight request = asker->request;
  asker->request.target = NULL;
  open_requests--;
  return osp_then(osp_suspend(request), request_answered, (osp_value)asker, w);
}

static osp_value wait_in_line(const wait *w) {
  running->handlers = osp_handlers;
  enqueue(running, w);
  if (running != &main_fiber) {
    return osp_then(osp_suspend((osp_flight){.target = NULL}), wake, (osp_value)w, 0);
  }
  for (fiber *f = pick(); f != &main_fiber; f = pick()) {
    run(f);
  }
  return wake(0, (osp_value)w, 0);
}

static osp_value wait_for(wait_kind kind, osp_value object, osp_value item) {
  wait *w = (wait *)osp_alloc(sizeof(wait));
  w->kind = kind;
  w->object = object;
  w->item = item;
  return is_over(w) && !exploring() && !gives_way() ? complete(w) : wait_in_line(w);
}

osp_value osp_fiber_yield(void) { return deterministic || !queue ? 0 : wait_in_line(&turn); }

osp_value osp_fiber_preempt(void) {
  return (exploring() && osp_running_arms == 0) || gives_way() ? osp_fiber_yield() : 0;
}

void osp_fibers_finish(void) {
  main_fiber.place = NULL;
  osp_fiber_yield();
}

static osp_value give_fiber(osp_value ignored, osp_value f, osp_value unused) {
  (void)ignored;
  (void)unused;
  return f;
}

osp_value osp_fiber_spawn(osp_value body) {
  fiber *f = (fiber *)osp_alloc(sizeof(fiber));
  f->number = ++last_number;
  f->frames = body;
  f->inherited = osp_handlers;
  f->ordinal = ++spawned;
  f->spawned = running->place;
  osp_note_spawn(f);
  enqueue(f, &turn);
  return osp_then(exploring() || gives_way() ? osp_fiber_yield() : 0, give_fiber, (osp_value)f, 0);
}

osp_value osp_fiber_await(osp_value f) { return wait_for(FOR_FIBER, f, 0); }

static osp_value time_after(int64_t millis) {
  return (osp_value)(millis > INT64_MAX - now ? INT64_MAX : now + millis);
}

osp_value osp_fiber_sleep(osp_value millis) {
  osp_before_sleep();
  return (int64_t)millis <= 0 ? 0 : wait_for(FOR_TIME, time_after((int64_t)millis), 0);
}

static osp_value give_done(osp_value ignored, osp_value f, osp_value unused) {
  (void)ignored;
  (void)unused;
  return ((fiber *)f)->done;
}

// A probe takes a millisecond, so that a polling loop lets the others make progress.
osp_value osp_fiber_done(osp_value f) {
  if (deterministic || ((fiber *)f)->done) {
    return 1;
  }
  if (switching() && osp_switch_here()) {
    return osp_switch_to(1); // the probe came before the others had their turn
  }
  return exploring() ? osp_then(osp_fiber_yield(), give_done, f, 0)
                     : osp_then(osp_fiber_sleep(1), give_done, f, 0);
}

osp_value osp_channel_new(osp_value capacity) {
  if ((int64_t)capacity <= 0) {
    osp_fatal("fatal: a channel's capacity must be positive");
  }
  channel *c = (channel *)osp_alloc(sizeof(channel));
  c->number = ++last_number;
  c->room = (int64_t)capacity;
  return (osp_value)c;
}

osp_value osp_channel_given(osp_value items) {
  osp_value c = osp_channel_new(INT64_MAX);
  ((channel *)c)->given = true;
  for (uint64_t i = 0; i < ((osp_list *)items)->length; i++) {
    osp_send_now(c, ((osp_list *)items)->items[i]);
  }
  return c;
}

osp_value osp_channel_send(osp_value c, osp_value item) { return wait_for(FOR_ROOM, c, item); }

osp_value osp_channel_recv(osp_value c) { return wait_for(FOR_ITEM, c, 0); }

osp_value osp_first_ready(osp_value channels, osp_value sends, osp_value limited, osp_value millis) {
  choice *among = (choice *)osp_alloc(sizeof(choice));
  among->channels = (osp_list *)channels;
  among->sends = (osp_list *)sends;
  int64_t patience = (int64_t)millis;
  if (deterministic) {
    patience = INT64_MAX;
  } else if (patience <= 0) {
    patience = queue != NULL && !exploring(); // a poll is a probe, as in osp_fiber_done
  }
  return wait_for(limited ? FOR_CHOICE_OR_TIME : FOR_CHOICE, time_after(patience), (osp_value)among);
}

osp_value osp_send_now(osp_value c, osp_value item) { return complete(&(wait){FOR_ROOM, c, item}); }

osp_value osp_recv_now(osp_value c) { return complete(&(wait){FOR_ITEM, c, 0}); }
