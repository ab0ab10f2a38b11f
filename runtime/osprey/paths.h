// Paths. A hunt and its replay lay directories over the files of the libc model.
#ifndef OSPREY_PATHS_H
#define OSPREY_PATHS_H

#include "internal.h"

// The Error "operation: path: reason", with the reason that errno gives.
osp_value osp_file_error(osp_value operation, osp_value path);

osp_value osp_without_final_slashes(osp_value path);

// The name by which the C library knows the file, or NULL with errno set.
const char *osp_file_name(osp_value path);

#ifdef OSP_HUNTING

// The values of the object model.path.kind:PATH. Whether a plain path exists is the libc model's to say.
enum osp_path_kind { OSP_PLAIN, OSP_DIRECTORY, OSP_SPECIAL, OSP_KIND_UNDECIDED };

typedef struct osp_path {
  osp_value text;      // without final slashes
  osp_value listed_as; // the string that listDir gave for it
  const char *name;    // a constant, even if the text is symbolic
  enum osp_path_kind kind;
  int is_opened;  // a file builtin has used it
  int is_probed;  // a directory builtin has asked about it
  int is_whole;   // a directory, all of whose entries are known
  int is_locked;  // it cannot be made or, if it is there, listed
  uint64_t depth; // of listings that made it up
  struct osp_path *next;
} osp_path;

// The paths that the program has named, oldest first.
extern osp_path *osp_paths;

// Gives NULL, with errno set, if what lies above the path is no directory.
osp_path *osp_find_path(osp_value path);

// Adds a path that differs from all the others.
osp_path *osp_add_path(osp_value text);

int osp_path_exists(const osp_path *path);

// What follows "DIRECTORY/" in the text, or 0 if it does not start so.
osp_value osp_path_below(const osp_path *directory, osp_value text);

#endif

#endif
