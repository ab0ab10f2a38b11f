#pragma once
#include <stddef.h>
#include <stdint.h>

int last_byte(const uint8_t *frame, size_t size);
