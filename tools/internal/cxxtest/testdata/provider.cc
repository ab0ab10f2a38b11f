// The engine's FuzzedDataProvider gives what LLVM's gives, for every input. STOCK names LLVM's header.
#include <cassert>
#include <fuzzer/FuzzedDataProvider.h>

#undef LLVM_FUZZER_FUZZED_DATA_PROVIDER_H_
#define FuzzedDataProvider StockProvider
#include STOCK
#undef FuzzedDataProvider

enum class Colour { Red, Green, Blue, kMaxValue = Blue };

#define SAME(call) assert(ours.call == stock.call)

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  FuzzedDataProvider ours(data + 1, size - 1);
  StockProvider stock(data + 1, size - 1);
  switch (data[0]) {
  case 0:
    SAME(ConsumeRandomLengthString());
    SAME(ConsumeIntegralInRange(-3, 1000));
    SAME(ConsumeRandomLengthString(2));
    SAME(ConsumeBool());
    break;
  case 1: {
    size_t count = stock.ConsumeIntegralInRange<uint8_t>(0, 3);
    assert(count == ours.ConsumeIntegralInRange<uint8_t>(0, 3));
    SAME(ConsumeBytesWithTerminator<char>(count, '!'));
    SAME(ConsumeIntegralInRange<size_t>(0, count << 7));
    SAME(ConsumeRemainingBytes<uint8_t>());
    break;
  }
  case 2:
    SAME(ConsumeEnum<Colour>());
    SAME(ConsumeBytesAsString(1));
    SAME(PickValueInArray({4, 5, 6}));
    SAME(ConsumeIntegral<int64_t>());
    break;
  case 3:
    SAME(ConsumeFloatingPoint<float>());
    SAME(ConsumeFloatingPointInRange(1.0, 2.5));
  }
  SAME(remaining_bytes());
  return 0;
}
