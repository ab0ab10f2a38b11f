// The orders in which a hunt runs the fibers, and what it tells of them.
//
// A switch is a step at which another fiber runs than would by default. A path
// first draws schedule.switches, the most that it will make, so that the orders
// with few get their share of the search however many there are with more.
// Switch N comes after schedule.at.N chances to switch have passed since the one
// before, and goes to the other fiber schedule.to.N.
#include "fiber.h"
#include "internal.h"

static uint64_t choices_allowed, choices_made;
static uint64_t switches_allowed, switches_made;

void osp_schedule_start(uint64_t symbolic_choices, uint64_t switches) {
  choices_allowed = symbolic_choices;
  switches_allowed = switches;
}

bool osp_choices_left(void) { return choices_made < choices_allowed; }

uint64_t osp_choose(uint64_t count) {
  return osp_sym_choice(JOIN(LITERAL("schedule."), osp_int_to_string(choices_made++)), count);
}

bool osp_switches_left(void) { return switches_made < switches_allowed; }

static uint64_t chances_passed;

bool osp_switch_here(void) {
#ifdef OSP_HUNTING
  static bool drawn;
  static uint32_t *at;
  if (!drawn) {
    drawn = true;
    switches_allowed = osp_sym_choice(LITERAL("schedule.switches"), switches_allowed + 1);
  }
  if (!osp_switches_left()) {
    return false;
  }
  if (chances_passed == 0) {
    char name[HUNT_NAME_SIZE];
    at = hunt_private(sizeof *at); // KLEE gives one block one name
    klee_make_symbolic(at, sizeof *at, hunt_numbered(name, "schedule.at.", switches_made));
  }
  return forked(*at <= chances_passed++);
#else
  return false;
#endif
}

uint64_t osp_switch_to(uint64_t count) {
  chances_passed = 0;
  return osp_sym_choice(JOIN(LITERAL("schedule.to."), osp_int_to_string(switches_made++)), count);
}

#ifdef OSP_SYMBOLIC

// The report reads the notes model.spawn.FIBER.PLACE and
// model.turn.STOPPED.PLACE.NEXT, where place 0 is a fiber's end.
enum { MOST_NOTES = 64 };

static void note(const char *kind, const uint64_t *numbers, uint64_t count) {
  char name[2 * HUNT_NAME_SIZE];
  for (uint64_t i = 0; i < count; i++) {
    size_t length = strlen(hunt_numbered(name, i == 0 ? kind : name, numbers[i]));
    name[length] = i + 1 < count ? '.' : '\0';
    name[length + 1] = '\0';
  }
  uint8_t unused;
  klee_make_symbolic(&unused, sizeof unused, count > 0 ? name : kind);
}

static uint64_t number_of(const osp_place *place) { return place != NULL ? place->number : 0; }

void osp_note_spawn(const fiber *f) {
  if (f->ordinal <= MOST_NOTES) {
    note("model.spawn.", (uint64_t[]){f->ordinal, number_of(f->spawned)}, 2);
  }
}

void osp_note_turn(const fiber *stopped, const fiber *next) {
  static uint64_t turns;
  if (turns < MOST_NOTES) {
    uint64_t place = stopped->done ? 0 : number_of(stopped->place);
    note("model.turn.", (uint64_t[]){stopped->ordinal, place, next->ordinal}, 3);
  } else if (turns == MOST_NOTES) {
    note("model.turn.more", NULL, 0);
  }
  turns += turns <= MOST_NOTES;
}

#else

void osp_note_spawn(const fiber *f) { (void)f; }
void osp_note_turn(const fiber *stopped, const fiber *next) { (void)stopped, (void)next; }

#endif

static bool waits_for_outside(const wait *w) {
  if (w->kind == FOR_CHOICE) {
    const osp_list *channels = AS(choice, w->item)->channels;
    for (uint64_t i = 0; i < channels->length; i++) {
      if (AS(channel, channels->items[i])->given) {
        return true;
      }
    }
  }
  return w->kind == FOR_ITEM && AS(channel, w->object)->given;
}

static osp_value name_of(const fiber *f) {
  return f->ordinal == 0 ? LITERAL("main") : JOIN(LITERAL("fiber "), osp_int_to_string(f->ordinal));
}

static osp_value waiting_words(const fiber *f) {
  osp_value words = JOIN(name_of(f), LITERAL(" waits"));
  if (f->wait->kind == FOR_FIBER) {
    words = JOIN(words, LITERAL(" for "), name_of(AS(fiber, f->wait->object)));
  }
  return f->place != NULL ? JOIN(words, LITERAL(" in "), f->place->text) : words;
}

void osp_deadlock(const fiber *queue) {
  enum { MOST_NAMED = 8 };
  osp_value message = LITERAL("deadlock: ");
  uint64_t count = 0;
  for (const fiber *f = queue; f != NULL; f = f->next, count++) {
    osp_assume(!waits_for_outside(f->wait));
    if (count < MOST_NAMED) {
      message = JOIN(message, count > 0 ? LITERAL("; ") : LITERAL(""), waiting_words(f));
    }
  }
  if (count > MOST_NAMED) {
    message = JOIN(message, LITERAL("; and "), osp_int_to_string(count - MOST_NAMED), LITERAL(" more"));
  }
  hunt_fail("abort", osp_terminated(message));
}
