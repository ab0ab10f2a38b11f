// Environment variables. Whether one is set (env.set:NAME), and to what
// (env:NAME), is decided when the program first asks for it.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "given.h"
#include "model.h"

char **environ = (char **)hunt_given_environment;

typedef struct decided_name {
  const char *name;
  struct decided_name *next;
} decided_name;

// Whether this is the first time that the program names the variable.
static int is_new(const char *name) {
  static decided_name *names;
  for (const decided_name *known = names; known != NULL; known = known->next) {
    if (strcmp(known->name, name) == 0) {
      return 0;
    }
  }
  decided_name *added = hunt_private(sizeof *added);
  *added = (decided_name){hunt_joined(name, ""), names};
  names = added;
  return 1;
}

// The variable's place, or that of the NULL that ends the list.
static size_t place_of(const char *name, size_t length) {
  size_t i = 0;
  while (environ[i] != NULL &&
         (strncmp(environ[i], name, length) != 0 || environ[i][length] != '=')) {
    i++;
  }
  return i;
}

// Makes a new list, since the given one is constant. `variable` may be NULL.
static void replace(const char *name, size_t length, char *variable) {
  size_t place = place_of(name, length), count = place;
  while (environ[count] != NULL) {
    count++;
  }
  char **list = memcpy(hunt_private((count + 2) * sizeof *list), environ, count * sizeof *list);
  list[place] = variable;
  if (variable == NULL) {
    memmove(list + place, list + place + 1, (count - place) * sizeof *list);
  }
  environ = list;
}

static int is_valid_name(const char *name) { return *name != '\0' && strchr(name, '=') == NULL; }

static void decide(const char *asked, size_t length) {
  if (!hunt_explores_environment) {
    ASSUMED("variables", "no environment variable is set but those given");
    return;
  }
  char name[length + 1];
  for (size_t i = 0; i <= length; i++) {
    name[i] = (char)hunt_sample((uint8_t)asked[i], "a symbolic name of a variable");
  }
  if (is_valid_name(name) && is_new(name) && hunt_unlikely(hunt_joined(HUNT_VARIABLE_SET, name))) {
    replace(name, length,
            hunt_make_text(hunt_joined(name, "="), hunt_joined(HUNT_VARIABLE, name),
                           hunt_joined("$", name), hunt_input_bytes));
  }
}

char *getenv(const char *name) {
  size_t length = strlen(name);
  if (environ[place_of(name, length)] == NULL) {
    decide(name, length);
  }
  char *variable = environ[place_of(name, length)];
  return variable != NULL ? variable + length + 1 : NULL;
}

char *secure_getenv(const char *name) { return getenv(name); }

int unsetenv(const char *name) {
  if (!is_valid_name(name)) {
    return hunt_error(EINVAL);
  }
  is_new(name);
  replace(name, strlen(name), NULL);
  return 0;
}

int putenv(char *variable) {
  size_t length = strcspn(variable, "=");
  if (variable[length] == '\0') {
    return unsetenv(variable);
  }
  replace(variable, length, variable);
  return 0;
}

int setenv(const char *name, const char *value, int overwrites) {
  if (!is_valid_name(name)) {
    return hunt_error(EINVAL);
  }
  if (!overwrites && getenv(name) != NULL) {
    return 0;
  }
  return putenv((char *)hunt_joined(hunt_joined(name, "="), value));
}
