// Command-line options, with glibc's habit of moving operands to the end.
#include <getopt.h>
#include <string.h>

#include "model.h"

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

typedef struct {
  int count;
  char **arguments;
  const char *letters; // without its leading flags
  int missing;         // what to return for a missing argument
} command_line;

// The rest of a group such as -abc, and the operands passed over so far.
static char *group;
static int operands_start = 1, operands_end = 1;

// Moves the options read since the latest operands in front of them.
static void gather_operands(char **arguments) {
  for (; operands_end < optind; operands_start++, operands_end++) {
    char *option = arguments[operands_end];
    memmove(&arguments[operands_start + 1], &arguments[operands_start],
            (size_t)(operands_end - operands_start) * sizeof *arguments);
    arguments[operands_start] = option;
  }
}

static int is_operand(const char *argument) { return argument[0] != '-' || argument[1] == '\0'; }

// Steps to the next option, and returns whether there is one.
static int find_option(const command_line *line, int permutes) {
  gather_operands(line->arguments);
  while (permutes && optind < line->count && is_operand(line->arguments[optind])) {
    operands_end = ++optind;
  }
  if (optind < line->count && strcmp(line->arguments[optind], "--") == 0) {
    optind++;
    gather_operands(line->arguments);
  } else if (optind < line->count && !is_operand(line->arguments[optind])) {
    return 1;
  }
  optind = operands_end = operands_start;
  return 0;
}

static int read_letter(const command_line *line) {
  char letter = *group++;
  const char *known = letter == ':' || letter == ';' ? NULL : strchr(line->letters, letter);
  int takes_argument = known != NULL && known[1] == ':';
  if (takes_argument && *group != '\0') {
    optarg = group;
  }
  if (takes_argument || *group == '\0') {
    group = NULL;
    optind++;
  }
  if (takes_argument && optarg == NULL && known[2] != ':') {
    if (optind >= line->count) {
      optopt = letter;
      return line->missing;
    }
    optarg = line->arguments[optind++];
  }
  if (known == NULL) {
    optopt = letter;
    return '?';
  }
  return letter;
}

// The option that `name` spells in full, or is the only abbreviation of.
static const struct option *match(const struct option *options, const char *name, size_t length) {
  const struct option *found = NULL;
  int ambiguous = 0;
  for (; options->name != NULL; options++) {
    if (strncmp(options->name, name, length) != 0) {
      continue;
    }
    if (options->name[length] == '\0') {
      return options;
    }
    ambiguous |= found != NULL && (found->has_arg != options->has_arg ||
                                   found->flag != options->flag || found->val != options->val);
    found = found != NULL ? found : options;
  }
  return ambiguous ? NULL : found;
}

static int read_word(const command_line *line, const struct option *options, int *index) {
  char *name = line->arguments[optind++] + 2, *end = strchrnul(name, '=');
  const struct option *option = match(options, name, (size_t)(end - name));
  if (option == NULL || (*end == '=' && option->has_arg == no_argument)) {
    optopt = option != NULL ? option->val : 0;
    return '?';
  }
  if (*end == '=') {
    optarg = end + 1;
  } else if (option->has_arg == required_argument) {
    if (optind >= line->count) {
      optopt = option->val;
      return line->missing;
    }
    optarg = line->arguments[optind++];
  }
  if (index != NULL) {
    *index = (int)(option - options);
  }
  if (option->flag != NULL) {
    *option->flag = option->val;
    return 0;
  }
  return option->val;
}

int getopt_long(int count, char *const *arguments, const char *letters,
                const struct option *options, int *index) {
  char mode = *letters == '+' || *letters == '-' ? *letters++ : '\0';
  command_line line = {count, (char **)arguments, letters, *letters == ':' ? ':' : '?'};
  ASSUMED("getopt", "POSIXLY_CORRECT is not set");
  optarg = NULL;
  if (optind < operands_end) { // the program starts again
    optind = operands_start = operands_end = optind == 0 ? 1 : optind;
    group = NULL;
  }
  if (group == NULL) {
    if (mode == '-' && optind < count && is_operand(arguments[optind])) {
      optarg = arguments[optind++];
      operands_start = operands_end = optind;
      return 1;
    }
    if (!find_option(&line, mode == '\0')) {
      return -1;
    }
    if (options != NULL && arguments[optind][1] == '-') {
      return read_word(&line, options, index);
    }
    group = arguments[optind] + 1;
  }
  return read_letter(&line);
}

int getopt(int count, char *const *arguments, const char *letters) {
  return getopt_long(count, arguments, letters, NULL, NULL);
}

int __posix_getopt(int count, char *const *arguments, const char *letters) {
  return getopt(count, arguments, hunt_joined("+", letters));
}
