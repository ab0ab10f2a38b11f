// The terminal builtins. In a hunt and its replay keys come from stdin, raw mode
// does nothing, and each question about the size has its own object terminal.N.
#include <stdio.h>
#include <stdlib.h>

#include "outside.h"

#ifndef OSP_HUNTING
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#endif

enum { ESCAPE = 0x1b };

static osp_value send(osp_value sequence) {
  osp_write(sequence);
#ifndef OSP_SYMBOLIC
  fflush(stdout);
#endif
  return 0;
}

osp_value osp_term_clear(void) { return send(LITERAL("\x1b[2J\x1b[H")); }
osp_value osp_term_hide_cursor(void) { return send(LITERAL("\x1b[?25l")); }
osp_value osp_term_show_cursor(void) { return send(LITERAL("\x1b[?25h")); }

static osp_value coordinate(osp_value number) {
  return osp_int_to_string(pick((int64_t)number < 1, 1, number));
}

osp_value osp_term_move_cursor(osp_value row, osp_value column) {
  return send(
      JOIN(LITERAL("\x1b["), coordinate(row), LITERAL(";"), coordinate(column), LITERAL("H")));
}

#ifdef OSP_HUNTING

static int rest_of_sequence(void) { return getchar(); }

// 0 stands for no terminal.
static osp_value any_size(osp_value field) {
  static uint64_t questions;
  osp_value prefix = osp_next_prefix(LITERAL("terminal."), &questions);
  osp_value size = osp_any_between(prefix, field, 0, UINT16_MAX);
  return pick(size == 0, UINT64_MAX, size);
}

osp_value osp_term_cols(void) { return any_size(LITERAL("columns")); }
osp_value osp_term_rows(void) { return any_size(LITERAL("rows")); }

osp_value osp_term_raw_mode(osp_value enabled) {
  (void)enabled;
  return 0;
}

#else

static struct termios cooked;
static int is_raw;

// On a terminal, only the silence after it tells Esc from the start of a sequence.
static int rest_of_sequence(void) {
  struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
  return is_raw && poll(&keyboard, 1, 50) <= 0 ? EOF : getchar();
}

static osp_value window_size(int rows) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
    return UINT64_MAX;
  }
  return rows ? size.ws_row : size.ws_col;
}

osp_value osp_term_cols(void) { return window_size(0); }
osp_value osp_term_rows(void) { return window_size(1); }

static void restore_at_exit(void) {
  osp_term_show_cursor();
  osp_term_raw_mode(0);
}

osp_value osp_term_raw_mode(osp_value enabled) {
  static int saved;
  if (!enabled) {
    if (is_raw) {
      is_raw = 0;
      tcsetattr(STDIN_FILENO, TCSANOW, &cooked);
      send(LITERAL("\x1b[?1049l"));
    }
    return 0;
  }
  if (!saved) {
    if (tcgetattr(STDIN_FILENO, &cooked) != 0) {
      return 0;
    }
    saved = 1;
    setvbuf(stdin, NULL, _IONBF, 0); // so that poll sees every unread byte
    atexit(restore_at_exit);
  }
  struct termios raw = cooked;
  raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  if (tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0) {
    is_raw = 1;
    send(LITERAL("\x1b[?1049h"));
    osp_term_clear();
  }
  return 0;
}

#endif

typedef struct {
  int byte;
  const char *name;
} key_name;

static const key_name plain_keys[] = {
    {'\r', "Enter"},  {'\n', "Enter"}, {0x7f, "Backspace"}, {'\b', "Backspace"}, {'\t', "Tab"},
    {0x03, "Ctrl-C"}, {0, ""},         {0, NULL},
};

static const key_name escaped_keys[] = {
    {'A', "Up"},  {'B', "Down"},   {'C', "Right"},  {'D', "Left"},     {'H', "Home"},
    {'F', "End"}, {'3', "Delete"}, {'5', "PageUp"}, {'6', "PageDown"}, {0, NULL},
};

static osp_value name_of(const key_name *keys, int byte, osp_value otherwise) {
  for (; keys->name != NULL; keys++) {
    if (forked(keys->byte == byte)) {
      return osp_string_from_c(WORD(keys->name));
    }
  }
  return otherwise;
}

static osp_value read_escape_sequence(void) {
  int introducer = rest_of_sequence();
  if ((introducer != '[') & (introducer != 'O')) {
    return LITERAL("Esc");
  }
  int final = rest_of_sequence();
  if (is_digit((uint64_t) final)) {
    rest_of_sequence(); // the closing '~'
  }
  return name_of(escaped_keys, final, LITERAL("Esc"));
}

osp_value osp_term_read_key(void) {
  int key = getchar();
  if (key == EOF) {
    return FAILURE("Error");
  }
  uint8_t byte = (uint8_t)key;
  return osp_success(key == ESCAPE ? read_escape_sequence()
                                   : name_of(plain_keys, key, osp_copy(&byte, 1)));
}
