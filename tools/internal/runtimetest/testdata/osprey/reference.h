// Each string builtin beside a plain C account of it. The includer defines
// REQUIRE and plain(), the bytes of the text under test as a C string.
//
// A rule runs the builtin first and calls plain() last, so that under an engine
// the builtin sees a text whose length is still symbolic.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "values.h"

static const char *plain(void);

// Makes a deferred string compute its bytes now.
static osp_value forced(osp_value text) { return osp_view(text), text; }

static void require_bytes(osp_value text, const char *bytes, size_t length) {
  REQUIRE(osp_string_length(text) == length);
  REQUIRE(memcmp(c_of(text), bytes, length) == 0);
}

static void rule_compare(osp_value text) {
  osp_value word = text_of("ab");
  osp_value equal = osp_string_equals(text, word), order = osp_string_compare(text, word);
  osp_value starts = osp_starts_with(text, word), ends = osp_ends_with(text, word);
  osp_value is_prefix = osp_starts_with(word, text), empty = osp_string_is_empty(text);
  const char *c = plain();
  size_t length = strlen(c);
  int expected = strcmp(c, "ab");
  REQUIRE(equal == (expected == 0));
  REQUIRE((int64_t)order == (expected > 0) - (expected < 0));
  REQUIRE(starts == (strncmp(c, "ab", 2) == 0));
  REQUIRE(ends == (length >= 2 && strcmp(c + length - 2, "ab") == 0));
  REQUIRE(is_prefix == (strncmp(c, "ab", length) == 0));
  REQUIRE(empty == (length == 0));
}

static void rule_search(osp_value text) {
  osp_value has = osp_contains(text, text_of("ab")), index = osp_index_of(text, text_of("ab"));
  const char *c = plain(), *found = strstr(c, "ab");
  REQUIRE(has == (found != NULL));
  REQUIRE(found == NULL ? failed(index) : !failed(index) && c + payload(index) == found);
}

static void rule_slice(osp_value text) {
  osp_value comma = osp_index_of(text, text_of(","));
  osp_value cut = failed(comma) ? 2 : payload(comma);
  osp_value before = forced(osp_take(text, cut)), after = forced(osp_drop(text, cut + 1));
  osp_value inner = osp_substring(text, 1, cut);
  forced(payload(inner));
  const char *c = plain();
  size_t length = strlen(c), at = strchr(c, ',') != NULL ? strcspn(c, ",") : 2;
  require_bytes(before, c, at < length ? at : length);
  require_bytes(after, c + (at < length ? at + 1 : 0), at < length ? length - at - 1 : 0);
  REQUIRE(failed(inner) == (at < 1 || at > length));
  if (!failed(inner)) {
    require_bytes(payload(inner), c + 1, at - 1);
  }
}

static void rule_trim(osp_value text) {
  osp_value trimmed = forced(osp_to_upper_case(osp_trim(text)));
  const char *c = plain();
  char expected[64];
  size_t start = strspn(c, " \t\n\v\f\r"), length = strlen(c + start);
  while (length > 0 && (isspace)((unsigned char)c[start + length - 1])) {
    length--;
  }
  for (size_t i = 0; i < length; i++) {
    expected[i] = (char)(toupper)((unsigned char)c[start + i]);
  }
  require_bytes(trimmed, expected, length);
}

static osp_value all_forced(osp_value list) {
  for (uint64_t i = 0; i < osp_list_length(list); i++) {
    forced(osp_list_at(list, i));
  }
  return list;
}

static void require_piece(osp_value list, uint64_t index, const char *bytes, size_t length) {
  REQUIRE(index < osp_list_length(list));
  require_bytes(osp_list_at(list, index), bytes, length);
}

static void require_split(osp_value text, const char *separator) {
  osp_value list = all_forced(payload(osp_split(text, text_of(separator))));
  const char *c = plain();
  uint64_t count = 0;
  for (const char *next; (next = strstr(c, separator)) != NULL; c = next + strlen(separator)) {
    require_piece(list, count++, c, (size_t)(next - c));
  }
  require_piece(list, count++, c, strlen(c));
  REQUIRE(osp_list_length(list) == count);
}

static void rule_split(osp_value text) { require_split(text, ","); }
static void rule_split_overlapping(osp_value text) { require_split(text, "aa"); }

static void rule_words(osp_value text) {
  osp_value list = all_forced(osp_words(text));
  const char *c = plain(), *spaces = " \t\n\v\f\r";
  uint64_t count = 0;
  for (c += strspn(c, spaces); *c != '\0'; c += strspn(c, spaces)) {
    require_piece(list, count++, c, strcspn(c, spaces));
    c += strcspn(c, spaces);
  }
  REQUIRE(osp_list_length(list) == count);
}

static void rule_lines(osp_value text) {
  osp_value list = all_forced(osp_lines(payload(osp_replace(text, text_of(","), text_of("\n")))));
  const char *c = plain();
  uint64_t count = 0;
  while (*c != '\0') {
    size_t length = strcspn(c, ",");
    require_piece(list, count++, c, length);
    c += length + strnlen(c + length, 1);
  }
  REQUIRE(osp_list_length(list) == count);
}

static void rule_parse_int(osp_value text) {
  osp_value number = osp_parse_int(text);
  const char *c = plain();
  char *end;
  errno = 0;
  long expected = strtol(c, &end, 10);
  int valid = end != c && *end == '\0' && errno == 0 && !(isspace)((unsigned char)*c);
  REQUIRE(failed(number) == !valid);
  REQUIRE(failed(number) || payload(number) == (osp_value)expected);
}

static void require_replaced(osp_value text, const char *needle, const char *replacement) {
  osp_value replaced = payload(osp_replace(text, text_of(needle), text_of(replacement)));
  uint64_t measured = osp_measure(replaced);
  forced(replaced);
  char expected[256] = "";
  for (const char *c = plain(); *c != '\0';) {
    int hits = strncmp(c, needle, strlen(needle)) == 0;
    strncat(expected, hits ? replacement : c, hits ? strlen(replacement) : 1);
    c += hits ? strlen(needle) : 1;
  }
  REQUIRE(measured == strlen(expected));
  require_bytes(replaced, expected, strlen(expected));
}

static void rule_replace_longer(osp_value text) { require_replaced(text, "a", "<a>"); }
static void rule_replace_shorter(osp_value text) { require_replaced(text, "aa", "b"); }

#define EACH_RULE(X)                                                                               \
  X(compare) X(search) X(slice) X(trim) X(split) X(split_overlapping) X(words) X(lines)            \
  X(parse_int) X(replace_longer) X(replace_shorter)
