// A sensor packet: the magic "SN", options as (type, length, bytes), and a 16-bit checksum.
#ifndef PACKET_H
#define PACKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct packet {
  uint16_t celsius_tenths;
  char name[8];
};

bool packet_decode(const uint8_t *bytes, size_t size, struct packet *packet);

#endif
