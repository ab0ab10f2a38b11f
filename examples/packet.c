#include "packet.h"

#include <string.h>

enum { MAGIC_SIZE = 2, CHECKSUM_SIZE = 2, OPTION_READING = 1, OPTION_NAME = 2 };

static uint16_t big_endian(const uint8_t *bytes) { return (uint16_t)(bytes[0] << 8 | bytes[1]); }

static uint16_t checksum(const uint8_t *bytes, size_t size) {
  uint16_t sum = 0xffff;
  for (size_t i = 0; i < size; i++) sum = (uint16_t)(sum << 3 | sum >> 13) ^ bytes[i];
  return sum;
}

static bool decode_option(uint8_t type, const uint8_t *value, size_t length, struct packet *packet) {
  switch (type) {
    case OPTION_READING:
      if (length != 2) return false;
      packet->celsius_tenths = big_endian(value);
      return true;
    case OPTION_NAME:
      if (length > sizeof packet->name) return false;
      memcpy(packet->name, value, length);
      packet->name[length] = 0;
      return true;
    default:
      return false;
  }
}

bool packet_decode(const uint8_t *bytes, size_t size, struct packet *packet) {
  if (size < MAGIC_SIZE + CHECKSUM_SIZE || memcmp(bytes, "SN", MAGIC_SIZE) != 0) return false;
  size_t end = size - CHECKSUM_SIZE;
  if (checksum(bytes, end) != big_endian(bytes + end)) return false;
  for (size_t at = MAGIC_SIZE; at < end; at += 2 + bytes[at + 1]) {
    if (end - at < 2 || end - at - 2 < bytes[at + 1]) return false;
    if (!decode_option(bytes[at], bytes + at + 2, bytes[at + 1], packet)) return false;
  }
  return true;
}
