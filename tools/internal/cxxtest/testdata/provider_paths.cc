// LLVM's provider has a path for each length of the string.
#include <fuzzer/FuzzedDataProvider.h>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size != 40) return 0;
  unsigned pairs = 0;
  for (size_t at = 1; at < size; at++) pairs |= (data[at - 1] == '\\') & (data[at] == '\\');
  if (pairs) return 0;
  FuzzedDataProvider provider(data, size);
  unsigned port = provider.ConsumeIntegralInRange(1, 70000);
  std::string name = provider.ConsumeRandomLengthString();
  return port ^ provider.ConsumeBool() ^ name.size();
}
