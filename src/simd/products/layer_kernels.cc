#include "simd/products/layer_kernels.h"

#include "base/portable_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/products/layer_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<float, kLayerBlock> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;
constexpr size_t kWidth = hn::MaxLanes(kFloats);

HWY_INLINE Floats Load(const float* values) { return hn::LoadU(kFloats, values); }
HWY_INLINE Floats All(float value) { return hn::Set(kFloats, value); }

// The sums of kRows rows and kVectors vectors stay in registers.
template <size_t kRows, size_t kVectors>
HWY_INLINE void Tile(const Product& product, size_t row, size_t lane) {
  Floats sums[kRows][kVectors];
  for (auto& own : sums) {
    for (size_t v = 0; v < kVectors; ++v)
      own[v] = product.start == nullptr ? All(0) : Load(product.start + lane + v * kWidth);
  }
  const float* left = product.left + row * product.row_stride;
  const float* line = product.lines + lane;
  for (size_t k = 0; k < product.depth; ++k) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kRows; ++i) {
      const Floats factor = All(left[i * product.row_stride + k * product.depth_stride]);
#pragma GCC unroll 4
      for (size_t v = 0; v < kVectors; ++v) {
        sums[i][v] =
            hn::Add(sums[i][v], hn::Mul(factor, Load(line + k * product.width + v * kWidth)));
      }
    }
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
    for (size_t v = 0; v < kVectors; ++v)
      hn::StoreU(sums[i][v], kFloats, product.out + (row + i) * product.width + lane + v * kWidth);
  }
}

void Multiply(const Product& given) {
  // Stores to the floats cannot touch a copy.
  const Product product = given;
  InGroups<kWidth == 16 ? 4 : 2>(0, product.width / kWidth,
                                 [&]<size_t kVectors>(size_t first) HWY_ATTR {
                                   size_t row = 0;
                                   for (; row + 4 <= product.rows; row += 4)
                                     Tile<4, kVectors>(product, row, first * kWidth);
                                   for (; row < product.rows; ++row)
                                     Tile<1, kVectors>(product, row, first * kWidth);
                                 });
}

void AddLine(float value, const float* line, size_t width, float* sums) {
  for (size_t j = 0; j < width; j += kWidth)
    hn::StoreU(hn::Add(Load(sums + j), hn::Mul(All(value), Load(line + j))), kFloats, sums + j);
}

// The compiler makes vector code of this and of the next.
void Narrow(const double* values, size_t count, float* narrowed) {
  for (size_t j = 0; j < count; ++j) narrowed[j] = static_cast<float>(values[j]);
}

void Activate(Activation activation, size_t count, float* values) {
  if (activation == Activation::kRelu) {
    // NaN stays, so that an overflow shows in the scores.
    for (size_t j = 0; j < count; ++j) values[j] = values[j] < 0 ? 0 : values[j];
    return;
  }
  // tanh(x) = 2 logistic(2 x) - 1.
  const double scale = activation == Activation::kTanh ? 2 : 1;
  for (size_t j = 0; j < count; ++j)
    values[j] = static_cast<float>(scale * Logistic(scale * values[j]) - (scale - 1));
}

void TimesSlope(Activation activation, const float* outputs, size_t count, float* deltas) {
  for (size_t j = 0; j < count; j += kWidth) {
    const Floats output = Load(outputs + j);
    Floats slope = hn::IfThenElseZero(hn::Gt(output, All(0)), All(1));
    if (activation == Activation::kTanh) slope = hn::Sub(All(1), hn::Mul(output, output));
    if (activation == Activation::kLogistic) slope = hn::Mul(output, hn::Sub(All(1), output));
    hn::StoreU(hn::Mul(Load(deltas + j), slope), kFloats, deltas + j);
  }
}

// What a unit no longer uses decays for ever, and subnormal numbers are slow.
HWY_INLINE Floats StoreUnlessTiny(Floats value, float tiny, float* place) {
  value = hn::IfThenZeroElse(hn::Lt(hn::Abs(value), All(tiny)), value);
  hn::StoreU(value, kFloats, place);
  return value;
}

template <bool kIsAdam>
void Descend(const Descent& given, size_t count) {
  const Descent step = given;
  for (size_t j = 0; j < count; j += kWidth) {
    const Floats weight = Load(step.weights + j);
    const Floats slope = hn::Add(Load(step.gradient + j), hn::Mul(All(step.l2), weight));
    const Floats share = kIsAdam ? hn::Mul(All(1 - step.first_decay), slope) : slope;
    const Floats first = StoreUnlessTiny(
        hn::Add(hn::Mul(All(step.first_decay), Load(step.first_moments + j)), share), 1e-30F,
        step.first_moments + j);
    Floats direction = hn::Add(hn::Mul(All(step.first_decay), first), slope);
    if constexpr (kIsAdam) {
      const Floats second =
          StoreUnlessTiny(hn::Add(hn::Mul(All(step.second_decay), Load(step.second_moments + j)),
                                  hn::Mul(All(1 - step.second_decay), hn::Mul(slope, slope))),
                          1e-30F, step.second_moments + j);
      direction = hn::Div(first, hn::Add(hn::Sqrt(second), All(1e-8F)));
    }
    StoreUnlessTiny(hn::Sub(weight, hn::Mul(All(step.rate), direction)), 1e-10F, step.weights + j);
  }
}

constexpr LayerKernels kKernels = {&Multiply,   &AddLine,       &Narrow,        &Activate,
                                   &TimesSlope, &Descend<true>, &Descend<false>};

}  // namespace

const LayerKernels* SelectLayerKernels() { return &kKernels; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectLayerKernels);

const LayerKernels& GetLayerKernels() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectLayerKernels)();
}

}  // namespace novikoff
#endif
