// JSON documents by handle, and the paths that address their parts.
#include "json.h"

static osp_handles documents;

const json_value *osp_json_member(const json_value *object, osp_value name) {
  const osp_list *members = AS(osp_list, object->payload);
  for (uint64_t i = 0; i < members->length; i++) {
    const json_member *member = AS(json_member, members->items[i]);
    if (osp_string_equals(member->name, name)) {
      return AS(json_value, member->value);
    }
  }
  return NULL;
}

// Follows "[digits]" from `*at`, which is just past the bracket.
static const json_value *follow_index(const json_value *array, const osp_span *path, uint64_t *at) {
  uint64_t start = *at;
  while (is_digit(byte_or_zero(path, *at))) {
    ++*at;
  }
  osp_span digits = {path->bytes + start, *at - start, *at - start, NULL};
  osp_value index;
  if (byte_or_zero(path, (*at)++) != ']' || array->tag != JSON_ARRAY ||
      !osp_read_int(&digits, &index) || index >= osp_list_length(array->payload)) {
    return NULL;
  }
  return AS(json_value, osp_list_at(array->payload, index));
}

static const json_value *follow_name(const json_value *object, const osp_span *path, uint64_t *at) {
  if (object->tag != JSON_OBJECT) {
    return NULL;
  }
  uint64_t start = *at;
  for (uint64_t c; c = byte_or_zero(path, *at), (c != 0) & (c != '.') & (c != '[');) {
    ++*at;
  }
  return osp_json_member(object, osp_flat(path->bytes + start, *at - start));
}

static const json_value *look_up(osp_value document, osp_value text) {
  const osp_value *slot = osp_handle_slot(&documents, document);
  if (slot == NULL) {
    return NULL;
  }
  const json_value *value = AS(json_value, *slot);
  osp_span path = osp_view(text);
  for (uint64_t at = 0; value != NULL && has(&path, at);) {
    if (path.bytes[at] == '.') {
      at++;
    } else if (path.bytes[at] == '[') {
      at++;
      value = follow_index(value, &path, &at);
    } else {
      value = follow_name(value, &path, &at);
    }
  }
  return value;
}

osp_value osp_json_parse(osp_value text) {
  const osp_result *tree = AS(osp_result, osp_json_read(text, JSON_LENIENT));
  return tree->tag == OSP_SUCCESS ? osp_success(osp_handle_open(&documents, tree->payload))
                                  : FAILURE("Error");
}

osp_value osp_json_parse_strict(osp_value text) {
  const osp_result *tree = AS(osp_result, osp_json_read(text, JSON_STRICT));
  return tree->tag == OSP_SUCCESS ? osp_success(osp_handle_open(&documents, tree->payload))
                                  : osp_error(JOIN(LITERAL("jsonParse: "), tree->payload));
}

osp_value osp_json_get(osp_value document, osp_value path) {
  const json_value *value = look_up(document, path);
  if (value == NULL || value->tag >= JSON_ARRAY) {
    return FAILURE("Error");
  }
  if (value->tag == JSON_STRING) {
    return osp_success(value->payload);
  }
  return osp_success(value->tag == JSON_NULL ? LITERAL("null") : osp_bool_to_string(value->payload));
}

osp_value osp_json_length(osp_value document, osp_value path) {
  const json_value *value = look_up(document, path);
  return value != NULL && value->tag >= JSON_ARRAY ? osp_list_length(value->payload) : UINT64_MAX;
}

osp_value osp_json_free(osp_value document) {
  osp_value *slot = osp_handle_slot(&documents, document);
  if (slot == NULL) {
    return FAILURE("Error");
  }
  *slot = 0;
  return osp_success(0);
}
