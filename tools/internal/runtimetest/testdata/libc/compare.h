// Calls the model beside the host's libc.
#ifndef COMPARE_H
#define COMPARE_H

#include <errno.h>

#include "../check.h"

// The model's own definition; the program stops if it has none.
void *model_symbol(const char *name);

#define MODEL(name)                                                                                \
  ({                                                                                               \
    static __typeof__(&name) address;                                                              \
    address != NULL ? address : (address = model_symbol(#name));                                   \
  })

#define MODEL_ERRNO (*MODEL(__errno_location)())

// Checks that both give the same value.
#define SAME(subject, name, ...)                                                                   \
  CHECK(MODEL(name)(__VA_ARGS__) == name(__VA_ARGS__), "on \"%s\"", subject)

double random_double(void);

void compare_strings(void), compare_ctype(void), compare_strtol(void), compare_strtod(void);
void compare_printf(void), compare_scanf(void), compare_streams(void), compare_files(void);
void compare_exact_math(void), compare_rounded_math(void), compare_stdlib(void);
void compare_calendar(void), compare_getopt(void), check_stops(void);
void compare_multibyte(void), compare_wide(void), compare_patterns(void), compare_long_double(void);

#endif
