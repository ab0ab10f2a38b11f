// regex.h with glibc's types, on musl's matcher.
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

typedef struct {
  size_t groups;
  void *rest[7];
} musl_regex;

typedef struct {
  long start, end;
} musl_match;

int hunt_musl_regcomp(musl_regex *regex, const char *pattern, int flags);
int hunt_musl_regexec(const musl_regex *regex, const char *text, size_t count, musl_match *matches,
                      int flags);

// In the C locale, a pattern and its subject may hold any byte.
int hunt_pattern_mbtowc(wchar_t *wide, const char *text, size_t size) {
  if (MB_CUR_MAX > 1) {
    return mbtowc(wide, text, size);
  }
  *wide = (uint8_t)*text;
  return forked(*text != '\0');
}

int regcomp(regex_t *regex, const char *pattern, int flags) {
  musl_regex *compiled = hunt_private(sizeof *compiled);
  int status = hunt_musl_regcomp(compiled, pattern, flags);
  memset(regex, 0, sizeof *regex);
  if (status == 0) {
    regex->buffer = (void *)compiled;
    regex->re_nsub = compiled->groups;
    regex->no_sub = (flags & REG_NOSUB) != 0;
  }
  return status;
}

int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t matches[], int flags) {
  if (flags & REG_STARTEND) {
    hunt_unmodelled("regexec with REG_STARTEND");
  }
  count = regex->no_sub ? 0 : count;
  musl_match found[count + 1];
  int status = hunt_musl_regexec((const musl_regex *)regex->buffer, text, count, found, flags);
  for (size_t i = 0; status == 0 && i < count; i++) {
    matches[i] = (regmatch_t){(regoff_t)found[i].start, (regoff_t)found[i].end};
  }
  return status;
}

void regfree(regex_t *regex) { regex->buffer = NULL; }

size_t regerror(int status, const regex_t *regex, char *buffer, size_t size) {
  static const char *const messages[] = {
      "Success",
      "No match",
      "Invalid regular expression",
      "Invalid collation character",
      "Invalid character class name",
      "Trailing backslash",
      "Invalid back reference",
      "Unmatched [, [^, [:, [., or [=",
      "Unmatched ( or \\(",
      "Unmatched \\{",
      "Invalid content of \\{\\}",
      "Invalid range end",
      "Memory exhausted",
      "Invalid preceding regular expression",
  };
  (void)regex;
  if ((size_t)status >= sizeof messages / sizeof *messages) {
    hunt_unmodelled("regerror of a status that regcomp did not give");
  }
  return (size_t)snprintf(buffer, size, "%s", messages[status]) + 1;
}
