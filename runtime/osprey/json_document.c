// JSON documents by handle, and the paths that address their parts.
#include "json.h"

static osp_handles documents;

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

static osp_value find(osp_value handle, osp_value path) {
  const osp_value *slot = osp_handle_slot(&documents, handle);
  if (slot == NULL) {
    return osp_json_absent();
  }
  osp_value value = *slot;
  path_reader reader = {osp_view(path), 0};
  for (step next; next_step(&reader, &next);) {
    if (!osp_json_is(value, next.name != 0 ? JSON_OBJECT : JSON_ARRAY)) {
      return osp_json_absent();
    }
    value =
        next.name != 0 ? osp_json_member(value, next.name) : osp_json_element(value, next.index);
  }
  return value;
}

static osp_value parse(osp_value text, enum json_grammar grammar) {
  const osp_result *tree = AS(osp_result, osp_json_load(text, grammar));
  if (tree->tag == OSP_SUCCESS) {
    osp_value handle = osp_handle_open(&documents, tree->payload);
    osp_documents_digest += handle * tree->payload;
    return osp_success(handle);
  }
  return grammar == JSON_LENIENT ? FAILURE("Error")
                                 : osp_error(JOIN(LITERAL("jsonParse: "), tree->payload));
}

osp_value osp_json_parse(osp_value text) { return parse(text, JSON_LENIENT); }
osp_value osp_json_parse_strict(osp_value text) { return parse(text, JSON_STRICT); }

osp_value osp_json_get(osp_value handle, osp_value path) {
  osp_value value = find(handle, path);
  if (osp_json_is(value, JSON_STRING)) {
    return osp_success(osp_json_payload(value));
  }
  if (osp_json_is(value, JSON_BOOL)) {
    return osp_success(osp_bool_to_string(osp_json_payload(value)));
  }
  return osp_json_is(value, JSON_NULL) ? osp_success(LITERAL("null")) : FAILURE("Error");
}

osp_value osp_json_length(osp_value handle, osp_value path) {
  osp_value value = find(handle, path);
  int is_container = osp_json_is(value, JSON_ARRAY) || osp_json_is(value, JSON_OBJECT);
  return is_container ? osp_json_size(value) : UINT64_MAX;
}

osp_value osp_json_free(osp_value handle) {
  osp_value *slot = osp_handle_slot(&documents, handle);
  if (slot == NULL) {
    return FAILURE("Error");
  }
  osp_documents_digest -= (uint64_t)(slot - documents.slots + 1) * *slot;
  *slot = 0;
  return osp_success(0);
}
