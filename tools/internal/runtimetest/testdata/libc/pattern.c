#include <fnmatch.h>
#include <regex.h>

#include "compare.h"

static void compare_regex(const char *pattern, int flags) {
  regex_t ours, theirs;
  int status = regcomp(&theirs, pattern, flags);
  CHECK((MODEL(regcomp)(&ours, pattern, flags) == 0) == (status == 0), "\"%s\" with flags %d", pattern, flags);
  if (status != 0 || ours.buffer == NULL) {
    return;
  }
  CHECK(ours.re_nsub == theirs.re_nsub, "\"%s\"", pattern);
  for (int round = 0; round < 6; round++) {
    const char *text = random_text("aabB1 \xe9", 7);
    regmatch_t our_match = {0}, match = {0};
    CHECK(MODEL(regexec)(&ours, text, 1, &our_match, 0) == regexec(&theirs, text, 1, &match, 0) && memcmp(&our_match, &match, sizeof match) == 0,
          "\"%s\" with flags %d on \"%s\"", pattern, flags, text);
  }
  regfree(&theirs);
}

void compare_patterns(void) {
  static const char *const extended[] = {"a", "b*", ".", "a+", "[ab]?", "[^a]", "[[:digit:]]", "(a|bB)", "(ab)*", "a{2}", "\\w", "\xe9", "(", "[b"};
  static const char *const basic[] = {"a", "b*", ".", "\\(a*b\\)", "a\\{1,2\\}", "[[:upper:] ]", "+", "\\("};
  static const char *const globs[] = {"a", "*", "?", "/", ".", "[ab]", "[!a]", "[[:upper:]]", "\\*", "\xe9"};
  for (int round = 0; round < 3000; round++) {
    char pattern[128];
    sprintf(pattern, "%s%s%s", below(4) ? "" : "^", random_pieces(extended, COUNT(extended), 4), below(4) ? "" : "$");
    compare_regex(pattern, REG_EXTENDED | (below(4) ? 0 : REG_ICASE));
    compare_regex(strcpy(pattern, random_pieces(basic, COUNT(basic), 4)), 0);
  }
  for (int round = 0; round < 30000; round++) {
    const char *glob = random_pieces(globs, COUNT(globs), 4), *text = random_text("aB/.*\xe9", 4);
    int flags = (int)below(8);
    CHECK(MODEL(fnmatch)(glob, text, flags) == fnmatch(glob, text, flags), "\"%s\" with flags %d on \"%s\"", glob, flags, text);
  }
}
