// The paths that a program has named, and what each of them is.
#include "paths.h"

#include <errno.h>
#include <unistd.h>

#include "unread.h"

static osp_value reason_of(osp_value empty, osp_value error, osp_value unused) {
  (void)empty, (void)unused;
  ASSUMED("file-errors", "a file operation fails for only a few of the reasons that a system gives");
  return osp_string_from_c(WORD(strerror((int)error)));
}

osp_value osp_file_error(osp_value operation, osp_value path) {
  osp_value reason = osp_known_utf8(osp_defer(reason_of, LITERAL(""), (osp_value)errno, 0));
  return osp_error(JOIN(operation, LITERAL(": "), path, LITERAL(": "), reason));
}

osp_value osp_without_final_slashes(osp_value path) {
  osp_span span = osp_view(path);
  uint64_t end = 0;
  for (uint64_t i = 0; i < span.bound; i++) {
    end = pick(has(&span, i) & (span.bytes[i] != '/'), i + 1, end);
  }
  return osp_from_span(osp_slice(span, 0, end));
}

#ifdef OSP_HUNTING

osp_path *osp_paths;

// A symbolic path stands in the model as "model.path(N)", and the witness has its text.
static const char *constant_name(osp_value text) {
#ifdef OSP_SYMBOLIC
  static uint64_t made;
  osp_span span = osp_view(text);
  if (follows_a_witness()) {
    const char *symbolic_name = osp_terminated(text);
    char *name = (char *)osp_alloc_bytes(span.bound + 1);
    for (uint64_t i = 0; i < span.bound; i++) {
      name[i] = (char)hunt_enumerate((uint8_t)symbolic_name[i]);
    }
    return name;
  }
  if (!osp_is_constant(&span)) {
    ASSUMED("devices", "a path that comes from the input names no device");
    klee_assume(osp_starts_with(text, LITERAL("/dev/")) ^ 1);
    osp_value name = JOIN(LITERAL("model.path("), osp_int_to_string(made++), LITERAL(")"));
    osp_record(name, text);
    return osp_terminated(name);
  }
#endif
  return osp_terminated(text);
}

osp_path *osp_add_path(osp_value text) {
  osp_path *added = NEW(osp_path, 1), **end = &osp_paths;
  int is_root = forked(osp_string_is_empty(text));
  int is_directory = is_root || forked(osp_string_equals(text, LITERAL(".")) |
                                       osp_string_equals(text, LITERAL("..")));
  *added = (osp_path){
      .text = text,
      .name = is_root ? "/" : constant_name(text),
      .kind = is_directory ? OSP_DIRECTORY : OSP_KIND_UNDECIDED,
  };
  while (*end != NULL) {
    end = &(*end)->next;
  }
  return *end = added;
}

int osp_path_exists(const osp_path *path) {
  return path->kind == OSP_DIRECTORY || path->kind == OSP_SPECIAL || access(path->name, F_OK) == 0;
}

osp_value osp_path_below(const osp_path *directory, osp_value text) {
  osp_span above = osp_view(directory->text), span = osp_view(text);
  uint64_t slash_follows = 0;
  for (uint64_t i = 0; i <= above.bound; i++) {
    slash_follows |= ends_at(&above, i) & (byte_or_zero(&span, i) == '/');
  }
  if (!forked(slash_follows & osp_starts_with(text, directory->text))) {
    return 0;
  }
  return osp_drop(text, above.length + 1);
}

static const osp_path *nearest_probed_above(osp_value text) {
  const osp_path *nearest = NULL;
  for (const osp_path *other = osp_paths; other != NULL; other = other->next) {
    if (other->is_probed && osp_path_below(other, text) != 0 &&
        (nearest == NULL || osp_path_below(nearest, other->text) != 0)) {
      nearest = other;
    }
  }
  return nearest;
}

static osp_path *refuse(int error) {
  errno = error;
  return NULL;
}

osp_path *osp_find_path(osp_value path) {
  for (osp_path *known = osp_paths; known != NULL; known = known->next) {
    if (known->listed_as == path) {
      return known;
    }
  }
  if (forked(osp_string_is_empty(path))) {
    return refuse(ENOENT);
  }
  osp_value text = osp_without_final_slashes(path);
  const osp_path *above = nearest_probed_above(text);
  if (above != NULL && above->kind != OSP_DIRECTORY) {
    return refuse(osp_path_exists(above) ? ENOTDIR : ENOENT);
  }
  int is_absent = above != NULL && above->is_whole;
  if (is_absent && forked(osp_contains(osp_path_below(above, text), LITERAL("/")))) {
    return refuse(ENOENT);
  }
  for (osp_path *known = osp_paths; known != NULL; known = known->next) {
    if (forked(osp_string_equals(known->text, text))) {
      return known;
    }
  }
  osp_path *added = osp_add_path(text);
  if (is_absent) {
    added->kind = OSP_PLAIN;
    osp_assume(!osp_path_exists(added));
  }
  return added;
}

const char *osp_file_name(osp_value path) {
  osp_path *found = osp_find_path(path);
  if (found == NULL) {
    return NULL;
  }
  if (found->kind == OSP_DIRECTORY) {
    errno = EISDIR;
    return NULL;
  }
  found->is_opened = 1;
  return found->name;
}

#else

const char *osp_file_name(osp_value path) { return osp_terminated(path); }

#endif
