// Reading and writing files.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "paths.h"
#include "unread.h"

static FILE *open_stream(osp_value path, const char *mode) {
  const char *name = osp_file_name(path);
  return name != NULL ? fopen(name, mode) : NULL;
}

// Reads up to `count` bytes, and closes the file. Returns whether that went well.
static int read_and_close(FILE *file, uint64_t count, osp_buffer *content) {
  char chunk[4096];
  for (size_t got; count > 0 && (got = fread(chunk, 1, least(count, sizeof chunk), file)) > 0;) {
    osp_buffer_add(content, chunk, got);
    count -= got;
  }
  int failed = ferror(file), error = errno;
  fclose(file);
  errno = error;
  return !failed;
}

#ifdef OSP_SYMBOLIC

static void fill_from_text(hunt_file *file) {
  osp_span span = osp_view(file->source);
  file->bytes = (uint8_t *)span.bytes;
  file->bound = span.bound;
  file->length = span.length;
}

// readFile stops at a NUL, so nothing but another kind of read could tell what follows one.
static void assume_no_nul(void) {
  ASSUMED("text-files", "a file that readFile reads first has no NUL");
}

static void fill_from_outside_text(hunt_file *file) {
  assume_no_nul();
  fill_from_text(file);
}

static int holds_text(const hunt_file *file) {
  return file->fill == fill_from_text || file->fill == fill_from_outside_text;
}

static hunt_file *regular_file(hunt_file *(*find)(const char *, int), osp_value path, int flags) {
  const char *name = osp_file_name(path);
  hunt_file *file = name != NULL ? find(name, flags) : NULL;
  return file != NULL && !hunt_is_directory(file) ? file : NULL;
}

osp_value osp_read_file(osp_value path) {
  hunt_file *file = regular_file(hunt_file_open, path, O_RDONLY);
  if (file == NULL || hunt_read_fails(file)) {
    return osp_file_error(LITERAL("readFile"), path);
  }
  int is_unseen = file->opens == 1 && file->status == NULL && symbolic(file->length);
  if (file->fill == NULL && is_unseen && !hunt_is_stdin(file) && !follows_a_witness()) {
    file->fill = fill_from_outside_text;
    osp_value label = osp_copy(file->label, strlen(file->label));
    file->source = osp_sym_string(JOIN(LITERAL("model.file:"), label));
  }
  if (holds_text(file)) {
    return osp_success(file->source);
  }
  const uint8_t *bytes = osp_view(osp_copy(file->bytes, file->bound)).bytes;
  return osp_success(osp_scanned(bytes, file->bound, file->length, 0));
}

osp_value osp_write_file(osp_value path, osp_value content) {
  hunt_file *file = regular_file(hunt_file_open, path, O_WRONLY | O_CREAT | O_TRUNC);
  uint64_t length = file != NULL ? osp_measure(content) : 0;
  if (file == NULL || hunt_write_fails(file, length)) {
    return osp_file_error(LITERAL("writeFile"), path);
  }
  file->fill = fill_from_text;
  file->source = osp_string_owned(content);
  return osp_success(length);
}

osp_value osp_file_size(osp_value path) {
  hunt_file *file = regular_file(hunt_file_find, path, O_RDONLY);
  if (file == NULL) {
    return osp_file_error(LITERAL("fileSize"), path);
  }
  if (file->fill == fill_from_outside_text) {
    assume_no_nul();
  }
  file->opens += file->opens == 0; // its length has been seen
  return osp_success(holds_text(file) ? osp_measure(file->source) : file->length);
}

#else

osp_value osp_read_file(osp_value path) {
  FILE *file = open_stream(path, "r");
  osp_buffer content = {0};
  if (file == NULL || !read_and_close(file, UINT64_MAX, &content)) {
    return osp_file_error(LITERAL("readFile"), path);
  }
  return osp_success(osp_up_to_nul(&content));
}

osp_value osp_write_file(osp_value path, osp_value content) {
  osp_span span = osp_view(content);
  FILE *file = open_stream(path, "w");
  if (file == NULL) {
    return osp_file_error(LITERAL("writeFile"), path);
  }
  int complete = fwrite(span.bytes, 1, span.length, file) == span.length;
  complete &= fclose(file) == 0;
  return complete ? osp_success(span.length) : osp_file_error(LITERAL("writeFile"), path);
}

osp_value osp_file_size(osp_value path) {
  const char *name = osp_file_name(path);
  struct stat status;
  if (name != NULL && stat(name, &status) == 0) {
    if (!S_ISDIR(status.st_mode)) {
      return osp_success((osp_value)status.st_size);
    }
    errno = EISDIR;
  }
  return osp_file_error(LITERAL("fileSize"), path);
}

#endif

osp_value osp_read_file_bytes(osp_value path, osp_value offset, osp_value count) {
  osp_value operation = LITERAL("readFileBytes");
  if (forked((int64_t)(offset | count) < 0)) {
    osp_value reason = forked((int64_t)offset < 0) ? LITERAL(": a negative offset")
                                                   : LITERAL(": a negative byte count");
    return osp_error(JOIN(operation, LITERAL(": "), path, reason));
  }
  FILE *file = open_stream(path, "rb");
  if (file == NULL) {
    return osp_file_error(operation, path);
  }
  int is_placed = fseeko(file, (off_t)offset, SEEK_SET) == 0;
  osp_buffer content = {0};
  if (!read_and_close(file, is_placed ? count : 0, &content) || !is_placed) {
    return osp_file_error(operation, path);
  }
  osp_value list = osp_list_new(content.length);
  for (uint64_t i = 0; i < content.length; i++) {
    AS(osp_list, list)->items[i] = content.bytes[i];
  }
  return osp_success(list);
}
