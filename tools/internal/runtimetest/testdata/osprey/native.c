// The Osprey runtime in a native run.
#include <sys/resource.h>

#include "../check.h"

static const char *subject = "";

#define REQUIRE(condition) CHECK(condition, "on \"%s\"", subject)

#include "osprey/json.h"
#include "reference.h"

#define T text_of
#define IS(expected, text) CHECK(strcmp(c_of(text), expected) == 0, "got \"%s\"", c_of(text))

// A Result that holds a string, or an Error whose message follows a "!".
#define GIVES(expected, call)                                                                      \
  do {                                                                                             \
    osp_value result = call;                                                                       \
    IS(expected, osp_string_concat(T(failed(result) ? "!" : ""), payload(result)));                \
  } while (0)

static const char *plain(void) { return subject; }

static osp_value bits(double number) {
  osp_value word;
  return memcpy(&word, &number, sizeof word), word;
}

static void strings_follow_the_rules(void) {
  static const char *const pieces[] = {"-", "+", "0",          "7",
                                       "8", "x", "0000000000", "922337203685477580"};
  for (int round = 0; round < 5000; round++) {
    subject = round % 2 ? random_text("aab, \t\xe9", 8) : random_pieces(pieces, COUNT(pieces), 3);
#define APPLY(name) rule_##name(T(subject));
    EACH_RULE(APPLY)
  }
}

static void strings(void) {
  GIVES("xyxab", osp_pad_start(T("ab"), 5, T("xy")));
  GIVES("ab", osp_pad_end(T("ab"), (osp_value)-1, T("xy")));
  GIVES("!padEnd: fill must not be empty", osp_pad_end(T("ab"), 1, T("")));
  GIVES("ababab", osp_repeat(T("ab"), 3));
  GIVES("", osp_repeat(T(""), INT64_MAX));
  GIVES("!repeat: count must not be negative", osp_repeat(T("ab"), (osp_value)-1));
  GIVES("!substring: index out of range", osp_substring(T("ab"), (osp_value)-1, 1));
  GIVES("!split: separator must not be empty", osp_split(T("ab"), T("")));
  GIVES("!byteAt: index out of range", osp_byte_at(T("ab"), 2));
  GIVES("\xf0\x9f\xa6\x85", osp_from_code_point(0x1F985));
  GIVES("!fromCodePoint: invalid code point", osp_from_code_point(0xD800));
  GIVES("!codePointAt: truncated codepoint", osp_code_point_at(T("\xe2\x82"), 0));
  GIVES("!codePointAt: invalid UTF-8 sequence", osp_code_point_at(T("\xc0\x80"), 0));
  GIVES("!codePointAt: invalid UTF-8 lead byte", osp_code_point_at(T("\xe2\x82\xac"), 1));
  REQUIRE(payload(osp_code_point_at(T("a\xe2\x82\xac"), 1)) == 0x20AC);
  IS("cba", osp_reverse(T("abc")));
  IS("\"a\\\"\\n\\\\\"", osp_string_quote(T("a\"\n\\")));
}

static void numbers(void) {
  IS("-9223372036854775808", osp_int_to_string((osp_value)INT64_MIN));
  IS("3.0", osp_float_to_string(bits(3)));
  IS("-0.0", osp_float_to_string(bits(-0.0)));
  IS("0.30000000000000004", osp_float_to_string(bits(0.1 + 0.2)));
  IS("1e+10", osp_float_to_string(bits(1e10)));
  IS("-inf", osp_float_to_string(bits(-__builtin_inf())));
  for (const char *const *bad = (const char *[]){"", ".", "1e", " 1", "inf", "0x1", "1e999", NULL};
       (subject = *bad) != NULL; bad++) {
    REQUIRE(failed(osp_parse_float(T(subject))));
  }
  subject = "";
  REQUIRE(payload(osp_parse_float(T("-.5E+1"))) == bits(-5));
  REQUIRE(payload(osp_parse_float(T("2."))) == bits(2));
  REQUIRE(osp_sat_add(INT64_MAX, 1) == INT64_MAX);
  REQUIRE(osp_sat_sub((osp_value)INT64_MIN, 1) == (osp_value)INT64_MIN);
  REQUIRE(osp_sat_mul(INT64_MAX, (osp_value)-2) == (osp_value)INT64_MIN);
  REQUIRE(osp_shift_left(1, 64) == 0 && osp_shift_right((osp_value)-16, 99) == UINT64_MAX);
  REQUIRE(osp_round(bits(2.5)) == bits(2));
  REQUIRE(failed(osp_float_to_int(bits(0x1p63))));
  REQUIRE(payload(osp_float_to_int(bits(-0x1p63))) == (osp_value)INT64_MIN);
  REQUIRE(failed(osp_random_below(0)) && payload(osp_random_below(3)) < 3);
}

// Old versions must stay as they were, whatever is built from them.
static void lists(void) {
  enum { VERSIONS = 3000, LONGEST = 64 };
  static struct {
    osp_value list, items[2 * LONGEST];
    uint64_t length;
  } versions[VERSIONS];
  versions[0].list = osp_list_empty();
  for (uint64_t i = 1; i < VERSIONS; i++) {
    __auto_type next = &versions[i];
    __auto_type other = &versions[below(i)];
    *next = versions[below(2) ? i - 1 : below(i)];
    uint64_t choice = next->length >= LONGEST || other->length >= LONGEST ? 0 : below(6);
    if (choice == 0) {
      next->list = osp_list_drop(next->list, (next->length + 1) / 2);
      memmove(next->items, next->items + (next->length + 1) / 2, next->length / 2 * 8);
      next->length /= 2;
    } else if (choice == 1) {
      next->list = osp_list_concat(next->list, other->list);
      memcpy(next->items + next->length, other->items, other->length * 8);
      next->length += other->length;
    } else if (choice % 2 == 0) {
      next->list = osp_list_append(next->list, next->items[next->length++] = i);
    } else {
      memmove(next->items + 1, next->items, next->length++ * 8);
      next->list = osp_list_prepend(next->list, next->items[0] = i);
    }
  }
  for (uint64_t i = 0; i < VERSIONS; i++) {
    osp_value list = versions[i].list, sorted = osp_list_sort(list), sum = 0;
    REQUIRE(osp_list_length(list) == versions[i].length);
    REQUIRE(failed(osp_list_get(list, versions[i].length)));
    for (uint64_t k = 0; k < versions[i].length; k++) {
      REQUIRE(osp_list_at(list, k) == versions[i].items[k]);
      REQUIRE(k == 0 || osp_list_at(sorted, k - 1) <= osp_list_at(sorted, k));
      sum += osp_list_at(sorted, k) - versions[i].items[k];
    }
    REQUIRE(sum == 0);
  }
}

static void maps(void) {
  enum { KEYS = 300 };
  osp_value map = osp_map_empty(), expected[KEYS] = {0}, length = 0;
  for (osp_value round = 1; round < 20000; round++) {
    osp_value key = below(KEYS), name = osp_int_to_string(key), before = map;
    osp_value item = below(3) ? round : 0;
    map = item != 0 ? osp_map_set(map, name, item) : osp_map_remove(map, name);
    osp_value old = osp_map_get(before, name);
    REQUIRE((failed(old) ? 0 : payload(old)) == expected[key]);
    length += (osp_value)((item != 0) - (expected[key] != 0));
    expected[key] = item;
    REQUIRE(osp_map_length(map) == length && osp_map_contains(map, name) == (item != 0));
  }
  // "costarring" and "liquid" have one FNV-1a hash, and keep the order of insertion.
  map = osp_map_empty();
  osp_value names = osp_words(T("liquid one two three four five costarring"));
  for (uint64_t i = 0; i < osp_list_length(names); i++) {
    map = osp_map_set(map, osp_list_at(names, i), i);
  }
  IS("three four two one five liquid costarring", osp_join(osp_map_keys(map), T(" ")));
  REQUIRE(payload(osp_map_get(osp_map_remove(map, T("liquid")), T("costarring"))) == 6);
}

static void json(void) {
  osp_value document =
      payload(osp_json_parse(T(" {\"a\": [1.50, {\"b\": \"\\u00e9\\n\"}, null]}")));
  GIVES("1.50", osp_json_get(document, T("a[0]")));
  GIVES("\xc3\xa9\n", osp_json_get(document, T("a[1].b")));
  GIVES("null", osp_json_get(document, T("a[2]")));
  GIVES("!Error", osp_json_get(document, T("a[3]")));
  REQUIRE(osp_json_length(document, T("a")) == 3 && osp_json_length(document, T("")) == 1);
  REQUIRE(!failed(osp_json_free(document)) && failed(osp_json_free(document)));

  static const char *const only_lenient[] = {
      "01", "1.", "-", "\"\\q\"", "\"\\ud800\"", "\"\t\"", "\"\xff\"", "{\"a\":1,\"a\":2}"};
  for (size_t i = 0; i < COUNT(only_lenient); i++) {
    subject = only_lenient[i];
    REQUIRE(!failed(osp_json_parse(T(subject))) && failed(osp_json_parse_strict(T(subject))));
  }
  static const char *const neither[] = {"", "[1,]", "{,}", "{\"a\"}", "[1 2]", "tru", "\"a", "1 1"};
  for (size_t i = 0; i < COUNT(neither); i++) {
    subject = neither[i];
    REQUIRE(failed(osp_json_parse(T(subject))) && failed(osp_json_parse_strict(T(subject))));
  }

  const char *text = "{\"k\\\"\":[1,1.0,true,null,\"\\u001f\\n\xf0\x9f\xa6\x85\"]}";
  GIVES(text, osp_json_encode(payload(osp_json_decode(T(text)))));
  static const char *const rejections[][2] = {
      {"[1 2]", "3: expected ',' or ']' in array"},
      {"[1,", "3: unexpected end of text"},
      {"{1:2}", "1: expected a string"},
      {"{\"a\" 1}", "5: expected ':' after a member name"},
      {"[{\"k\":1,\"k\":2}]", "1: duplicate member name"},
      {"[1.]", "1: invalid number"},
      {"[9223372036854775808]", "1: integer outside the 64-bit range"},
      {"-1e400", "0: number outside the float range"},
      {"\"ab", "3: unterminated string"},
      {"\"a\t\"", "2: invalid character or escape in string"},
      {"\"a\\qb\"", "4: invalid character or escape in string"},
      {"\"\\u00g0\"", "6: invalid character or escape in string"},
      {"\"\\ud800x\"", "7: invalid character or escape in string"},
      {"1 2", "2: trailing text after the value"},
  };
  for (size_t i = 0; i < COUNT(rejections); i++) {
    GIVES(c_of(JOIN(T("!jsonDecode: byte "), T(rejections[i][1]))),
          osp_json_decode(T(rejections[i][0])));
  }
  GIVES("!jsonEncode: value: string is not valid UTF-8", osp_json_quote(T("\xed\xa0\x80")));
  GIVES("!jsonEncode: value: float is not finite",
        osp_json_encode(WORD(&((json_value){JSON_FLOAT, DOUBLE_INFINITY}))));
  GIVES("!jsonField: no member x", osp_json_field(payload(osp_json_decode(T(text))), T("x")));
}

static void add_random_json(char *text, int depth) {
  static const char *const scalars[] = {"0",     "-12",  "1.5e+3", "2.5", "true",
                                        "false", "null", "\"\"",   "\"x ]\""};
  static const char *const keys[] = {"\"a\":", "\"b\" :", "\"ab\": ", "\"\":"};
  uint64_t kind = depth == 0 ? 0 : below(4);
  strcat(text, kind == 0 ? ANY_OF(scalars) : kind == 1 ? "[" : "{");
  for (uint64_t left = kind == 0 ? 0 : below(4); left > 0; left--) {
    strcat(text, kind == 1 ? "" : ANY_OF(keys));
    add_random_json(text, depth - 1);
    strcat(text, left > 1 ? "," : "");
  }
  strcat(strcat(text, kind == 0 ? "" : kind == 1 ? "]" : "}"), below(8) ? "" : " ");
}

static void require_same_value(osp_value json, json_place place, enum json_grammar grammar) {
  uint64_t tag = AS(json_value, json)->tag;
  int is_text = grammar != JSON_TYPED && tag < JSON_ARRAY;
  REQUIRE(osp_json_kind(&place, grammar) == (is_text ? JSON_STRING : tag));
  if (tag == JSON_STRING) {
    REQUIRE(osp_string_equals(osp_json_scalar(&place), osp_json_payload(json)));
  }
  if (tag != JSON_ARRAY && tag != JSON_OBJECT) {
    return;
  }
  uint64_t size = osp_json_size(json);
  REQUIRE(osp_json_count(&place) == size);
  for (uint64_t i = 0; tag == JSON_ARRAY && i <= size; i++) {
    require_same_value(osp_json_element(json, i), osp_json_item(&place, i), grammar);
  }
  for (uint64_t i = 0, name; tag == JSON_OBJECT && i < size; i++) {
    const json_member *member = AS(json_member, osp_list_at(osp_json_payload(json), i));
    require_same_value(member->value, osp_json_nth_member(&place, i, &name), grammar);
    REQUIRE(osp_string_equals(name, member->name));
  }
  static const char *const names[] = {"a", "b", "ab", "", "a\""};
  osp_value name = T(ANY_OF(names));
  if (tag == JSON_OBJECT) {
    require_same_value(osp_json_member(json, name), osp_json_named(&place, name), grammar);
  }
}

// Valid documents, some with a byte changed or the end cut off.
static void json_outline_agrees_with_parser(void) {
  for (int round = 0; round < 9000; round++) {
    char text[2048] = "";
    add_random_json(text, (int)below(4));
    text[JSON_LONGEST_OUTLINE] = '\0';
    if (below(2)) {
      text[below(strlen(text))] = "{}[],:\"0-.e \t"[below(14)];
    }
    subject = text;
    enum json_grammar grammar = round % 3;
    osp_span span = osp_view(T(text));
    if (osp_json_is_plain(&span, grammar)) {
      osp_value parsed = osp_json_read(T(text), grammar);
      const json_outline *outline = osp_json_outline(span, grammar);
      REQUIRE(failed(parsed) == (outline == NULL));
      if (!failed(parsed) && outline != NULL) {
        require_same_value(payload(parsed), osp_json_root(outline), grammar);
      }
    }
  }
}

// Every sequence of the bytes at the edges of UTF-8's ranges.
static void utf8_formula_agrees_with_decoder(void) {
  static const uint8_t edges[] = {0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1,
                                  0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xf0, 0xf4, 0xf5};
  for (uint32_t choice = 0; choice < 1 << 18; choice++) {
    uint8_t bytes[4];
    for (int i = 0; i < 4; i++) {
      bytes[i] = edges[choice >> (4 * i) & 15];
    }
    osp_span span = {bytes, 4, (choice >> 16) + 1, NULL};
    span.bound = span.length;
    uint64_t at = 0, code_point, width;
    while (at < span.length && osp_decode_utf8(&span, at, &code_point, &width) == 0) {
      at += width;
    }
    CHECK(osp_span_is_utf8(&span) == (at == span.length), "on choice %x", choice);
  }
}

static void files(void) {
  REQUIRE(payload(osp_write_file(T("note"), T("two\nlines"))) == 9);
  GIVES("two\nlines", osp_read_file(T("note")));
  GIVES("!readFile: absent: No such file or directory", osp_read_file(T("absent")));
  GIVES("!writeFile: no/such: No such file or directory", osp_write_file(T("no/such"), T("")));
}

// Allocates about a gigabyte, of which a little stays reachable.
static void collector(void) {
  osp_value kept = osp_map_empty(), rope = T("");
  for (uint64_t i = 0; i < 200000; i++) {
    osp_value garbage = payload(osp_repeat(osp_int_to_string(i), i % 100 == 0 ? 50000 : 300));
    kept = osp_map_set(kept, osp_int_to_string(i % 1000), osp_take(osp_drop(garbage, 6), 6));
    rope = osp_string_concat(rope, T("x"));
  }
  for (uint64_t i = 199000; i < 200000; i++) {
    osp_value item = payload(osp_map_get(kept, osp_int_to_string(i % 1000)));
    REQUIRE(osp_string_equals(item, osp_int_to_string(i)));
  }
  REQUIRE(osp_string_length(rope) == 200000);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  CHECK(usage.ru_maxrss < 200 * 1024, "%ld KiB resident", usage.ru_maxrss);
}

const group groups[] = {
    {"string-rules", strings_follow_the_rules},
    {"strings", strings},
    {"numbers", numbers},
    {"lists", lists},
    {"maps", maps},
    {"json", json},
    {"json-outline", json_outline_agrees_with_parser},
    {"utf8", utf8_formula_agrees_with_decoder},
    {"files", files},
    {"collector", collector},
    {NULL, NULL},
};
