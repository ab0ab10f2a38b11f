// Persistent maps.
//
// Entries with constant keys live in a binary trie on their rank, which is
// their place in the order of mapKeys. A symbolic key is never hashed, since no
// solver inverts a hash cheaply: its entry joins a list that is searched by
// comparison, and gets an unconstrained rank, so that a hunt tries every order.
#include "internal.h"

typedef struct entry {
  osp_value key;
  osp_value item;
  uint64_t rank;
  const struct entry *next; // with the same rank, or with a symbolic key
} entry;

// A leaf if it has entries, otherwise a branch.
typedef struct node {
  const entry *entries;
  const struct node *children[2];
} node;

typedef struct {
  uint64_t length;
  const node *root;
  const entry *unhashed;
} table;

static const table empty = {0};

static const uint64_t TOP_BIT = UINT64_C(1) << 31;

// Osprey walks a 32-way trie on the FNV-1a hash, from the hash's low bits up.
static uint64_t rank_of(const osp_span *key) {
  uint32_t hash = 2166136261u;
  for (uint64_t i = 0; i < key->length; i++) {
    hash = (hash ^ key->bytes[i]) * 16777619u;
  }
  uint64_t rank = 0;
  for (int level = 0; level < 6; level++, hash >>= 5) {
    rank = rank << 5 | (hash & 31);
  }
  return rank << 2 | hash;
}

static uint64_t unknown_rank(void) {
  uint32_t rank = 0;
#ifdef OSP_SYMBOLIC
  static uint64_t made;
  char name[HUNT_NAME_SIZE];
  klee_make_symbolic(&rank, sizeof rank, hunt_numbered(name, "model.order.", made++));
#endif
  return rank;
}

static const node *new_node(const entry *entries, const node *zero, const node *one) {
  if (entries == NULL && zero == NULL && one == NULL) {
    return NULL;
  }
  node *made = NEW(node, 1);
  made->entries = entries;
  made->children[0] = zero;
  made->children[1] = one;
  return made;
}

// A copy of a chain with `new` in the place of `old`. Without `old` it is added
// at the end; without `new`, `old` is removed.
static const entry *edit_chain(const entry *chain, const entry *old, const entry *new) {
  const entry *first = NULL, **link = &first;
  for (; chain != old; chain = chain->next) {
    entry *copy = NEW(entry, 1);
    *copy = *chain;
    *link = copy;
    link = &copy->next;
  }
  if (new != NULL) {
    entry *copy = NEW(entry, 1);
    *copy = *new;
    *link = copy;
    link = &copy->next;
  }
  *link = old != NULL ? old->next : NULL;
  return first;
}

static const node *edit_trie(const node *at, uint64_t bit, uint64_t rank, const entry *old,
                             const entry *new) {
  if (at == NULL || (at->entries != NULL && at->entries->rank == rank)) {
    return new_node(edit_chain(at != NULL ? at->entries : NULL, old, new), NULL, NULL);
  }
  const node *children[2] = {at->children[0], at->children[1]};
  if (at->entries != NULL) {
    children[(at->entries->rank & bit) != 0] = at;
  }
  int side = (rank & bit) != 0;
  children[side] = edit_trie(children[side], bit >> 1, rank, old, new);
  return new_node(NULL, children[0], children[1]);
}

static osp_value edit(const table *map, const entry *old, const entry *new) {
  uint64_t rank = (old != NULL ? old : new)->rank;
  table *edited = NEW(table, 1);
  *edited = *map;
  edited->length += (uint64_t)((new != NULL) - (old != NULL));
  if (symbolic(rank)) {
    edited->unhashed = edit_chain(map->unhashed, old, new);
  } else {
    edited->root = edit_trie(map->root, TOP_BIT, rank, old, new);
  }
  return WORD(edited);
}

typedef struct {
  const entry **entries;
  uint64_t count;
} listing;

static void list_chain(listing *all, const entry *chain) {
  for (; chain != NULL; chain = chain->next) {
    all->entries[all->count++] = chain;
  }
}

static void list_trie(listing *all, const node *at) {
  if (at != NULL) {
    list_chain(all, at->entries);
    list_trie(all, at->children[0]);
    list_trie(all, at->children[1]);
  }
}

// The hashed entries in order, then the others.
static listing list_entries(const table *map) {
  listing all = {NEW(const entry *, map->length), 0};
  list_trie(&all, map->root);
  list_chain(&all, map->unhashed);
  return all;
}

static const entry *search_chain(const entry *chain, osp_value key) {
  while (chain != NULL && !osp_string_equals(chain->key, key)) {
    chain = chain->next;
  }
  return chain;
}

// Forks on each entry that a symbolic key may equal.
static const entry *find(const table *map, osp_value key) {
  if (map->length == 0) {
    return NULL;
  }
  osp_span span = osp_view(key);
  if (!osp_is_constant(&span)) {
    listing all = list_entries(map);
    for (uint64_t i = 0; i < all.count; i++) {
      if (osp_string_equals(all.entries[i]->key, key)) {
        return all.entries[i];
      }
    }
    return NULL;
  }
  uint64_t rank = rank_of(&span);
  const node *at = map->root;
  for (uint64_t bit = TOP_BIT; at != NULL && at->entries == NULL; bit >>= 1) {
    at = at->children[(rank & bit) != 0];
  }
  const entry *found = search_chain(at != NULL ? at->entries : NULL, key);
  return found != NULL ? found : search_chain(map->unhashed, key);
}

static osp_value add(const table *map, osp_value key, osp_value item) {
  osp_span span = osp_view(key);
  uint64_t rank = osp_is_constant(&span) ? rank_of(&span) : unknown_rank();
  return edit(map, NULL, &(entry){key, item, rank, NULL});
}

osp_value osp_map_empty(void) { return WORD(&empty); }
osp_value osp_map_length(osp_value map) { return AS(table, map)->length; }
osp_value osp_map_is_empty(osp_value map) { return osp_map_length(map) == 0; }

osp_value osp_map_get(osp_value map, osp_value key) {
  const entry *found = find(AS(table, map), key);
  return found != NULL ? osp_success(found->item) : FAILURE("mapGet: key not found");
}

osp_value osp_map_contains(osp_value value, osp_value key) {
  const table *map = AS(table, value);
  osp_span span = osp_view(key);
  if (map->unhashed == NULL && osp_is_constant(&span)) {
    return find(map, key) != NULL;
  }
  listing all = list_entries(map);
  uint64_t found = 0;
  for (uint64_t i = 0; i < all.count; i++) {
    found |= osp_string_equals(all.entries[i]->key, key);
  }
  return found;
}

osp_value osp_map_set(osp_value value, osp_value key, osp_value item) {
  const table *map = AS(table, value);
  const entry *old = find(map, key);
  return old == NULL ? add(map, key, item)
                     : edit(map, old, &(entry){old->key, item, old->rank, NULL});
}

osp_value osp_sym_map_add(osp_value map, osp_value key, osp_value item) {
  osp_assume(osp_map_contains(map, key) ^ 1);
  return add(AS(table, map), key, item);
}

osp_value osp_map_remove(osp_value map, osp_value key) {
  const entry *old = find(AS(table, map), key);
  return old != NULL ? edit(AS(table, map), old, NULL) : map;
}

osp_value osp_map_merge(osp_value left, osp_value right) {
  if (osp_map_is_empty(left)) {
    return right;
  }
  listing all = list_entries(AS(table, right));
  for (uint64_t i = 0; i < all.count; i++) {
    left = osp_map_set(left, all.entries[i]->key, all.entries[i]->item);
  }
  return left;
}

static osp_value column(const table *map, int keys) {
  listing all = list_entries(map);
  osp_list *list = AS(osp_list, osp_list_new(all.count));
  for (uint64_t i = 1; i < all.count; i++) {
    const entry *moving = all.entries[i];
    uint64_t place = i;
    for (; place > 0 && moving->rank < all.entries[place - 1]->rank; place--) {
      all.entries[place] = all.entries[place - 1];
    }
    all.entries[place] = moving;
  }
  for (uint64_t i = 0; i < all.count; i++) {
    list->items[i] = keys ? all.entries[i]->key : all.entries[i]->item;
  }
  return WORD(list);
}

osp_value osp_map_keys(osp_value map) { return column(AS(table, map), 1); }
osp_value osp_map_values(osp_value map) { return column(AS(table, map), 0); }
