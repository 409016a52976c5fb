// A form holds the current hypothesis. It finds the next mistake and applies an update.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/rows.h"
#include "train/coefficients.h"
#include "train/rule.h"

namespace novikoff {

// Positions count from the start of the chunk that was last loaded.
class Form {
 public:
  Form(size_t planes, size_t width) : coefficients_(planes, width) {}
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;
  virtual ~Form() = default;

  // The most rows that it takes in one chunk.
  virtual size_t chunk_rows() const = 0;
  // The chunk is the first `count` of `upcoming`.
  virtual void Load(RowList upcoming, size_t count) = 0;
  // The list of upcoming rows is about to go.
  virtual void Unload() {}

  // May make up to `most` updates by itself, from `from` on, in a row. It moves `from` past the
  // rows that it has dealt with, and returns the positions of the updates.
  virtual std::span<const uint32_t> MakeFusedUpdates(size_t& /*from*/, uint64_t /*most*/) {
    return {};
  }
  // The steps of such an update.
  virtual void StepsAt(size_t /*position*/, Steps& /*steps*/) const {}

  // The first mistake at or after `from`, with its steps, or the end of the chunk.
  virtual size_t FindMistake(size_t from, Steps& steps) = 0;
  // Applies the steps of the mistake that was just found.
  virtual void Apply(size_t position, const Steps& steps) = 0;
  // Adds the same update, times `factor`, to other coefficients. Only the averaging keeper asks.
  virtual void AddTo(size_t /*position*/, const Steps& /*steps*/, double /*factor*/,
                     Coefficients& /*sum*/) const {}

  // Returns true if no plane is left to train.
  virtual bool EndEpoch(uint64_t updates) = 0;

  const Coefficients& coefficients() const { return coefficients_; }

 protected:
  Coefficients coefficients_;
};

}  // namespace novikoff
