#include "base/buffer.h"

#include <cstdlib>
#include <new>

#include "base/system.h"

namespace novikoff {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20U;

// The sanitizers see heap blocks, but not mappings.
#ifndef NOVIKOFF_SANITIZE
constexpr bool kMapLargeBlocks = true;
#else
constexpr bool kMapLargeBlocks = false;
#endif

bool IsMapped(size_t size) { return kMapLargeBlocks && size >= kHugePage; }

}  // namespace

Memory::~Memory() {
  if (IsMapped(size_)) {
    UnmapPages(data_, size_);
  } else {
    std::free(data_);
  }
}

void Memory::Grow(size_t size, size_t used) {
  size = RoundUp(size, kCacheLine);
  if (IsMapped(size)) size = RoundUp(size, kHugePage);
  const bool in_place = IsMapped(size_);
  void* grown = IsMapped(size) ? MapPages(in_place ? data_ : nullptr, size_, size, used)
                               : std::aligned_alloc(kCacheLine, size);
  if (grown == nullptr) throw std::bad_alloc();
  if (!in_place) {
    if (used > 0) std::memcpy(grown, data_, used);
    std::free(data_);
  }
  data_ = grown;
  size_ = size;
}

void Memory::Release(size_t begin, size_t end) {
  begin = RoundUp(begin, kHugePage);
  end = end / kHugePage * kHugePage;
  if (IsMapped(size_) && begin < end) ReleasePages(static_cast<char*>(data_) + begin, end - begin);
}

}  // namespace novikoff
