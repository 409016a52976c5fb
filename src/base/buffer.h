// Arrays for bulk data, where std::vector's zero fill and copy on growth cost too much.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

namespace novikoff {

// Uninitialised memory, aligned to a cache line. A large block is mapped on huge pages, and grows
// without a copy.
class Memory {
 public:
  Memory() = default;
  Memory(Memory&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Memory& operator=(Memory&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Memory();

  // Keeps the first `used` bytes.
  void Grow(size_t size, size_t used);
  // Hands back the pages inside a range that will not be read again.
  void Release(size_t begin, size_t end);

  void* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  void* data_ = nullptr;
  size_t size_ = 0;
};

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size) { resize(size); }
  Buffer(size_t size, T value) { assign(size, value); }
  Buffer(Buffer&& other) noexcept
      : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Buffer() = default;

  void reserve(size_t count) {
    if (count * sizeof(T) <= memory_.size()) return;
    // A small block is copied when it grows, so it grows seldom.
    const size_t step =
        std::max(memory_.size() / 4, std::min(3 * memory_.size(), size_t{2} << 20U));
    memory_.Grow(std::max(count * sizeof(T), memory_.size() + step), size_ * sizeof(T));
  }
  // New elements are uninitialised.
  void resize(size_t size) {
    reserve(size);
    size_ = size;
  }
  void assign(size_t size, T value) {
    resize(size);
    std::fill_n(data(), size, value);
  }
  void push_back(T value) {
    reserve(size_ + 1);
    data()[size_++] = value;
  }
  void append(std::span<const T> values) {
    reserve(size_ + values.size());
    if (!values.empty()) std::memcpy(end(), values.data(), values.size_bytes());
    size_ += values.size();
  }
  void clear() { size_ = 0; }
  void release(size_t begin, size_t end) { memory_.Release(begin * sizeof(T), end * sizeof(T)); }

  T* data() { return static_cast<T*>(memory_.data()); }
  const T* data() const { return static_cast<const T*>(memory_.data()); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }
  const T& back() const { return data()[size_ - 1]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  Memory memory_;
  size_t size_ = 0;
};

constexpr size_t DivideUp(size_t count, size_t divisor) { return (count + divisor - 1) / divisor; }
constexpr size_t RoundUp(size_t count, size_t unit) { return DivideUp(count, unit) * unit; }

}  // namespace novikoff
