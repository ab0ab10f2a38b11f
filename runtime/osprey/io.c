// Standard input and output, and files.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "internal.h"

osp_value osp_file_error(osp_value operation, osp_value path) {
  osp_value reason = osp_string_from_c(WORD(strerror(errno)));
  return osp_error(JOIN(operation, LITERAL(": "), path, LITERAL(": "), reason));
}

#ifdef OSP_SYMBOLIC

// A managed string has no byte that could be bad to read, so only C's are read.
void osp_write(osp_value text) { osp_string_owned(text); }

osp_value osp_print(osp_value text) {
  osp_write(text);
  return 0;
}

// The latest line, while stdin still stands where that line began.
static osp_value open_line;

// Moves past the latest line. If the program has forked on its length the next
// one starts at a constant; otherwise its start stays symbolic.
static void finish_line(hunt_cursor *cursor) {
  hunt_file *file = cursor->file;
  uint64_t start = cursor->position;
  if (kind_of(open_line) == OSP_FLAT && !symbolic(start)) {
    uint64_t end = start + AS(osp_string, open_line)->length;
    // A NUL ends the string, and the rest of its line is skipped. The shorter
    // input without them behaves alike, and is explored.
    if (end < file->bound && symbolic(file->bytes[end])) {
      osp_assume((end >= file->length) | (file->bytes[end] != 0));
      cursor->position = end + 1;
      return;
    }
  }
  // As in osp_narrow, but for the whole of stdin, and only at its first line.
  if (known_true(start == 0) && symbolic(file->length) && file->bound > 2 * SHORT_TEXT &&
      forked(file->length <= SHORT_TEXT)) {
    file->bound = SHORT_TEXT;
  }
  uint64_t next = file->bound;
  for (uint64_t i = file->bound; i-- > 0;) {
    next = pick((i >= start) & (file->bytes[i] == '\n'), i + 1, next);
  }
  cursor->position = next;
}

// Asks for a witness that is printable and stops at the end of this line.
static void prefer_plain_line(const osp_span *rest) {
  uint64_t last = 1, printable = 1;
  for (uint64_t i = 0; i < rest->bound; i++) {
    uint64_t byte = rest->bytes[i], absent = has(rest, i) ^ 1;
    last &= absent | ((byte != '\n') & (byte != 0));
    printable &= absent | between(byte, ' ', '~') | (byte == '\n');
  }
  prefer(rest->bytes, last);
  prefer(rest->bytes, printable);
}

osp_value osp_input(void) {
  hunt_cursor *cursor = hunt_stdin();
  const hunt_file *file = cursor->file;
  uint64_t start = least(cursor->position, file->bound);
  osp_span all = {file->bytes, file->bound, file->length, NULL};
  osp_span rest = osp_slice(all, start, excess(file->length, start));
  if (symbolic(rest.length)) {
    prefer_plain_line(&rest);
  }
  open_line = osp_scanned(rest.bytes, rest.bound, rest.length, '\n');
  cursor->catch_up = finish_line;
  return open_line;
}

static void fill_from_text(hunt_file *file) {
  osp_span span = osp_view(file->source);
  file->bytes = (uint8_t *)span.bytes;
  file->bound = span.bound;
  file->length = span.length;
}

static hunt_file *open_file(osp_value path, int flags) {
  return hunt_file_open(osp_constant_name(path, "a symbolic file name"), flags);
}

osp_value osp_read_file(osp_value path) {
  const hunt_file *file = open_file(path, O_RDONLY);
  if (file == NULL) {
    return osp_file_error(LITERAL("readFile"), path);
  }
  if (file->fill == fill_from_text) {
    return osp_success(file->source);
  }
  const uint8_t *bytes = osp_view(osp_copy(file->bytes, file->bound)).bytes;
  return osp_success(osp_scanned(bytes, file->bound, file->length, 0));
}

osp_value osp_write_file(osp_value path, osp_value content) {
  hunt_file *file = open_file(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (file == NULL) {
    return osp_file_error(LITERAL("writeFile"), path);
  }
  file->fill = fill_from_text;
  file->source = osp_string_owned(content);
  return osp_success(osp_measure(content));
}

#else

void osp_write(osp_value text) {
  osp_span span = osp_view(text);
  fwrite(span.bytes, 1, span.length, stdout);
}

osp_value osp_print(osp_value text) {
  osp_write(text);
  putchar('\n');
  return 0;
}

static osp_value up_to_nul(const osp_buffer *buffer) {
  uint64_t length = buffer->length == 0 ? 0 : strnlen((const char *)buffer->bytes, buffer->length);
  return osp_flat(buffer->bytes, length);
}

osp_value osp_input(void) {
  osp_buffer line = {0};
  for (int c; (c = getchar()) != EOF && c != '\n';) {
    osp_buffer_add_byte(&line, (uint64_t)c);
  }
  return up_to_nul(&line);
}

osp_value osp_read_file(osp_value path) {
  FILE *file = fopen(osp_terminated(path), "r");
  if (file == NULL) {
    return osp_file_error(LITERAL("readFile"), path);
  }
  osp_buffer content = {0};
  char chunk[4096];
  for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) > 0;) {
    osp_buffer_add(&content, chunk, count);
  }
  osp_value result =
      ferror(file) ? osp_file_error(LITERAL("readFile"), path) : osp_success(up_to_nul(&content));
  fclose(file);
  return result;
}

osp_value osp_write_file(osp_value path, osp_value content) {
  osp_span span = osp_view(content);
  FILE *file = fopen(osp_terminated(path), "w");
  if (file == NULL) {
    return osp_file_error(LITERAL("writeFile"), path);
  }
  int complete = fwrite(span.bytes, 1, span.length, file) == span.length;
  complete &= fclose(file) == 0;
  return complete ? osp_success(span.length) : osp_file_error(LITERAL("writeFile"), path);
}

#endif
