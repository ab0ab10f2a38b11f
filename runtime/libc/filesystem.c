// The file system: a table of the paths that the program has named.
//
// Whether a path exists, what it holds and whether it can be written are each
// decided once, when the program first depends on them. A path that comes from
// the input stays symbolic: all that matters is which other path it equals.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "given.h"
#include "model.h"

enum answer { UNDECIDED, YES, NO };

typedef struct path_entry {
  hunt_outside_text name;
  int is_constant;
  enum answer exists, writable;
  const struct hunt_given_file *given;
  hunt_file *file;
  struct path_entry *next;
} path_entry;

hunt_file *hunt_file_new(enum hunt_file_kind kind) {
  static uint32_t made;
  hunt_file *file = hunt_private(sizeof *file);
  file->bytes = (uint8_t *)"";
  file->kind = kind;
  file->number = ++made;
  file->mode = 0666;
  return file;
}

int hunt_is_directory(hunt_file *file) {
  if (file->kind == HUNT_UNSEEN) {
    file->kind = HUNT_REGULAR;
  }
  return file->kind == HUNT_DIRECTORY && hunt_error(EISDIR);
}

// Does not fork.
static uint64_t are_equal(const hunt_outside_text *a, const hunt_outside_text *b) {
  uint64_t same = 1, goes_on = 1;
  for (size_t i = 0; !known_false(same & goes_on); i++) {
    same &= (goes_on ^ 1) | (a->bytes[i] == b->bytes[i]);
    goes_on &= (a->bytes[i] != '\0') & (b->bytes[i] != '\0');
  }
  return same;
}

// Skips "./" and a doubled slash, at the start of a part of a path.
static const char *next_part(const char *at) {
  while (*at == '/' || (*at == '.' && (at[1] == '/' || at[1] == '\0'))) {
    at++;
  }
  return at;
}

// The parts of the path that follow all those of a given one, or NULL if it starts otherwise.
static const char *parts_after(const char *path, const char *given) {
  if ((*path == '/') != (*given == '/')) {
    return NULL;
  }
  for (;;) {
    path = next_part(path);
    given = next_part(given);
    size_t length = strcspn(given, "/");
    if (length == 0) {
      return path;
    }
    if (length != strcspn(path, "/") || strncmp(path, given, length) != 0) {
      return NULL;
    }
    path += length;
    given += length;
  }
}

static void take_given_file(path_entry *entry) {
  const struct hunt_given_file *given = hunt_given_files;
  int is_among_data = 0;
  for (; given->path != NULL; given++) {
    const char *rest = parts_after(entry->name.bytes, given->path);
    if (rest != NULL && *rest == '\0') {
      break;
    }
    // The current folder, and those above an absolute path, hold more than data.
    is_among_data |= rest != NULL && *given->path != '/' && *next_part(given->path) != '\0';
  }
  if (given->path == NULL) {
    if (is_among_data) {
      ASSUMED("data", "a folder of data holds only the files that are given");
      entry->exists = NO;
    }
    return;
  }
  if (given->bytes == NULL && given->size > 0) {
    hunt_unmodelled("a data file that is too large for a hunt");
  }
  entry->given = given;
  entry->exists = YES;
  entry->file = hunt_file_new(given->bytes != NULL ? HUNT_REGULAR : HUNT_DIRECTORY);
  entry->file->bytes = (uint8_t *)given->bytes;
  entry->file->bound = entry->file->length = given->size;
}

// Whether the path allows only one name. Each byte that it has settled becomes a constant.
static int is_constant(const hunt_outside_text *name) {
  char *bytes = (char *)name->bytes;
  for (size_t i = 0; !symbolic((uint8_t)bytes[i]); i++) {
    if ((bytes[i] = (char)klee_get_value_i64((uint8_t)bytes[i])) == '\0') {
      return 1;
    }
  }
  return 0;
}

static path_entry *look_up(const char *path) {
  static path_entry *paths;
  ASSUMED("paths", "paths that differ as text are different files, none of them a link or a pipe");
  hunt_outside_text name;
  char label[HUNT_NAME_SIZE];
  if (!hunt_copy_outside_text(path, &name)) {
    size_t length = strlen(path);
    name = (hunt_outside_text){memcpy(hunt_private(length + 1), path, length), length, NULL};
  }
  path_entry fresh = {.name = name, .is_constant = is_constant(&name), .next = paths};
  uint64_t count = 1;
  for (path_entry *entry = paths; entry != NULL; entry = entry->next, count++) {
    uint64_t same = are_equal(&entry->name, &name);
    if (symbolic(same) ? hunt_rarely(same) : same) {
      return entry;
    }
    if (entry->name.label == name.label) { // the program has changed the string since
      fresh.name.label = NULL;
    }
  }
  if (fresh.is_constant) {
    fresh.name.label = name.bytes;
    if (*name.bytes != '\0') {
      take_given_file(&fresh);
    }
  } else if (fresh.name.label == NULL) {
    fresh.name.label = hunt_joined(hunt_numbered(label, HUNT_PATH_LABEL, count), "");
  }
  return paths = memcpy(hunt_private(sizeof fresh), &fresh, sizeof fresh);
}

// The empty path names nothing.
static enum answer decide(const char *question, const path_entry *entry) {
  uint64_t is_empty = *entry->name.bytes == '\0';
  if (known_true(is_empty)) {
    return NO;
  }
  if (!forked(klee_range(0, 2, hunt_joined(question, entry->name.label)) != 0)) {
    return NO;
  }
  if (is_empty) {
    klee_silent_exit(0);
  }
  return YES;
}

static hunt_file *new_file(path_entry *entry, enum hunt_file_kind kind) {
  entry->exists = YES;
  entry->file = hunt_file_new(kind);
  entry->file->label = entry->name.label;
  return entry->file;
}

static int exists(path_entry *entry) {
  if (entry->exists == UNDECIDED && (entry->exists = decide(HUNT_FILE_EXISTS, entry)) == YES) {
    hunt_file *file = new_file(entry, HUNT_UNSEEN);
    file->bound = hunt_input_bytes;
    file->bytes = hunt_private(file->bound);
    if (file->bound > 0) {
      klee_make_symbolic(file->bytes, file->bound, hunt_joined(HUNT_FILE_BYTES, file->label));
    }
    file->length =
        (uint32_t)klee_range(0, (int)file->bound + 1, hunt_joined(HUNT_FILE_LENGTH, file->label));
  }
  return entry->exists == YES || !hunt_error(ENOENT);
}

static void refuse_data_file(const path_entry *entry) {
  if (entry->given != NULL) {
    hunt_unmodelled("a change to a data file");
  }
}

// The driver of a fuzz target sets this: a harness takes its scratch files for granted.
int hunt_can_write_files;

static int is_writable(path_entry *entry) {
  refuse_data_file(entry);
  if (hunt_can_write_files && entry->is_constant && *entry->name.bytes != '\0') {
    ASSUMED("writable", "every file that the target names can be written");
    return 1;
  }
  if (entry->writable == UNDECIDED) {
    entry->writable = decide(HUNT_FILE_WRITABLE, entry);
  }
  return entry->writable == YES || !hunt_error((int)pick(*entry->name.bytes == 0, ENOENT, EACCES));
}

static hunt_file *open_device(const char *path) {
  if (strcmp(path, "/dev/stdin") == 0) {
    return hunt_stdin()->file;
  }
  int is_random = strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0;
  if (!is_random && strcmp(path, "/dev/null") != 0 && strcmp(path, "/dev/stdout") != 0 &&
      strcmp(path, "/dev/stderr") != 0) {
    return NULL;
  }
  hunt_file *device = hunt_file_new(HUNT_DEVICE);
  device->is_endless = is_random;
  device->bound = device->length = is_random ? HUNT_DEVICE_BYTES : 0;
  device->bytes = hunt_private(device->bound);
  hunt_entropy(device->bytes, device->bound);
  return device;
}

// A file that exists may still not open, for want of permission.
static int is_refused(hunt_file *file) {
  if (file->label == NULL || file->fallible_opens == HUNT_FALLIBLE_OPENS) {
    return 0;
  }
  file->fallible_opens++;
  if (!hunt_explores_environment) {
    ASSUMED("open", "a file that exists can be read");
    return 0;
  }
  return hunt_unlikely(hunt_joined(HUNT_FILE_REFUSED, file->label)) && hunt_error(EACCES);
}

static hunt_file *open_entry(path_entry *entry, int flags, int may_refuse) {
  hunt_file *device = entry->is_constant ? open_device(entry->name.bytes) : NULL;
  if (device != NULL) {
    return device;
  }
  int replaces = (flags & (O_CREAT | O_TRUNC | O_EXCL)) == (O_CREAT | O_TRUNC);
  int writes = (flags & O_ACCMODE) != O_RDONLY;
  int found = replaces ? entry->exists == YES : exists(entry);
  if (!found && !(flags & O_CREAT)) {
    return NULL;
  }
  if (found && (flags & O_CREAT) && (flags & O_EXCL)) {
    errno = EEXIST;
    return NULL;
  }
  if ((found && writes && hunt_is_directory(entry->file)) ||
      ((writes || !found) && !is_writable(entry)) ||
      (found && may_refuse && is_refused(entry->file))) {
    return NULL;
  }
  if (!found) {
    new_file(entry, HUNT_REGULAR)->is_made = 1;
  } else if (flags & O_TRUNC) {
    entry->file->fill = NULL;
    entry->file->bound = entry->file->length = 0;
  }
  return entry->file;
}

hunt_file *hunt_file_open(const char *path, int flags) {
  hunt_file *file = open_entry(look_up(path), flags, 1);
  if (file != NULL && file->opens < HUNT_FALLIBLE_OPENS) {
    file->opens++;
  }
  return file;
}

hunt_file *hunt_file_find(const char *path, int flags) {
  return open_entry(look_up(path), flags, 0);
}

int hunt_file_exists(const char *path) { return exists(look_up(path)); }

int access(const char *path, int mode) {
  if (mode & (R_OK | X_OK)) {
    ASSUMED("access", "access lets every file that exists be read and run");
  }
  return hunt_file_find(path, mode & W_OK ? O_WRONLY : O_RDONLY) != NULL ? 0 : -1;
}

static int can_remove(path_entry *entry) {
  ASSUMED("removal", "a file that exists can be removed or renamed");
  refuse_data_file(entry);
  return exists(entry) && !hunt_is_directory(entry->file);
}

int unlink(const char *path) {
  path_entry *entry = look_up(path);
  if (!can_remove(entry)) {
    return -1;
  }
  entry->exists = NO;
  return 0;
}

int remove(const char *path) { return unlink(path); }

int rename(const char *from, const char *to) {
  path_entry *old = look_up(from), *new = look_up(to);
  if (!can_remove(old) || !is_writable(new)) {
    return -1;
  }
  old->exists = NO;
  new->exists = YES;
  new->file = old->file;
  return 0;
}
