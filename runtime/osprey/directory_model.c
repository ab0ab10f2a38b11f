// The directories of a hunt and its replay.
//
// What a path is (path.kind:PATH), whether a directory can be made or read
// (dir.made:PATH, dir.ok:PATH) and what else it holds (dir.count:PATH, and the
// streams dir.entry.N:PATH) are each decided when the program first asks.
// Each of these names has "model." in front.
#include "paths.h"

#ifdef OSP_HUNTING

#include <errno.h>

#include "unread.h"

enum { LONGEST_ENTRY = 12 };

static osp_value object_name(osp_value question, const osp_path *path) {
  return JOIN(LITERAL("model."), question, LITERAL(":"), osp_copy(path->name, strlen(path->name)));
}

static int holds_something(const osp_path *directory) {
  for (const osp_path *other = osp_paths; other != NULL; other = other->next) {
    if (osp_path_below(directory, other->text) != 0 && osp_path_exists(other)) {
      return 1;
    }
  }
  return 0;
}

static enum osp_path_kind decide_kind(const osp_path *path) {
  if (holds_something(path)) {
    return OSP_DIRECTORY;
  }
  if (path->is_opened) {
    ASSUMED("directories-opened", "a path that the program first uses as a file is no directory");
    return OSP_PLAIN;
  }
  if (strncmp(path->name, "/dev/", 5) == 0) {
    return OSP_SPECIAL;
  }
  return osp_sym_choice(object_name(LITERAL("path.kind"), path), OSP_KIND_UNDECIDED);
}

static osp_path *probe(osp_value text) {
  osp_path *path = osp_find_path(text);
  if (path == NULL) {
    return NULL;
  }
  if (path->kind == OSP_KIND_UNDECIDED) {
    path->kind = decide_kind(path);
  }
  path->is_probed = 1;
  return path;
}

static osp_value failure(int error, osp_value operation, osp_value text) {
  errno = error;
  return osp_file_error(operation, text);
}

static int is_allowed(osp_value question, osp_path *path) {
  path->is_locked = path->is_locked || !forked(osp_sym_bool(object_name(question, path)));
  return !path->is_locked;
}

osp_value osp_kind_of(osp_value text) {
  const osp_path *path = probe(text);
  if (path == NULL || !osp_path_exists(path)) {
    return osp_file_error(LITERAL("kindOf"), text);
  }
  const osp_value kinds[] = {LITERAL("file"), LITERAL("dir"), LITERAL("other")};
  return osp_success(kinds[path->kind]);
}

osp_value osp_make_dir(osp_value text) {
  osp_path *path = probe(text);
  if (path == NULL) {
    return osp_file_error(LITERAL("makeDir"), text);
  }
  if (path->kind == OSP_DIRECTORY) {
    return osp_success(0);
  }
  if (osp_path_exists(path)) {
    return failure(ENOTDIR, LITERAL("makeDir"), text);
  }
  if (!is_allowed(LITERAL("dir.made"), path)) {
    return failure(EACCES, LITERAL("makeDir"), text);
  }
  path->kind = OSP_DIRECTORY;
  path->is_whole = 1;
  return osp_success(0);
}

// Makes known the directories between this one and what is known to exist below it.
static void probe_between(const osp_path *directory) {
  for (const osp_path *other = osp_paths; other != NULL; other = other->next) {
    osp_value rest = osp_path_below(directory, other->text);
    if (rest != 0 && osp_path_exists(other)) {
      const osp_result *slash = AS(osp_result, osp_index_of(rest, LITERAL("/")));
      if (slash->tag == OSP_SUCCESS) {
        probe(osp_take(other->text, osp_measure(directory->text) + 1 + slash->payload));
      }
    }
  }
}

static void add_stranger(const osp_path *directory, uint64_t index) {
  osp_value object = object_name(JOIN(LITERAL("dir.entry."), osp_int_to_string(index)), directory);
  osp_value name = osp_outside_text(object, LONGEST_ENTRY, OSP_NOT_EMPTY);
  osp_value text = JOIN(directory->text, LITERAL("/"), name);
  uint64_t is_taken = osp_contains(name, LITERAL("/")) | osp_string_equals(name, LITERAL(".")) |
                      osp_string_equals(name, LITERAL(".."));
  for (const osp_path *other = osp_paths; other != NULL; other = other->next) {
    is_taken |= osp_string_equals(other->text, text);
  }
  klee_assume(is_taken ^ 1);
  osp_path *added = osp_add_path(text);
  added->depth = directory->depth + 1;
  added->kind = osp_sym_choice(object_name(LITERAL("path.kind"), added), OSP_DIRECTORY + 1);
  added->is_probed = 1;
  osp_assume((osp_value)osp_path_exists(added));
}

static void add_strangers(osp_path *directory) {
  ASSUMED("directories",
          "beside what the program put there, and after it, a directory lists at most "
          "--collection-size files or directories, with names of up to 12 bytes, --depth deep");
  probe_between(directory);
  uint64_t most = directory->depth < osp_bounds.depth ? osp_bounds.items : 0;
  most = follows_a_witness() ? UINT8_MAX : most;
  uint64_t count = osp_sym_choice(object_name(LITERAL("dir.count"), directory), most + 1);
  for (uint64_t i = 0; i < count; i++) {
    add_stranger(directory, i);
  }
  directory->is_whole = 1;
}

osp_value osp_list_dir(osp_value text) {
  osp_path *directory = probe(text);
  if (directory == NULL || !osp_path_exists(directory)) {
    return osp_file_error(LITERAL("listDir"), text);
  }
  if (directory->kind != OSP_DIRECTORY) {
    return failure(ENOTDIR, LITERAL("listDir"), text);
  }
  if (!directory->is_whole) {
    if (!is_allowed(LITERAL("dir.ok"), directory)) {
      return failure(EACCES, LITERAL("listDir"), text);
    }
    add_strangers(directory);
  }
  osp_value children = osp_list_empty();
  for (osp_path *other = osp_paths; other != NULL; other = other->next) {
    osp_value rest = osp_path_below(directory, other->text);
    if (rest != 0 && !forked(osp_contains(rest, LITERAL("/"))) && osp_path_exists(other)) {
      other->listed_as = JOIN(other->text, other->kind == OSP_DIRECTORY ? LITERAL("/") : LITERAL(""));
      children = osp_list_append(children, other->listed_as);
    }
  }
  return osp_success(children);
}

#endif
