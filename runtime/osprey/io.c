// Standard input and output.
#include <stdio.h>

#include "outside.h"

osp_value osp_print_exact(osp_value text) {
  osp_write(text);
  return 0;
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

static osp_value scan_line(hunt_cursor *cursor) {
  const hunt_file *file = cursor->file;
  uint64_t start = least(cursor->position, file->bound);
  osp_span all = {file->bytes, file->bound, file->length, NULL};
  osp_span rest = osp_slice(all, start, excess(file->length, start));
  if (symbolic(rest.length)) {
    prefer_plain_line(&rest);
  }
  open_line = osp_scanned(rest.bytes, rest.bound, rest.length, '\n');
  return open_line;
}

// While only input() reads stdin, each line is an unread text of its own.
static osp_whole lines;
static osp_value lines_given;

static osp_value next_unread_line(void) {
  uint64_t index = osp_list_length(lines_given);
  if (index >= lines.bound) {
    return LITERAL("");
  }
  osp_value name = osp_sym_item_name(LITERAL("model.line"), index);
  osp_unread *line = osp_unread_of(osp_outside_text(name, lines.bound - index, OSP_COMMAND));
  line->whole = &lines;
  line->gaps_before = index;
  lines_given = osp_list_append(lines_given, line->text);
  return line->text;
}

// Something else reads stdin, so from now on its bytes count.
static void tie_lines(hunt_cursor *cursor) {
  osp_mark(LITERAL("model.stdin.read"), 1);
  osp_value given = lines_given;
  lines_given = 0;
  for (uint64_t i = 0; i < osp_list_length(given); i++) {
    osp_bind(osp_list_at(given, i), scan_line(cursor));
    finish_line(cursor);
  }
}

osp_value osp_input(void) {
  osp_wait();
  if (lines_given != 0) {
    return next_unread_line();
  }
  hunt_cursor *cursor = hunt_stdin();
  int is_untouched = lines.separator == 0 && known_true(cursor->position == 0);
  if (is_untouched && symbolic(cursor->file->length) && !follows_a_witness()) {
    lines = (osp_whole){.separator = LITERAL("\n"), .bound = cursor->file->bound};
    lines_given = osp_list_empty();
    cursor->catch_up = tie_lines;
    return next_unread_line();
  }
  cursor->catch_up = finish_line;
  return scan_line(cursor);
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

osp_value osp_up_to_nul(const osp_buffer *buffer) {
  uint64_t length = buffer->length == 0 ? 0 : strnlen((const char *)buffer->bytes, buffer->length);
  return osp_flat(buffer->bytes, length);
}

osp_value osp_input(void) {
  osp_wait();
  osp_buffer line = {0};
  for (int c; (c = getchar()) != EOF && c != '\n';) {
    osp_buffer_add_byte(&line, (uint64_t)c);
  }
  return osp_up_to_nul(&line);
}

#endif
