// Looking into a JSON value, whether it is decided or not.
#include "control.h"
#include "json.h"

#ifdef OSP_SYMBOLIC

#define IF_OPEN(json, answer)                                                                      \
  if (osp_json_is_open(json)) {                                                                    \
    return answer;                                                                                 \
  }

int osp_json_is_open(osp_value json) {
  const json_value *value = AS(json_value, json);
  return value->tag == JSON_UNDECIDED && value->payload == WORD(&osp_open_json_decider);
}

osp_value osp_json_load(osp_value text, enum json_grammar grammar) {
  osp_value solved = osp_open_json(text, grammar);
  return solved != 0 ? solved : osp_json_read(text, grammar);
}

#else

#define IF_OPEN(json, answer)

int osp_json_is_open(osp_value json) { return (void)json, 0; }

osp_value osp_json_load(osp_value text, enum json_grammar grammar) {
  return osp_json_read(text, grammar);
}

#endif

static const json_value *decided(osp_value json) {
  const json_value *value = AS(json_value, json);
  if (value->tag == JSON_UNDECIDED) {
    osp_call(value->payload, json);
  }
  return value;
}

osp_value osp_json_absent(void) {
  static const json_value absent = {JSON_ABSENT, 0};
  return WORD(&absent);
}

osp_value osp_json_is(osp_value json, osp_value tag) {
  IF_OPEN(json, osp_open_json_is(json, tag))
  return decided(json)->tag == tag;
}

// JsonNull may be a block of one word.
osp_value osp_json_payload(osp_value json) {
  return decided(json)->tag == JSON_NULL ? 0 : AS(json_value, json)->payload;
}

osp_value osp_json_member(osp_value object, osp_value name) {
  IF_OPEN(object, osp_open_json_member(object, name))
  const osp_list *members = AS(osp_list, osp_json_payload(object));
  for (uint64_t i = 0; i < members->length; i++) {
    const json_member *member = AS(json_member, members->items[i]);
    if (forked(osp_string_equals(member->name, name))) {
      return member->value;
    }
  }
  return osp_json_absent();
}

osp_value osp_json_element(osp_value array, uint64_t index) {
  if (!forked(index < osp_json_size(array))) {
    return osp_json_absent();
  }
  IF_OPEN(array, osp_open_json_element(array, index))
  return osp_list_at(osp_json_payload(array), index);
}

uint64_t osp_json_size(osp_value container) {
  IF_OPEN(container, osp_open_json_size(container))
  return osp_list_length(osp_json_payload(container));
}
