#include "harness.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  // These first rows make the reader take the rest as LIBSVM.
  novikoff::fuzz::TrainAndScore(
      "+1 1:1 2:1 3:1 4:1 5:1 6:1 7:1 8:1\n-1 0:1 2:0.5 3:2 9:1 10:1 11:1\n" +
      std::string(bytes, size));
  return 0;
}
