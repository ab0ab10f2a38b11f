// Allocation in a hunt and in its replay, and the small blocks built on it.
// heap.c has the allocator of a native run.
#include <stdlib.h>

#include "internal.h"

#ifdef OSP_HUNTING

// Nothing is collected. Each block begins with the address of the one before,
// so that all are reachable and no leak check reports them.
static void *newest_block;

osp_value osp_alloc(uint64_t bytes) {
  void **block = calloc(1, sizeof(void *) + bytes);
  if (block == NULL) {
    hunt_fail("unmodelled", "an Osprey value too large to allocate");
  }
  *block = newest_block;
  newest_block = block;
  return WORD(block + 1);
}

uint8_t *osp_alloc_bytes(uint64_t size) { return AS(uint8_t, osp_alloc(size)); }

#endif

static osp_value result(uint64_t tag, osp_value payload) {
  osp_result *block = NEW(osp_result, 1);
  block->tag = tag;
  block->payload = payload;
  return WORD(block);
}

osp_value osp_success(osp_value payload) { return result(OSP_SUCCESS, payload); }
osp_value osp_error(osp_value payload) { return result(OSP_ERROR, payload); }

void osp_buffer_add(osp_buffer *buffer, const void *bytes, uint64_t count) {
  if (count == 0) {
    return;
  }
  if (count > buffer->capacity - buffer->length) {
    buffer->capacity = 2 * buffer->length + count + 16;
    uint8_t *larger = osp_alloc_bytes(buffer->capacity);
    if (buffer->length > 0) {
      memcpy(larger, buffer->bytes, buffer->length);
    }
    buffer->bytes = larger;
  }
  memcpy(buffer->bytes + buffer->length, bytes, count);
  buffer->length += count;
}

void osp_buffer_add_byte(osp_buffer *buffer, uint64_t byte) {
  uint8_t narrow = (uint8_t)byte;
  osp_buffer_add(buffer, &narrow, 1);
}

osp_value osp_buffer_text(const osp_buffer *buffer) {
  return osp_flat(buffer->bytes, buffer->length);
}

osp_value osp_handle_open(osp_handles *handles, osp_value value) {
  uint64_t slot = 0;
  while (slot < handles->count && handles->slots[slot] != 0) {
    slot++;
  }
  if (slot == handles->count) {
    osp_value *larger = NEW(osp_value, 2 * slot + 1);
    for (uint64_t i = 0; i < slot; i++) {
      larger[i] = handles->slots[i];
    }
    *handles = (osp_handles){larger, 2 * slot + 1};
  }
  handles->slots[slot] = value;
  return slot + 1;
}

osp_value *osp_handle_slot(osp_handles *handles, osp_value handle) {
  if (handle - 1 >= handles->count) {
    return NULL;
  }
  osp_value *slot = &handles->slots[osp_concrete(handle - 1, handles->count)];
  return *slot != 0 ? slot : NULL;
}
