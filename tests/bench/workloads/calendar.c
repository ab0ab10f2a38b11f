// Word arithmetic with constant divisors: a date to a day number and back. Defect: leap centuries.
#include "sym.h"

static int is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static int days_in(int month, int leap) {
  if (month == 2) return 28 + leap;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

int main(void) {
  int date[3];
  klee_make_symbolic(date, sizeof date, "date");
  int year = date[0], month = date[1], day = date[2];
  if (year < 1600 || year > 2400 || month < 1 || month > 12) return 1;
  if (day < 1 || day > days_in(month, is_leap(year))) return 2;
  int number = day;
  for (int m = 1; m < month; m++) number += days_in(m, is_leap(year));

  int leap = year % 4 == 0 && year % 100 != 0, back = 1;
  for (; number > days_in(back, leap); back++) number -= days_in(back, leap);
  if (back != month || number != day) abort();
  return 0;
}
