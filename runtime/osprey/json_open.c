// The parts of an open JSON value.
#include "json_open.h"

#ifdef OSP_SYMBOLIC

static int is_placed(const open_value *value) { return value->document->source == NULL; }

static osp_value object_name(const open_value *value, osp_value suffix) {
  return JOIN(value->name, suffix);
}

// The most parts that a container in the text can have: each takes a byte and a comma.
static uint64_t most_parts(const open_value *value) { return value->document->bound / 2 + 1; }

static void choose_kind(open_value *value, int may_be_absent) {
  if (is_placed(value)) {
    value->kind = osp_json_kind(&value->place, value->document->grammar);
    return;
  }
  // By handle every scalar reads as text, so a string stands for them all.
  int first = value->document->grammar == JSON_TYPED ? JSON_NULL : JSON_STRING;
  const char *name = osp_terminated(object_name(value, LITERAL("#kind")));
  value->kind = (uint32_t)klee_range(first, JSON_ABSENT + may_be_absent, name);
  if (value->depth >= most_parts(value)) {
    klee_assume((value->kind != JSON_ARRAY) & (value->kind != JSON_OBJECT));
  }
  prefer(value, value->kind == JSON_ABSENT);
  prefer(value, value->kind == (uint64_t)first);
}

static open_value *new_value(open_document *document, osp_value name, json_place place) {
  open_value *value = NEW(open_value, 1);
  value->head = (json_value){JSON_UNDECIDED, WORD(&osp_open_json_decider)};
  value->document = document;
  value->name = name;
  value->place = place;
  return value;
}

open_value *osp_open_root(open_document *document, osp_value name, const json_outline *outline) {
  json_place place = outline != NULL ? osp_json_root(outline) : (json_place){0};
  document->root = new_value(document, name, place);
  choose_kind(document->root, 0);
  return document->root;
}

static open_value *add_part(open_value *parent, osp_value key, json_place place, int may_be_absent) {
  int is_member = parent->kind == JSON_OBJECT;
  osp_value name = osp_sym_item_name(parent->name, is_member ? parent->part_count : key);
  open_value *part = new_value(parent->document, name, place), **end = &parent->parts;
  part->key = key;
  part->depth = parent->depth + 1;
  part->listed_around = parent->listed_around;
  while (*end != NULL) {
    end = &(*end)->next;
  }
  *end = part;
  parent->part_count++;
  choose_kind(part, may_be_absent);
  return part;
}

int osp_open_json_is(osp_value json, enum json_tag tag) {
  open_value *value = AS(open_value, json);
  if (!forked(value->kind == tag)) {
    return 0;
  }
  value->kind = tag;
  return 1;
}

static uint64_t members_present(const open_value *object) {
  uint64_t count = 0;
  for (const open_value *part = object->parts; part != NULL; part = part->next) {
    count += part->kind != JSON_ABSENT;
  }
  return count;
}

uint64_t osp_open_json_size(osp_value container) {
  open_value *value = AS(open_value, container);
  if (value->has_size) {
    return value->size;
  }
  value->has_size = 1;
  if (is_placed(value)) {
    return value->size = osp_json_count(&value->place);
  }
  uint64_t asked = value->kind == JSON_OBJECT ? value->part_count : 0;
  value->size = osp_below(object_name(value, LITERAL("#size")), most_parts(value) + asked + 1);
  klee_assume(value->size >= members_present(value));
  for (uint64_t few = 0; few <= osp_bounds.items; few++) {
    prefer(value, value->size <= few);
  }
  osp_open_fit(value->document);
  return value->size;
}

osp_value osp_open_json_member(osp_value object, osp_value name) {
  open_value *value = AS(open_value, object);
  for (open_value *part = value->parts; part != NULL; part = part->next) {
    if (forked(osp_string_equals(part->key, name))) {
      return WORD(part);
    }
  }
  if (is_placed(value)) {
    osp_settle(name);
    return WORD(add_part(value, name, osp_json_named(&value->place, name), 1));
  }
  if (value->document->grammar != JSON_LENIENT && !osp_is_utf8(name)) {
    return osp_json_absent();
  }
  open_value *part = add_part(value, name, (json_place){0}, 1);
  osp_record(object_name(part, LITERAL("#name")), name);
  if (value->has_size) {
    klee_assume(value->size >= members_present(value));
  }
  osp_open_fit(value->document);
  return WORD(part);
}

static void keep_to_bounds(uint64_t is_within) {
  ASSUMED("json-size", "a JSON container that the program goes through has at most "
                       "--collection-size parts, and at most --depth of them nest");
  klee_assume(is_within);
}

osp_value osp_open_json_element(osp_value array, uint64_t index) {
  open_value *value = AS(open_value, array);
  index = osp_concrete(index, most_parts(value) + 1);
  for (open_value *part = value->parts; part != NULL; part = part->next) {
    if (part->key == index) {
      return WORD(part);
    }
  }
  if (value->part_count + 1 >= osp_bounds.items) { // one early, so that a path lives to tell of it
    keep_to_bounds(value->part_count < osp_bounds.items);
  }
  json_place place = is_placed(value) ? osp_json_item(&value->place, index) : (json_place){0};
  open_value *part = add_part(value, index, place, 0);
  osp_open_fit(value->document);
  return WORD(part);
}

// Forks on the size of a container that is being taken apart, which has `known` parts at least.
static uint64_t choose_size(open_value *value, uint64_t known) {
  uint64_t most = value->listed_around < osp_bounds.depth ? osp_bounds.items : 0;
  most += excess(known, most);
  uint64_t size = osp_open_json_size(WORD(value));
  keep_to_bounds(size <= most);
  return value->size = osp_concrete(size, most + 1);
}

static osp_value list_items(open_value *array) {
  uint64_t known = 0;
  for (const open_value *part = array->parts; part != NULL; part = part->next) {
    known += excess(part->key + 1, known);
  }
  osp_list *items = AS(osp_list, osp_list_new(choose_size(array, known)));
  for (open_value *part = array->parts; part != NULL; part = part->next) {
    items->items[part->key] = WORD(part);
  }
  for (uint64_t i = 0; i < items->length; i++) {
    if (items->items[i] == 0) {
      json_place place = is_placed(array) ? osp_json_item(&array->place, i) : (json_place){0};
      items->items[i] = WORD(add_part(array, i, place, 0));
    }
    AS(open_value, items->items[i])->listed_around = array->listed_around + 1;
  }
  return WORD(items);
}

// A member that the program has not asked for by name.
static open_value *add_stranger(open_value *object) {
  osp_value name = JOIN(osp_sym_item_name(object->name, object->part_count), LITERAL("#name"));
  osp_value key = osp_inner_text(name, object->document->bound, OSP_UTF8)->text;
  for (const open_value *other = object->parts; other != NULL; other = other->next) {
    klee_assume(osp_string_equals(other->key, key) ^ 1);
  }
  return add_part(object, key, (json_place){0}, 0);
}

static osp_value with_member(osp_value members, const open_value *object, open_value *part) {
  json_member *member = NEW(json_member, 1);
  *member = (json_member){.name = part->key, .value = WORD(part)};
  part->listed_around = object->listed_around + 1;
  return osp_list_append(members, WORD(member));
}

static osp_value list_members(open_value *object) {
  osp_value members = osp_list_empty();
  for (open_value *part = object->parts; part != NULL; part = part->next) {
    if (!osp_open_json_is(WORD(part), JSON_ABSENT)) {
      members = with_member(members, object, part);
    }
  }
  uint64_t size = choose_size(object, osp_list_length(members));
  if (is_placed(object)) {
    members = osp_list_empty();
    for (uint64_t i = 0, key; i < size; i++) {
      json_place place = osp_json_nth_member(&object->place, i, &key);
      members = with_member(members, object, add_part(object, key, place, 0));
    }
  } else if (size > 1 && !osp_list_is_empty(members)) {
    ASSUMED("json-order", "the members of a JSON object come in the order in "
                          "which the program first asked for them by name");
  }
  while (osp_list_length(members) < size) {
    members = with_member(members, object, add_stranger(object));
  }
  return members;
}

static osp_value choose_scalar(const open_value *value) {
  enum json_grammar grammar = value->document->grammar;
  switch (value->kind) {
  case JSON_BOOL:
    return osp_sym_bool(object_name(value, LITERAL("#bool")));
  case JSON_INT:
    return osp_sym_int(object_name(value, LITERAL("#int")));
  case JSON_FLOAT:
    return osp_finite_float(object_name(value, LITERAL("#float")));
  case JSON_STRING: {
    osp_value suffix = grammar == JSON_TYPED ? LITERAL("#string") : LITERAL("#scalar");
    uint64_t rules = grammar == JSON_LENIENT ? 0 : OSP_UTF8;
    return osp_inner_text(object_name(value, suffix), value->document->bound, rules)->text;
  }
  default:
    return 0;
  }
}

osp_value osp_placed_scalar(const open_value *value) {
  osp_value text = osp_json_scalar(&value->place);
  switch (value->kind) {
  case JSON_BOOL:
    return osp_string_equals(text, LITERAL("true"));
  case JSON_INT:
    return AS(osp_attempt, osp_try_int(text))->value;
  case JSON_FLOAT:
    return AS(osp_attempt, osp_try_float(text))->value;
  case JSON_STRING:
    return text;
  default:
    return 0;
  }
}

static osp_value decide(osp_value closure, osp_value json) {
  (void)closure;
  open_value *value = AS(open_value, json);
  value->kind = osp_concrete(value->kind, JSON_ABSENT);
  osp_value payload = value->kind == JSON_ARRAY    ? list_items(value)
                      : value->kind == JSON_OBJECT ? list_members(value)
                      : is_placed(value)           ? osp_placed_scalar(value)
                                                   : choose_scalar(value);
  value->head = (json_value){value->kind, payload};
  osp_open_fit(value->document);
  return 0;
}

const osp_value osp_open_json_decider = (osp_value)decide;

#endif
