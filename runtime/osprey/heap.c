// The heap of a native run: a conservative mark-and-sweep collector.
//
// One reserved region is cut into pages. A page holds cells of one size, or is
// part of one large block. Any word on the stack, in a global or in a marked
// block that points into a block keeps it.
#include "internal.h"

#ifndef OSP_HUNTING

#include <stdlib.h>
#include <sys/mman.h>

enum {
  GRANULE = 16,
  PAGE = 16 * 1024,
  LARGEST_CELL = PAGE / 4,
  CLASSES = LARGEST_CELL / GRANULE + 1,
  SMALLEST_BUDGET = 8 * 1024 * 1024,
};

enum block_state { FREE, IN_USE, MARKED };

typedef struct {
  uint64_t block_size; // 0 for a free page
  uint32_t first_page; // of the large block that this page is part of
  uint32_t has_addresses;
} page_entry;

typedef struct {
  uint8_t *base;
  page_entry *pages;
  uint8_t *states; // a block_state for each granule that starts a block
  uint64_t reserved_pages;
  uint64_t used_pages;
  uint64_t lowest_free_page;
  int64_t budget; // bytes to hand out before the next collection
  void *free_cells[2][CLASSES];
  uint64_t *unscanned; // offsets of marked blocks
  uint64_t unscanned_count;
} heap_state;

// Mapped rather than static, so that its pointers are not taken for roots.
static heap_state *heap;

extern char __data_start[], _end[];
extern void *__libc_stack_end;

static void *reserve(uint64_t size) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *region = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  return region == MAP_FAILED ? NULL : region;
}

// Takes the largest address range that the system grants.
static void create_heap(void) {
  for (uint64_t size = UINT64_C(1) << 36; size >= SMALLEST_BUDGET; size /= 2) {
    uint64_t granules = size / GRANULE, pages = size / PAGE;
    uint64_t tables = granules * (1 + sizeof(uint64_t)) + pages * sizeof(page_entry);
    uint8_t *base = reserve(size + tables + sizeof(heap_state));
    if (base != NULL) {
      heap = (heap_state *)(base + size + tables);
      heap->base = base;
      heap->states = base + size;
      heap->unscanned = (uint64_t *)(heap->states + granules);
      heap->pages = (page_entry *)(heap->unscanned + granules);
      heap->reserved_pages = pages;
      heap->budget = SMALLEST_BUDGET;
      return;
    }
  }
  osp_fatal("out of memory");
}

__attribute__((no_sanitize("address"))) static void mark_range(const void *from, const void *to) {
  const uintptr_t *word = (const uintptr_t *)(((uintptr_t)from + 7) & ~(uintptr_t)7);
  for (; (uintptr_t)(word + 1) <= (uintptr_t)to; word++) {
    uint64_t offset = *word - (uintptr_t)heap->base;
    if (offset >= heap->used_pages * PAGE) {
      continue;
    }
    const page_entry *page = &heap->pages[offset / PAGE];
    if (page->block_size == 0) {
      continue;
    }
    uint64_t start = page->block_size > LARGEST_CELL
                         ? (uint64_t)page->first_page * PAGE
                         : offset - (uint32_t)(offset % PAGE) % (uint32_t)page->block_size;
    if (heap->states[start / GRANULE] == IN_USE) {
      heap->states[start / GRANULE] = MARKED;
      if (page->has_addresses) {
        heap->unscanned[heap->unscanned_count++] = start;
      }
    }
  }
}

__attribute__((noinline)) static void mark(void) {
  mark_range(__builtin_frame_address(0), __libc_stack_end);
  mark_range(__data_start, _end);
  while (heap->unscanned_count > 0) {
    uint64_t start = heap->unscanned[--heap->unscanned_count];
    mark_range(heap->base + start, heap->base + start + heap->pages[start / PAGE].block_size);
  }
}

static void list_free_cells(uint64_t index) {
  const page_entry *page = &heap->pages[index];
  void **list = &heap->free_cells[page->has_addresses][page->block_size / GRANULE];
  for (uint64_t cell = PAGE / page->block_size; cell-- > 0;) {
    uint64_t start = index * PAGE + cell * page->block_size;
    if (heap->states[start / GRANULE] == FREE) {
      *(void **)(heap->base + start) = *list;
      *list = heap->base + start;
    }
  }
}

// Frees the unmarked blocks that start in a page, and returns the bytes kept.
static uint64_t sweep_page(uint64_t index) {
  uint64_t size = heap->pages[index].block_size, kept = 0;
  for (uint64_t start = 0; start < PAGE; start += size) {
    uint8_t *state = &heap->states[(index * PAGE + start) / GRANULE];
    kept += *state == MARKED ? size : 0;
    *state = *state == MARKED ? IN_USE : FREE;
  }
  return kept;
}

static void collect(void) {
  __builtin_unwind_init(); // spills the registers that callers still use
  mark();
  memset(heap->free_cells, 0, sizeof heap->free_cells);
  uint64_t live = (uint64_t)((char *)__libc_stack_end - (char *)__builtin_frame_address(0));
  for (uint64_t index = 0, span; index < heap->used_pages; index += span) {
    uint64_t size = heap->pages[index].block_size;
    uint64_t kept = size == 0 ? 0 : sweep_page(index);
    span = size > PAGE ? size / PAGE : 1;
    live += kept;
    if (kept == 0) {
      memset(&heap->pages[index], 0, span * sizeof(page_entry));
    } else if (size <= LARGEST_CELL) {
      list_free_cells(index);
    }
  }
  heap->lowest_free_page = 0;
  heap->budget = (int64_t)(live + SMALLEST_BUDGET);
}

static uint64_t take_pages(uint64_t count, uint64_t block_size, uint32_t has_addresses) {
  while (heap->lowest_free_page < heap->used_pages &&
         heap->pages[heap->lowest_free_page].block_size != 0) {
    heap->lowest_free_page++;
  }
  uint64_t first = heap->lowest_free_page;
  for (uint64_t index = first; index < first + count && index < heap->used_pages; index++) {
    if (heap->pages[index].block_size != 0) {
      first = index + 1;
    }
  }
  if (count > heap->reserved_pages - first) {
    osp_fatal("out of memory");
  }
  for (uint64_t index = first; index < first + count; index++) {
    heap->pages[index] = (page_entry){block_size, (uint32_t)first, has_addresses};
  }
  if (first + count > heap->used_pages) {
    heap->used_pages = first + count;
  }
  return first;
}

// Steps of a granule up to 256 bytes, then powers of two.
static uint64_t cell_size(uint64_t size) {
  if (size <= 256) {
    return size == 0 ? GRANULE : (size + GRANULE - 1) / GRANULE * GRANULE;
  }
  return UINT64_C(1) << (64 - __builtin_clzll(size - 1));
}

static uint8_t *allocate(uint64_t size, uint32_t has_addresses) {
  if (heap == NULL) {
    create_heap();
  }
  if (heap->budget < 0) {
    collect();
  }
  uint8_t *block;
  if (size > LARGEST_CELL) {
    uint64_t count = (size - 1) / PAGE + 1;
    size = count * PAGE;
    block = heap->base + take_pages(count, size, has_addresses) * PAGE;
  } else {
    size = cell_size(size);
    void **list = &heap->free_cells[has_addresses][size / GRANULE];
    if (*list == NULL) {
      list_free_cells(take_pages(1, size, has_addresses));
    }
    block = *list;
    *list = *(void **)block;
  }
  heap->states[(block - heap->base) / GRANULE] = IN_USE;
  heap->budget -= (int64_t)size;
  return memset(block, 0, size);
}

osp_value osp_alloc(uint64_t bytes) { return WORD(allocate(bytes, 1)); }
uint8_t *osp_alloc_bytes(uint64_t size) { return allocate(size, 0); }

#endif
