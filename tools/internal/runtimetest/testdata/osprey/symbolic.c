// Entry points that an engine must exhaust without a failure.
#include <assert.h>
#include <klee/klee.h>
#include <stdio.h>

#define REQUIRE(condition) assert(condition)

#define OSP_SYMBOLIC
#include "osprey/json.h"
#include "reference.h"

// The next line of stdin, read through libc, up to its first NUL.
static char *read_line(char line[64]) {
  size_t length = 0;
  int c;
  while ((c = getchar()) != EOF && c != '\n') {
    line[length++] = (char)c;
  }
  line[length] = '\0';
  return line;
}

static const char *plain(void) {
  static char line[64];
  rewind(stdin);
  return read_line(line);
}

#define ENTRY(name)                                                                                \
  int agrees_##name(void) { return rule_##name(osp_input()), 0; }
EACH_RULE(ENTRY)

// The same with the line solved as a value first, so that libc's read ties it to its bytes.
static osp_value unread_line(void) {
  osp_set_bounds(1, 2, 2, OSP_SOLVES_VALUES | OSP_JSON_MAY_BE_OPEN);
  hunt_explores_environment = 0; // stdin is then a file, which can be rewound
  return osp_input();
}

int agrees_split_as_value(void) { return rule_split(unread_line()), 0; }
int agrees_words_as_value(void) { return rule_words(unread_line()), 0; }
int agrees_int_as_value(void) { return rule_parse_int(unread_line()), 0; }

int agrees_trimmed_split_as_value(void) {
  osp_value line = unread_line();
  osp_value is_blank = osp_string_is_empty(osp_trim(line));
  osp_value pieces = payload(osp_split(osp_trim(line), text_of(" ")));
  osp_value twin = osp_trim(text_of(plain()));
  REQUIRE(is_blank == osp_string_is_empty(twin));
  REQUIRE(osp_string_equals(osp_join(pieces, text_of(" ")), twin));
  return 0;
}

// The second line starts at a symbolic place, or at a constant if the first was measured.
static int second_line(int measures_first) {
  osp_value first = osp_input();
  if (measures_first) {
    osp_string_length(first);
  }
  osp_value second = forced(osp_input());
  char line[64];
  plain();
  read_line(line);
  require_bytes(second, line, strlen(line));
  return 0;
}

int agrees_second_line(void) { return second_line(0); }
int agrees_second_line_after_length(void) { return second_line(1); }

// Each search is made on a fresh recipe, and then on its bytes.
static osp_value recipe(osp_value line) {
  osp_value escaped = payload(osp_replace(line, text_of("a"), text_of("ba")));
  osp_value shrunk = payload(osp_replace(line, text_of("aa"), text_of("")));
  return payload(osp_replace(JOIN(escaped, text_of("-"), shrunk), text_of("b"), text_of("c")));
}

int agrees_search_in_parts(void) {
  osp_value (*const searches[])(osp_value, osp_value) = {osp_contains, osp_starts_with,
                                                         osp_ends_with, osp_string_equals};
  const osp_value line = osp_input(), needles[] = {text_of(""), text_of("ca"), text_of("ca-a")};
  osp_value bytes = forced(recipe(line));
  for (int i = 0; i < 12; i++) {
    REQUIRE(searches[i % 4](recipe(line), needles[i / 4]) == searches[i % 4](bytes, needles[i / 4]));
  }
  return 0;
}

int agrees_spelling(void) {
  int64_t number = (int8_t)osp_sym_int(text_of("n"));
  osp_value text = osp_int_to_string((osp_value)number);
  osp_value width = osp_string_length(text), is_seven = osp_string_equals(text, text_of("-7"));
  REQUIRE(!osp_string_equals(text, text_of("07")));
  REQUIRE(is_seven == (number == -7));
  char printed[8];
  REQUIRE(snprintf(printed, sizeof printed, "%d", (int)number) == (int)width);
  require_bytes(text, printed, strlen(printed));
  REQUIRE(strtol(printed, NULL, 10) == number);
  return 0;
}

int agrees_map(void) {
  osp_value a = osp_sym_string(text_of("a")), b = osp_sym_string(text_of("b")), k = text_of("k");
  osp_value map = osp_map_set(osp_map_set(osp_map_set(osp_map_empty(), a, 1), k, 2), b, 3);
  osp_value a_is_b = osp_string_equals(a, b), a_is_k = osp_string_equals(a, k);
  osp_value b_is_k = osp_string_equals(b, k);
  REQUIRE(payload(osp_map_get(map, a)) == (a_is_b ? 3 : a_is_k ? 2 : 1));
  REQUIRE(osp_map_length(map) == 3 - a_is_k - (a_is_b | b_is_k));
  REQUIRE(!osp_map_contains(osp_map_remove(map, a), a));
  osp_value keys = osp_map_keys(map), values = osp_map_values(map);
  for (uint64_t i = 0; i < osp_map_length(map); i++) {
    REQUIRE(payload(osp_map_get(map, osp_list_at(keys, i))) == osp_list_at(values, i));
  }
  return 0;
}

int agrees_json_outline(void) {
  osp_value line = osp_input();
  osp_span span = osp_view(line);
  osp_assume(osp_json_is_plain(&span, JSON_STRICT));
  const json_outline *outline = osp_json_outline(span, JSON_STRICT);
  if (outline == NULL) {
    REQUIRE(failed(osp_json_parse_strict(line)));
    return 0;
  }
  json_place root = osp_json_root(outline), first = osp_json_item(&root, 0);
  osp_value document = osp_json_parse_strict(line);
  REQUIRE(!failed(document));
  osp_value expected = osp_json_get(payload(document), text_of("[0]"));
  REQUIRE(failed(expected) == (osp_json_kind(&first, JSON_STRICT) != JSON_STRING));
  REQUIRE(failed(expected) || osp_string_equals(osp_json_scalar(&first), payload(expected)));
  return 0;
}

int agrees_file_read_back(void) {
  osp_value line = osp_input(), path = text_of("note");
  if (!failed(osp_write_file(path, line))) {
    REQUIRE(osp_string_equals(payload(osp_read_file(path)), line));
    char bytes[64];
    size_t length = fread(bytes, 1, sizeof bytes, fopen("note", "r"));
    require_bytes(line, bytes, length);
  }
  return 0;
}

// Each of these is one path.
int one_path_printing(void) {
  osp_value n = osp_sym_int(text_of("n")), line = osp_input();
  osp_print(osp_string_concat(osp_int_to_string(n), osp_trim(osp_reverse(line))));
  osp_print(osp_string_concat(osp_float_to_string(n), osp_string_quote(osp_input())));
  printf("%ld %5lx %#o %c %f\n", (long)n, (long)n, (int)n, (int)n, *(double *)&n);
  return 0;
}

int one_path_searching(void) {
  osp_value line = osp_input(), word = text_of("needle");
  return (int)(osp_contains(line, word) + osp_ends_with(line, word) +
               osp_string_compare(line, word) +
               osp_string_equals(osp_to_lower_case(line), osp_input()));
}
