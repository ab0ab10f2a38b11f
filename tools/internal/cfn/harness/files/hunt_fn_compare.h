// Observes what a call has done, in terms that two versions share: no address is ever observed,
// only which block a pointer leads to and where in it. The link wraps the allocators, so that the
// size and life of each block are known.

enum hunt_format { HUNT_SIGNED, HUNT_UNSIGNED, HUNT_DOUBLE, HUNT_BYTES, HUNT_TEXT, HUNT_WORDS };

// What a new block holds until it is written. Bytes past a block's end count as this too, so spare capacity is no difference.
enum { HUNT_FILL = 0xbe };

#ifdef HUNT_FN_NATIVE
int hunt_printf(const char *, ...) __asm__("printf");

static void hunt_observe(hunt_name at, enum hunt_format format, const void *value, size_t size) {
  const uint8_t *bytes = value;
  hunt_printf("\n==observed== %s = ", at);
  if (format == HUNT_SIGNED) hunt_printf("%ld", *(const long *)value);
  if (format == HUNT_UNSIGNED) hunt_printf("%lu", *(const unsigned long *)value);
  if (format == HUNT_DOUBLE) hunt_printf("%.17g", *(const double *)value);
  if (format == HUNT_WORDS) hunt_printf("%.*s", (int)size, bytes);
  if (format == HUNT_BYTES || format == HUNT_TEXT) {
    while (format == HUNT_BYTES && size > 0 && bytes[size - 1] == HUNT_FILL) size--;
    hunt_printf("\"");
    for (size_t i = 0; i < size; i++) {
      hunt_printf(bytes[i] < ' ' || bytes[i] > '~' ? "\\%03o" : bytes[i] == '"' || bytes[i] == '\\' ? "\\%c" : "%c", bytes[i]);
    }
    hunt_printf("\"");
  }
  hunt_printf("\n");
}

static void hunt_same_observing(void) {}
#else
void hunt_same_observe(const void *bytes, size_t size, uint8_t filler);
void hunt_same_observing(void);

static void hunt_observe(hunt_name at, enum hunt_format format, const void *value, size_t size) {
  if (format == HUNT_TEXT) hunt_same_observe(&size, sizeof size, 0);
  hunt_same_observe(value, size, HUNT_FILL);
}
#endif

static void hunt_see_number(hunt_name at, enum hunt_format format, uint64_t number) { hunt_observe(at, format, &number, sizeof number); }

static void hunt_see_words(hunt_name at, const char *words) { hunt_observe(at, HUNT_WORDS, words, hunt_length(words)); }

// All NaNs are one value.
static void hunt_see_double(hunt_name at, double number) {
  uint64_t bits, is_nan;
  __builtin_memcpy(&bits, &number, sizeof bits);
  is_nan = bits << 1 > UINT64_C(0x7ff) << 53;
  hunt_see_number(at, HUNT_DOUBLE, (bits & (is_nan - 1)) | (UINT64_C(0x7ff8) << 48 & -is_nan));
}

typedef struct hunt_block {
  uint8_t *base, *before;
  size_t size;
  hunt_element element;
  hunt_name name; // once it is an argument, or has been seen
  int is_argument, is_freed;
  struct hunt_block *older;
} hunt_block;

static hunt_block *hunt_blocks;

void *__real_malloc(size_t);

static void *hunt_note_block(void *base, size_t size) {
  if (base == NULL) return NULL;
  hunt_block *block = __real_malloc(sizeof *block);
  *block = (hunt_block){.base = base, .size = size, .older = hunt_blocks};
  hunt_blocks = block;
  return base;
}

static void *hunt_note_new(void *base, size_t size) {
  return base == NULL ? NULL : hunt_note_block(__builtin_memset(base, HUNT_FILL, size), size);
}

// Returns the block's size.
static size_t hunt_note_freed(void *base) {
  size_t size = 0;
  for (hunt_block *block = hunt_blocks; base != NULL && block != NULL; block = block->older) {
    if (block->base == base && !block->is_freed) block->is_freed = 1, size = block->size;
  }
  return size;
}

void *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t), __real_free(void *);
void *__wrap_malloc(size_t size) { return hunt_note_new(__real_malloc(size), size); }
void *__wrap_calloc(size_t count, size_t size) { return hunt_note_block(__real_calloc(count, size), count * size); }
void __wrap_free(void *base) { hunt_note_freed(base), __real_free(base); }

void *__wrap_realloc(void *base, size_t size) {
  uint8_t *moved = __real_realloc(base, size);
  if (moved == NULL && size > 0) return NULL;
  size_t kept = hunt_note_freed(base);
  if ((base == NULL || kept > 0) && size > kept) __builtin_memset(moved + kept, HUNT_FILL, size - kept);
  return hunt_note_block(moved, size);
}

#ifdef HUNT_FN_CXX
#define HUNT_WRAP_NEW(name) \
  void *__real_##name(size_t); \
  void *__wrap_##name(size_t size) { return hunt_note_new(__real_##name(size), size); }
#define HUNT_WRAP_DELETE(name) \
  void __real_##name(void *), __real_##name##m(void *, size_t); \
  void __wrap_##name(void *base) { hunt_note_freed(base), __real_##name(base); } \
  void __wrap_##name##m(void *base, size_t size) { hunt_note_freed(base), __real_##name##m(base, size); }
HUNT_WRAP_NEW(_Znwm)
HUNT_WRAP_NEW(_Znam)
HUNT_WRAP_DELETE(_ZdlPv)
HUNT_WRAP_DELETE(_ZdaPv)
#endif

static hunt_block *hunt_block_of(const void *pointer) {
  hunt_block *block = hunt_blocks;
  while (block != NULL && (uintptr_t)pointer - (uintptr_t)block->base > block->size) block = block->older;
  return block;
}

static void hunt_note_argument(void *base, size_t size, hunt_element element, hunt_name at) {
  hunt_block *block = hunt_block_of(base);
  if (block == NULL) hunt_note_block(base, size), block = hunt_blocks;
  block->element = element, block->name = at, block->is_argument = 1;
}

// A vector's block is observed through the vector, which may move it at will.
static void hunt_disown(void *base) { hunt_block_of(base)->is_argument = 0; }

static void hunt_see_elements(const uint8_t *now, const uint8_t *before, size_t size, hunt_element element, hunt_name at) {
  if (element.see == NULL) return hunt_observe(at, HUNT_BYTES, now, size);
  for (size_t i = 0; (i + 1) * element.size <= size; i++) {
    element.see(now + i * element.size, before == NULL ? NULL : before + i * element.size, size == element.size ? at : hunt_at_index(at, i));
  }
}

enum hunt_target { HUNT_TO_ELEMENTS, HUNT_TO_TEXT, HUNT_TO_UNKNOWN };

static void hunt_see_pointer(void *const *now, void *const *before, enum hunt_target target, hunt_element element, hunt_name at) {
  // A choice between null and an argument's block that is still open stays so.
  if (before != NULL && klee_is_symbolic((uintptr_t)*before) && *now == *before) return hunt_see_words(at, "as before");
  const char *pointer = *now;
  if (pointer == NULL) return hunt_see_words(at, "NULL");
  if ((uintptr_t)pointer == UINT64_MAX / 0xff * HUNT_FILL) return hunt_see_words(at, "never set");
  hunt_block *block = hunt_block_of(pointer);
  size_t offset = block == NULL ? 0 : (size_t)(pointer - (char *)block->base), size = block == NULL ? SIZE_MAX : block->size - offset;
  if (block != NULL && block->name != NULL && (block->is_argument || target != HUNT_TO_TEXT)) {
    hunt_see_words(at, hunt_at("a pointer into ", block->name));
    return hunt_see_number(hunt_at(at, "'s offset"), HUNT_SIGNED, offset);
  }
  if (block != NULL && block->is_freed) return hunt_see_words(at, "a freed block");
  if (target == HUNT_TO_UNKNOWN) return hunt_see_words(at, "not NULL");
  if (target == HUNT_TO_TEXT) {
    size_t length = 0;
    while (length < size && pointer[length] != '\0') length++;
    return hunt_observe(at, HUNT_TEXT, pointer, length);
  }
  if (block == NULL) hunt_note_block((void *)pointer, size = element.size), block = hunt_blocks, block->size--;
  if (size > element.size && element.see != NULL && size % element.size != 0) size = element.size;
  block->name = at;
  hunt_see_elements((const uint8_t *)pointer, NULL, size, element, at);
}

static void hunt_see_std_string(const void *object, size_t object_size, hunt_name at) {
  const uint64_t *words = object;
  const uint8_t *bytes = object;
  if (object_size == 32) return hunt_observe(at, HUNT_TEXT, (void *)words[0], words[1]);
  if (bytes[0] & 1) return hunt_observe(at, HUNT_TEXT, (void *)words[2], words[1]);
  hunt_observe(at, HUNT_TEXT, bytes + 1, bytes[0] >> 1);
}

static void hunt_see_sequence(const void *first, size_t size, hunt_element element, hunt_name at) {
  hunt_see_number(hunt_at(at, ".size()"), HUNT_UNSIGNED, size / element.size);
  hunt_see_elements(first, NULL, size, element, at);
}

static void hunt_before_call(void) {
  for (hunt_block *block = hunt_blocks; block != NULL; block = block->older) {
    if (block->is_argument && !block->is_freed && block->element.see != NULL) {
      block->before = __builtin_memcpy(__real_malloc(block->size), block->base, block->size);
    }
  }
}

// Oldest first, which is the order of the parameters.
static void hunt_see_arguments(hunt_block *block) {
  while (block != NULL && !block->is_argument) block = block->older;
  if (block == NULL) return;
  hunt_see_arguments(block->older);
  if (block->is_freed) return hunt_see_words(block->name, "a freed block");
  hunt_see_elements(block->base, block->before, block->size, block->element, block->name);
}

static void hunt_after_call(const char *thrown) {
  hunt_same_observing();
  hunt_see_words("exception", thrown != NULL ? thrown : "none");
  hunt_see_arguments(hunt_blocks);
}
