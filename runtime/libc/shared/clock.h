// The clock: each reading is the object clock.N, two 32-bit numbers for seconds
// and nanoseconds, no earlier than the one before.
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "../model.h"

typedef struct {
  uint32_t seconds, nanoseconds;
} instant;

static instant now(void) {
  static uint64_t readings;
  static instant latest;
  char name[HUNT_NAME_SIZE];
  instant fresh;
  klee_make_symbolic(&fresh, sizeof fresh, hunt_numbered(name, "clock.", readings++));
  uint64_t in_order =
      (fresh.seconds > latest.seconds) |
      ((fresh.seconds == latest.seconds) & (fresh.nanoseconds >= latest.nanoseconds));
  klee_assume(in_order & (fresh.nanoseconds < 1000000000));
  latest = fresh;
  return fresh;
}

int clock_gettime(clockid_t clock_id, struct timespec *result) {
  (void)clock_id;
  instant reading = now();
  result->tv_sec = reading.seconds;
  result->tv_nsec = reading.nanoseconds;
  return 0;
}

time_t time(time_t *result) {
  time_t seconds = now().seconds;
  if (result != NULL) {
    *result = seconds;
  }
  return seconds;
}

HUNT_REPLACEABLE int timespec_get(struct timespec *result, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

HUNT_REPLACEABLE int gettimeofday(struct timeval *result, __timezone_ptr_t zone) {
  (void)zone;
  instant reading = now();
  result->tv_sec = reading.seconds;
  result->tv_usec = reading.nanoseconds / 1000;
  return 0;
}

HUNT_REPLACEABLE clock_t clock(void) {
  instant reading = now();
  return (clock_t)((uint64_t)reading.seconds * CLOCKS_PER_SEC + reading.nanoseconds / 1000);
}

HUNT_REPLACEABLE unsigned sleep(unsigned seconds) {
  (void)seconds;
  return 0;
}

HUNT_REPLACEABLE int usleep(useconds_t microseconds) {
  (void)microseconds;
  return 0;
}

HUNT_REPLACEABLE int nanosleep(const struct timespec *duration, struct timespec *rest) {
  (void)duration, (void)rest;
  return 0;
}
