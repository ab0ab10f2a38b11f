// Persistent lists. A GPU buffer is one too.
//
// A list is a window on an array with spare room at both ends. The first list
// to grow into a spare slot claims it, so building by appending or prepending
// takes constant time a step, as do indexing and dropping.
#include "internal.h"

struct osp_list_store {
  osp_value *claimed_start;
  osp_value *claimed_end;
  osp_value *end;
  osp_value slots[];
};

typedef struct osp_list_store list_store;

static const osp_list empty = {0};

static osp_value window(list_store *store, osp_value *items, uint64_t length) {
  osp_list *list = NEW(osp_list, 1);
  list->length = length;
  list->items = items;
  list->store = store;
  return WORD(list);
}

static void copy_items(osp_value *to, const osp_list *from) {
  if (from->length > 0) {
    memcpy(to, from->items, from->length * sizeof(osp_value));
  }
}

static osp_list *with_room(uint64_t before, uint64_t length, uint64_t after) {
  uint64_t capacity = before + length + after;
  if (capacity > UINT32_MAX) {
    hunt_fail("unmodelled", "a list too large to allocate");
  }
  list_store *store = AS(list_store, osp_alloc(sizeof *store + capacity * sizeof(osp_value)));
  store->claimed_start = store->slots + before;
  store->claimed_end = store->claimed_start + length;
  store->end = store->slots + capacity;
  return AS(osp_list, window(store, store->claimed_start, length));
}

static int can_grow_back(const osp_list *list, uint64_t count) {
  const list_store *store = list->store;
  return store != NULL && list->items + list->length == store->claimed_end &&
         count <= (uint64_t)(store->end - store->claimed_end);
}

static int can_grow_front(const osp_list *list, uint64_t count) {
  const list_store *store = list->store;
  return store != NULL && list->items == store->claimed_start &&
         count <= (uint64_t)(store->claimed_start - store->slots);
}

static osp_value concat(const osp_list *left, const osp_list *right) {
  uint64_t length = left->length + right->length;
  if (can_grow_back(left, right->length)) {
    copy_items(left->store->claimed_end, right);
    left->store->claimed_end += right->length;
    return window(left->store, left->items, length);
  }
  if (can_grow_front(right, left->length)) {
    right->store->claimed_start -= left->length;
    copy_items(right->store->claimed_start, left);
    return window(right->store, right->store->claimed_start, length);
  }
  osp_list *list = with_room(length / 2 + 1, length, length / 2 + 1);
  copy_items(list->items, left);
  copy_items(list->items + left->length, right);
  return WORD(list);
}

osp_value osp_list_empty(void) { return WORD(&empty); }

osp_value osp_list_new(uint64_t length) {
#ifdef OSP_SYMBOLIC
  length = hunt_concrete_size(length, "a list of symbolic length");
#endif
  return length == 0 ? WORD(&empty) : WORD(with_room(0, length, 0));
}

osp_value osp_list_length(osp_value list) { return AS(osp_list, list)->length; }
osp_value osp_list_is_empty(osp_value list) { return osp_list_length(list) == 0; }

osp_value osp_list_at_scalar(osp_value list, osp_value index) {
  return AS(osp_list, list)->items[index];
}

osp_value osp_list_at(osp_value list, osp_value index) {
  return osp_list_at_scalar(list, osp_concrete(index, osp_list_length(list)));
}

osp_value osp_list_get(osp_value list, osp_value index) {
  return index < osp_list_length(list) ? osp_success(osp_list_at(list, index))
                                       : FAILURE("index out of bounds");
}

osp_value osp_list_get_scalar(osp_value list, osp_value index) {
  return index < osp_list_length(list) ? osp_success(osp_list_at_scalar(list, index))
                                       : FAILURE("index out of bounds");
}

osp_value osp_list_drop(osp_value value, uint64_t count) {
  const osp_list *list = AS(osp_list, value);
  if (count >= list->length) {
    return WORD(&empty);
  }
  count = osp_concrete(count, list->length);
  return window(list->store, list->items + count, list->length - count);
}

osp_value osp_list_append(osp_value list, osp_value item) {
  return concat(AS(osp_list, list), &(osp_list){1, &item, NULL});
}

osp_value osp_list_prepend(osp_value list, osp_value item) {
  return concat(&(osp_list){1, &item, NULL}, AS(osp_list, list));
}

osp_value osp_list_concat(osp_value left, osp_value right) {
  if (osp_list_is_empty(left) || osp_list_is_empty(right)) {
    return osp_list_is_empty(left) ? right : left;
  }
  return concat(AS(osp_list, left), AS(osp_list, right));
}

osp_value osp_list_reverse(osp_value value) {
  const osp_list *list = AS(osp_list, value);
  osp_list *reversed = AS(osp_list, osp_list_new(list->length));
  for (uint64_t i = 0; i < list->length; i++) {
    reversed->items[i] = list->items[list->length - 1 - i];
  }
  return WORD(reversed);
}

typedef osp_value (*relation)(osp_value, osp_value);

static osp_value smaller_int(osp_value a, osp_value b) { return (int64_t)a < (int64_t)b; }

static osp_value smaller_string(osp_value a, osp_value b) {
  return (int64_t)osp_string_compare(a, b) < 0;
}

// A stable merge sort, from the bottom up.
static osp_value sort(const osp_list *list, relation smaller) {
  uint64_t length = list->length;
  osp_list *from = AS(osp_list, osp_list_new(length)), *to = AS(osp_list, osp_list_new(length));
  copy_items(from->items, list);
  for (uint64_t run = 1; run < length; run *= 2) {
    for (uint64_t start = 0; start < length; start += 2 * run) {
      uint64_t middle = least(start + run, length), end = least(middle + run, length);
      for (uint64_t left = start, right = middle, i = start; i < end; i++) {
        if (left == middle ||
            (right < end && forked(smaller(from->items[right], from->items[left])))) {
          to->items[i] = from->items[right++];
        } else {
          to->items[i] = from->items[left++];
        }
      }
    }
    osp_list *merged = to;
    to = from;
    from = merged;
  }
  return WORD(from);
}

osp_value osp_list_sort(osp_value ints) { return sort(AS(osp_list, ints), smaller_int); }

osp_value osp_list_sort_strings(osp_value strings) {
  return sort(AS(osp_list, strings), smaller_string);
}

// A host keeps GPU buffers as lists.
osp_value osp_from_gpu(osp_value buffer) { return buffer; }
osp_value osp_gpu_device(void) { return LITERAL("host"); }

osp_value osp_gpu_get(osp_value buffer, osp_value index) {
  return index < osp_list_length(buffer) ? osp_success(osp_list_at_scalar(buffer, index))
                                         : FAILURE("gpuGet: index out of bounds");
}

osp_value osp_gpu_iota(osp_value length) {
  osp_list *buffer = AS(osp_list, osp_list_new(pick(length > INT64_MAX / 8, 0, length)));
  for (uint64_t i = 0; i < buffer->length; i++) {
    buffer->items[i] = i;
  }
  return WORD(buffer);
}
