#include <getopt.h>
#include <time.h>

#include "compare.h"

// Only the first byte is compared, so that the order of equal items shows.
static int by_key(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

void compare_stdlib(void) {
  for (int round = 0; round < 2000; round++) {
    char ours[40][2], theirs[40][2], key = (char)below(12);
    size_t count = below(COUNT(ours) + 1);
    for (size_t i = 0; i < COUNT(ours); i++) {
      ours[i][0] = (char)below(10);
      ours[i][1] = (char)i;
    }
    memcpy(theirs, ours, sizeof ours);
    MODEL(qsort)(ours, count, 2, by_key);
    for (size_t i = 1; i < count; i++) {
      CHECK(memcmp(ours[i - 1], ours[i], 2) < 0, "item %zu of %zu", i, count);
    }
    for (size_t i = 0; i < COUNT(ours); i++) {
      CHECK(theirs[(int)ours[i][1]][0] == ours[i][0], "item %zu of %zu", i, count);
    }
    CHECK((MODEL(bsearch)(&key, ours, count, 2, by_key) != NULL) ==
              (bsearch(&key, ours, count, 2, by_key) != NULL),
          "key %d", key);
  }
  for (int round = 0; round < 50; round++) {
    for (int i = 0; i < 100; i++) {
      SAME("rand", rand);
    }
    unsigned seed = (unsigned)(random_bits() >> below(64)), ours = seed, theirs = seed;
    MODEL(srand)(seed);
    srand(seed);
    CHECK(MODEL(rand_r)(&ours) == rand_r(&theirs) && ours == theirs, "seed %u", seed);
  }
  for (int round = 0; round < 500; round++) {
    const char *name = random_text("QZ=", 2), *value = random_text("xy", 2);
    int overwrites = (int)below(2);
    if (below(3) > 0) {
      SAME(name, setenv, name, value, overwrites);
    } else {
      SAME(name, unsetenv, name);
    }
    name = random_text("QZ", 2);
    const char *ours = MODEL(getenv)(name), *theirs = getenv(name);
    CHECK(ours == NULL ? theirs == NULL : theirs != NULL && strcmp(ours, theirs) == 0, "%s", name);
  }
}

void compare_calendar(void) {
  static const char format[] = "%a %A %b %B %c %C %d %D %e %F %H %I %j %m %M %p %r %R %S %T %u %U "
                               "%w %W %x %X %y %Y %z %Z %%";
  for (int round = 0; round < 3000; round++) {
    time_t instant = (time_t)below(UINT64_C(1) << 36) - (INT64_C(1) << 34);
    struct tm ours, theirs;
    char our_text[256], text[256];
    MODEL(gmtime_r)(&instant, &ours);
    gmtime_r(&instant, &theirs);
    size_t size = below(4) ? sizeof text : below(sizeof text);
    size_t length = strftime(text, size, format, &theirs);
    CHECK(MODEL(strftime)(our_text, size, format, &ours) == length &&
              memcmp(our_text, text, length) == 0,
          "%ld: %s", instant, text);
    CHECK(strcmp(MODEL(asctime)(&ours), asctime(&theirs)) == 0, "%ld", instant);
    theirs.tm_mon += (int)below(60) - 30;
    theirs.tm_mday += (int)below(200) - 100;
    ours = theirs;
    CHECK(MODEL(timegm)(&ours) == timegm(&theirs) && ours.tm_yday == theirs.tm_yday, "%ld",
          instant);
  }
}

void compare_getopt(void) {
  static char *const words[] = {"-a",     "-ab",  "-b",  "-bx",     "-c",     "-cy",
                                "-z",     "-",    "--",  "op",      "--fast", "--file=f",
                                "--file", "--fi", "--f", "--fast=1"};
  static const char *const letters[] = {"ab:c::", ":ab:", "+ab:", "-ab:"};
  static const struct option options[] = {
      {"fast", no_argument, NULL, 'F'}, {"file", required_argument, NULL, 'I'}, {0}};
  opterr = 0;
  for (int round = 0; round < 20000; round++) {
    char *ours[8] = {"program"}, *theirs[8], line[128] = "";
    int count = 1 + (int)below(6), result;
    for (int i = 1; i < count; i++) {
      strcat(strcat(line, " "), ours[i] = ANY_OF(words));
    }
    memcpy(theirs, ours, sizeof ours);
    const char *accepted = ANY_OF(letters);
    optind = *MODEL(optind) = 0;
    do {
      result = getopt_long(count, theirs, accepted, options, NULL);
      CHECK(MODEL(getopt_long)(count, ours, accepted, options, NULL) == result &&
                *MODEL(optarg) == optarg && *MODEL(optind) == optind,
            "%s on%s", accepted, line);
    } while (result != -1);
    CHECK(memcmp(ours, theirs, sizeof ours) == 0, "%s on%s", accepted, line);
  }
}
