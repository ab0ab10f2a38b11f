// The directories of a native run.
#include "paths.h"

#ifndef OSP_HUNTING

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

// The next name other than "." and "..". At the end it is NULL, and errno is 0.
static const char *next_name(DIR *directory) {
  const struct dirent *entry;
  do {
    errno = 0;
    entry = readdir(directory);
  } while (entry != NULL && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
  return entry == NULL ? NULL : entry->d_name;
}

// A link to a directory gets no slash, so that a walk cannot go round in a circle.
static osp_value with_slash_if_directory(osp_value path) {
  struct stat status;
  int is_directory = lstat(osp_terminated(path), &status) == 0 && S_ISDIR(status.st_mode);
  return is_directory ? JOIN(path, LITERAL("/")) : path;
}

osp_value osp_list_dir(osp_value path) {
  DIR *directory = opendir(osp_terminated(path));
  if (directory == NULL) {
    return osp_file_error(LITERAL("listDir"), path);
  }
  osp_value parent = osp_without_final_slashes(path), children = osp_list_empty();
  for (const char *name; (name = next_name(directory)) != NULL;) {
    osp_value child = JOIN(parent, LITERAL("/"), osp_copy(name, strlen(name)));
    children = osp_list_append(children, with_slash_if_directory(child));
  }
  osp_value result = errno == 0 ? osp_success(children) : osp_file_error(LITERAL("listDir"), path);
  closedir(directory);
  return result;
}

osp_value osp_kind_of(osp_value path) {
  struct stat status;
  if (stat(osp_terminated(path), &status) != 0) {
    return osp_file_error(LITERAL("kindOf"), path);
  }
  if (S_ISDIR(status.st_mode)) {
    return osp_success(LITERAL("dir"));
  }
  return osp_success(S_ISREG(status.st_mode) ? LITERAL("file") : LITERAL("other"));
}

osp_value osp_make_dir(osp_value path) {
  const char *name = osp_terminated(path);
  if (mkdir(name, 0777) == 0) {
    return osp_success(0);
  }
  if (errno == EEXIST) {
    struct stat status;
    if (stat(name, &status) == 0 && S_ISDIR(status.st_mode)) {
      return osp_success(0);
    }
    errno = ENOTDIR;
  }
  return osp_file_error(LITERAL("makeDir"), path);
}

#endif
