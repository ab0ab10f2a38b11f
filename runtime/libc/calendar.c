// Calendar time. The time zone is UTC.
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <time.h>

#include "model.h"

enum { DAY = 86400, ERA_DAYS = 146097, EPOCH_FROM_MARCH_0 = 719468 };

static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

// Days from 1970 to a month, counted from January of year 0. Years start in
// March here, so that the leap day comes last.
static int64_t days_to_month(int64_t months) {
  int64_t year = floor_divide(months - 2, 12), month = months - 2 - year * 12;
  int64_t leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
  return year * 365 + leap_days + (153 * month + 2) / 5 - EPOCH_FROM_MARCH_0;
}

struct tm *gmtime_r(const time_t *instant, struct tm *result) {
  int64_t seconds = (int64_t)hunt_enumerate((uint64_t)*instant);
  int64_t days = floor_divide(seconds, DAY), rest = (seconds % DAY + DAY) % DAY;
  int64_t months = floor_divide((days + EPOCH_FROM_MARCH_0) * 4800, ERA_DAYS) + 3;
  while (days_to_month(months) > days) {
    months--;
  }
  int64_t year = floor_divide(months, 12);
  if (year - 1900 < INT_MIN || year - 1900 > INT_MAX) {
    errno = EOVERFLOW;
    return NULL;
  }
  *result = (struct tm){
      .tm_sec = (int)(rest % 60),
      .tm_min = (int)(rest / 60 % 60),
      .tm_hour = (int)(rest / 3600),
      .tm_mday = (int)(days - days_to_month(months)) + 1,
      .tm_mon = (int)(months - year * 12),
      .tm_year = (int)(year - 1900),
      .tm_wday = (int)((days % 7 + 11) % 7),
      .tm_yday = (int)(days - days_to_month(year * 12)),
      .tm_zone = "GMT",
  };
  return result;
}

struct tm *localtime_r(const time_t *instant, struct tm *result) {
  ASSUMED("time-zone", "the time zone is UTC");
  if (gmtime_r(instant, result) == NULL) {
    return NULL;
  }
  result->tm_zone = "UTC";
  return result;
}

static struct tm shared_result;

struct tm *gmtime(const time_t *instant) { return gmtime_r(instant, &shared_result); }
struct tm *localtime(const time_t *instant) { return localtime_r(instant, &shared_result); }

static time_t seconds_of(const struct tm *date) {
  int64_t days = days_to_month((date->tm_year + INT64_C(1900)) * 12 + date->tm_mon);
  return ((days + date->tm_mday - 1) * 24 + date->tm_hour) * 3600 + date->tm_min * INT64_C(60) +
         date->tm_sec;
}

time_t timegm(struct tm *date) {
  time_t seconds = seconds_of(date);
  return gmtime_r(&seconds, date) != NULL ? seconds : -1;
}

time_t mktime(struct tm *date) {
  time_t seconds = seconds_of(date);
  return localtime_r(&seconds, date) != NULL ? seconds : -1;
}

double difftime(time_t end, time_t start) { return (double)end - (double)start; }

void tzset(void) {}

static const char *const day_names[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                        "Thursday", "Friday", "Saturday"};
static const char *const month_names[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};

// The conversions that stand for other formats.
static const char *const compounds[128] = {
    ['c'] = "%a %b %e %H:%M:%S %Y",
    ['D'] = "%m/%d/%y",
    ['F'] = "%Y-%m-%d",
    ['h'] = "%b",
    ['r'] = "%I:%M:%S %p",
    ['R'] = "%H:%M",
    ['T'] = "%H:%M:%S",
    ['x'] = "%m/%d/%y",
    ['X'] = "%H:%M:%S",
    ['n'] = "\n",
    ['t'] = "\t",
    ['z'] = "+0000",
};

enum { FIELD_SIZE = 96 };

static void format_field(char *to, unsigned letter, const struct tm *date) {
  const char *day = (unsigned)date->tm_wday < 7 ? day_names[date->tm_wday] : "?";
  const char *month = (unsigned)date->tm_mon < 12 ? month_names[date->tm_mon] : "?";
  long year = date->tm_year + 1900L, weekday = date->tm_wday, yday = date->tm_yday;
  const struct {
    char letter;
    const char *format, *text;
    long number;
  } fields[] = {
      {'a', "%.3s", day, 0},
      {'A', "%s", day, 0},
      {'b', "%.3s", month, 0},
      {'B', "%s", month, 0},
      {'p', "%s", date->tm_hour >= 12 ? "PM" : "AM", 0},
      {'Z', "%s", date->tm_zone != NULL ? date->tm_zone : "UTC", 0},
      {'%', "%s", "%", 0},
      {'C', "%02ld", NULL, floor_divide(year, 100)},
      {'d', "%02ld", NULL, date->tm_mday},
      {'e', "%2ld", NULL, date->tm_mday},
      {'H', "%02ld", NULL, date->tm_hour},
      {'I', "%02ld", NULL, (date->tm_hour + 11L) % 12 + 1},
      {'j', "%03ld", NULL, yday + 1},
      {'m', "%02ld", NULL, date->tm_mon + 1L},
      {'M', "%02ld", NULL, date->tm_min},
      {'s', "%ld", NULL, seconds_of(date)},
      {'S', "%02ld", NULL, date->tm_sec},
      {'u', "%ld", NULL, (weekday + 6) % 7 + 1},
      {'U', "%02ld", NULL, (yday + 7 - weekday) / 7},
      {'w', "%ld", NULL, weekday},
      {'W', "%02ld", NULL, (yday + 7 - (weekday + 6) % 7) / 7},
      {'y', "%02ld", NULL, (year % 100 + 100) % 100},
      {'Y', "%ld", NULL, year},
  };
  if (letter < 128 && compounds[letter] != NULL) {
    strftime(to, FIELD_SIZE, compounds[letter], date);
    return;
  }
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    if ((unsigned)fields[i].letter != letter) {
      continue;
    }
    if (fields[i].text != NULL) {
      snprintf(to, FIELD_SIZE, fields[i].format, fields[i].text);
    } else {
      snprintf(to, FIELD_SIZE, fields[i].format, fields[i].number);
    }
    return;
  }
  hunt_unmodelled("strftime with a flag, a modifier or an ISO week");
}

size_t strftime(char *buffer, size_t size, const char *format, const struct tm *date) {
  size_t length = 0;
  for (; *format != '\0'; format++) {
    char field[FIELD_SIZE] = {*format};
    if (*format == '%' && format[1] != '\0') {
      format_field(field, (uint8_t)*++format, date);
    }
    if (length + strlen(field) >= size) {
      return 0;
    }
    length = (size_t)(stpcpy(buffer + length, field) - buffer);
  }
  if (size > 0) {
    buffer[length] = '\0';
  }
  return length;
}

char *asctime_r(const struct tm *date, char *buffer) {
  return strftime(buffer, 26, "%c\n", date) > 0 ? buffer : NULL;
}

char *asctime(const struct tm *date) {
  static char buffer[FIELD_SIZE];
  return date != NULL && strftime(buffer, sizeof buffer, "%c\n", date) > 0 ? buffer : NULL;
}

char *ctime(const time_t *instant) { return asctime(localtime(instant)); }

char *ctime_r(const time_t *instant, char *buffer) {
  struct tm date;
  return localtime_r(instant, &date) != NULL ? asctime_r(&date, buffer) : NULL;
}
