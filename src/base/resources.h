// The cores and the memory that this process may use.
#pragma once

#include <cstddef>

namespace novikoff {

// Those that the process may run on, within a container's quota and OMP_NUM_THREADS.
size_t UsableCores();

// Linux lends memory that it does not have, and then kills the borrower. This stops first.
class MemoryWatch {
 public:
  // Throws std::bad_alloc if data of this size would leave too little to train with.
  void Check(size_t bytes);

 private:
  size_t limit_ = 0;
};

}  // namespace novikoff
