// The clocks. Each reading is the object clock.N, two 32-bit numbers for seconds
// and nanoseconds, no earlier than the last of the same clock and the sleep since.
#include <errno.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "../model.h"

enum { BILLION = 1000000000, CLOCKS = CLOCK_TAI + 1 };

// Sleeping longer between two readings moves no clock further, so that the state
// of a loop that only sleeps repeats.
enum { COUNTED_SLEEPS = 64 };

typedef struct {
  uint32_t seconds, nanoseconds;
} instant;

static struct {
  uint64_t seconds, nanoseconds; // the earliest that it can read next
  int sleeps_left;
} clocks[CLOCKS];

static instant now(clockid_t clock_id) {
  static uint64_t readings;
  ASSUMED("clock", "each clock reads a time from 1970 to 2106, and does not go backwards");
  char name[HUNT_NAME_SIZE];
  uint64_t seconds = clocks[clock_id].seconds, nanoseconds = clocks[clock_id].nanoseconds;
  instant fresh = {(uint32_t)seconds, (uint32_t)nanoseconds};
  if (IS_FREE_READING(hunt_numbered(name, "clock.", readings))) {
    klee_make_symbolic(&fresh, sizeof fresh, hunt_numbered(name, "clock.", readings));
    uint64_t in_order = (fresh.seconds > seconds) |
                        ((fresh.seconds == seconds) & (fresh.nanoseconds >= nanoseconds));
    if (symbolic(fresh.seconds)) {
      klee_assume(in_order & (fresh.nanoseconds < BILLION));
    }
  }
  readings++;
  clocks[clock_id].seconds = fresh.seconds;
  clocks[clock_id].nanoseconds = fresh.nanoseconds;
  clocks[clock_id].sleeps_left = COUNTED_SLEEPS;
  return fresh;
}

static void pass_time(uint64_t seconds, uint64_t nanoseconds) {
  for (clockid_t id = 0; id < CLOCKS; id++) {
    if (clocks[id].sleeps_left > 0 && id != CLOCK_PROCESS_CPUTIME_ID &&
        id != CLOCK_THREAD_CPUTIME_ID) {
      uint64_t sum = clocks[id].nanoseconds + nanoseconds;
      uint64_t carry = (nanoseconds != 0) & (sum >= BILLION);
      clocks[id].nanoseconds = sum - pick(carry, BILLION, 0);
      clocks[id].seconds += seconds + carry;
      clocks[id].sleeps_left--;
    }
  }
}

int clock_gettime(clockid_t clock_id, struct timespec *result) {
  if ((unsigned)clock_id >= CLOCKS) {
    errno = EINVAL;
    return -1;
  }
  instant reading = now((clockid_t)hunt_concrete((unsigned)clock_id, CLOCKS));
  result->tv_sec = reading.seconds;
  result->tv_nsec = reading.nanoseconds;
  return 0;
}

time_t time(time_t *result) {
  time_t seconds = now(CLOCK_REALTIME).seconds;
  if (result != NULL) {
    *result = seconds;
  }
  return seconds;
}

HUNT_REPLACEABLE int timespec_get(struct timespec *result, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

HUNT_REPLACEABLE int gettimeofday(struct timeval *result, __timezone_ptr_t zone) {
  if (zone != NULL) {
    *(struct timezone *)zone = (struct timezone){0};
  }
  instant reading = now(CLOCK_REALTIME);
  result->tv_sec = reading.seconds;
  result->tv_usec = reading.nanoseconds / 1000;
  return 0;
}

HUNT_REPLACEABLE clock_t clock(void) {
  instant reading = now(CLOCK_PROCESS_CPUTIME_ID);
  return (clock_t)((uint64_t)reading.seconds * CLOCKS_PER_SEC + reading.nanoseconds / 1000);
}

static int sleep_for(uint64_t seconds, uint64_t nanoseconds) {
  ASSUMED("signals", HUNT_NO_SIGNALS);
  pass_time(seconds, nanoseconds);
  return 0;
}

HUNT_REPLACEABLE unsigned sleep(unsigned seconds) { return (unsigned)sleep_for(seconds, 0); }

HUNT_REPLACEABLE int usleep(useconds_t microseconds) {
  return sleep_for(microseconds / 1000000, microseconds % 1000000 * 1000);
}

HUNT_REPLACEABLE int nanosleep(const struct timespec *duration, struct timespec *rest) {
  (void)rest;
  if ((duration->tv_sec < 0) | ((uint64_t)duration->tv_nsec >= BILLION)) {
    errno = EINVAL;
    return -1;
  }
  return sleep_for((uint64_t)duration->tv_sec, (uint64_t)duration->tv_nsec);
}
