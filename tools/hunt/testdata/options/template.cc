// => memory
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

template <int N> struct Table {
  uint8_t *cells = static_cast<uint8_t *>(calloc(N, 1));
  ~Table() { free(cells); }
  uint8_t at(size_t index) const { return index > N ? 0 : cells[index]; } // here
};

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Table<40> table;
  return size == 1 ? table.at(data[0]) : 0;
}
