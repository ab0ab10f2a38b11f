// JSON documents by handle, and the paths that address their parts.
#include "json.h"

// A symbolic text longer than this is worth an outline.
enum { LONGEST_PARSED = 6 };

// It has a tree or an outline, and gets a tree too if a path is symbolic.
typedef struct {
  osp_value text;
  enum json_grammar grammar;
  const json_value *tree;
  const json_outline *outline;
} document;

static osp_handles documents;

const json_value *osp_json_member(const json_value *object, osp_value name) {
  const osp_list *members = AS(osp_list, object->payload);
  for (uint64_t i = 0; i < members->length; i++) {
    const json_member *member = AS(json_member, members->items[i]);
    if (forked(osp_string_equals(member->name, name))) {
      return AS(json_value, member->value);
    }
  }
  return NULL;
}

typedef struct {
  osp_span span;
  uint64_t at;
} path_reader;

// A member's name or, if that is 0, an index. One that is badly written is too large.
typedef struct {
  osp_value name;
  uint64_t index;
} step;

static int next_step(path_reader *path, step *next) {
  const osp_span *span = &path->span;
  while (byte_or_zero(span, path->at) == '.') {
    path->at++;
  }
  if (!forked(has(span, path->at))) {
    return 0;
  }
  int is_index = forked(span->bytes[path->at] == '[');
  uint64_t start = path->at += (uint64_t)is_index;
  for (uint64_t c; c = byte_or_zero(span, path->at),
                   is_index ? is_digit(c) : (c != 0) & (c != '.') & (c != '[');) {
    path->at++;
  }
  osp_span word = {span->bytes + start, path->at - start, path->at - start, NULL};
  *next = (step){is_index ? 0 : osp_from_span(word), 0};
  if (is_index) {
    uint64_t valid = osp_read_int(&word, &next->index) & (byte_or_zero(span, path->at++) == ']');
    next->index = pick(valid, next->index, UINT64_MAX);
  }
  return 1;
}

static const json_value *find_in_tree(document *found, osp_value path) {
  if (found->tree == NULL) {
    found->tree =
        AS(json_value, AS(osp_result, osp_json_read(found->text, found->grammar))->payload);
  }
  const json_value *value = found->tree;
  path_reader reader = {osp_view(path), 0};
  for (step next; value != NULL && next_step(&reader, &next);) {
    if (next.name != 0) {
      value = value->tag == JSON_OBJECT ? osp_json_member(value, next.name) : NULL;
    } else if (value->tag == JSON_ARRAY && next.index < osp_list_length(value->payload)) {
      value = AS(json_value, osp_list_at(value->payload, next.index));
    } else {
      value = NULL;
    }
  }
  return value;
}

json_place osp_json_place(const json_outline *outline, osp_value path) {
  json_place place = osp_json_root(outline);
  path_reader reader = {osp_view(path), 0};
  for (step next; next_step(&reader, &next);) {
    place = next.name != 0 ? osp_json_named(&place, next.name) : osp_json_item(&place, next.index);
  }
  return place;
}

static int uses_outline(const document *found, osp_value path) {
  osp_span span = osp_view(path);
  return found->tree == NULL && osp_is_constant(&span);
}

static osp_value reason_for_rejecting(osp_value text, osp_value grammar, osp_value unused) {
  (void)unused;
  return AS(osp_result, osp_json_read(text, (enum json_grammar)grammar))->payload;
}

static int suits_an_outline(osp_value text) {
  osp_span span = osp_view(text);
  if (span.bound <= LONGEST_PARSED || osp_is_constant(&span)) {
    return 0;
  }
  static const uint64_t sizes[] = {24, 40, 64};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    span = osp_narrow(text, sizes[i]);
  }
  return span.bound <= JSON_LONGEST_OUTLINE && forked(osp_json_is_plain(&span));
}

static osp_value parse(osp_value text, enum json_grammar grammar) {
  document *made = NEW(document, 1);
  made->text = text;
  made->grammar = grammar;
  osp_value reason = 0;
  if (suits_an_outline(text)) {
    made->outline = osp_json_outline(osp_view(text), grammar);
    reason = made->outline == NULL ? osp_defer(reason_for_rejecting, text, grammar, 0) : 0;
  } else {
    const osp_result *tree = AS(osp_result, osp_json_read(text, grammar));
    made->tree = AS(json_value, tree->payload);
    reason = tree->tag == OSP_ERROR ? tree->payload : 0;
  }
  if (reason == 0) {
    return osp_success(osp_handle_open(&documents, WORD(made)));
  }
  return grammar == JSON_LENIENT ? FAILURE("Error")
                                 : osp_error(JOIN(LITERAL("jsonParse: "), reason));
}

osp_value osp_json_parse(osp_value text) { return parse(text, JSON_LENIENT); }
osp_value osp_json_parse_strict(osp_value text) { return parse(text, JSON_STRICT); }

static osp_value scalar_text(const json_value *value) {
  if (value == NULL || value->tag >= JSON_ARRAY) {
    return 0;
  }
  if (value->tag == JSON_STRING) {
    return value->payload;
  }
  return value->tag == JSON_NULL ? LITERAL("null") : osp_bool_to_string(value->payload);
}

osp_value osp_json_get(osp_value handle, osp_value path) {
  const osp_value *slot = osp_handle_slot(&documents, handle);
  osp_value text = 0;
  if (slot != NULL && uses_outline(AS(document, *slot), path)) {
    json_place place = osp_json_place(AS(document, *slot)->outline, path);
    text = osp_json_scalar(&place);
  } else if (slot != NULL) {
    text = scalar_text(find_in_tree(AS(document, *slot), path));
  }
  return text != 0 ? osp_success(text) : FAILURE("Error");
}

osp_value osp_json_length(osp_value handle, osp_value path) {
  const osp_value *slot = osp_handle_slot(&documents, handle);
  if (slot != NULL && uses_outline(AS(document, *slot), path)) {
    json_place place = osp_json_place(AS(document, *slot)->outline, path);
    return osp_json_count(&place);
  }
  const json_value *value = slot != NULL ? find_in_tree(AS(document, *slot), path) : NULL;
  return value != NULL && value->tag >= JSON_ARRAY ? osp_list_length(value->payload) : UINT64_MAX;
}

osp_value osp_json_free(osp_value handle) {
  osp_value *slot = osp_handle_slot(&documents, handle);
  if (slot == NULL) {
    return FAILURE("Error");
  }
  *slot = 0;
  return osp_success(0);
}
