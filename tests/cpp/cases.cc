#include "cases.h"

#include <gtest/gtest.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace novikoff::test {
namespace {

double Draw(Random& random, Values values, size_t column, double previous) {
  const double small = static_cast<double>(random.Below(7)) - 3;
  switch (values) {
    case Values::kBell:
      return random.Bell();
    case Values::kBinary:
      return random.Below(10) < (column % 4 == 0 ? 8U : 2U) ? 1 : 0;
    case Values::kSmallIntegers:
      return small;
    case Values::kTenths:
      return small / 10;
    default:
      return column % 3 == 0 ? small * 0x1p40
                             : (column % 3 == 1 ? (random.Below(2) == 0 ? previous : -previous)
                                                : small * 0x1p-30);
  }
}

template <class T, class I>
void CheckCsr(const Case& data, const std::function<void(const Dataset&)>& check) {
  SCOPED_TRACE(testing::Message() << "CSR of " << sizeof(T) << " and " << sizeof(I) << " bytes");
  std::vector<T> values;
  std::vector<I> indices;
  std::vector<I> offsets = {0};
  for (size_t k = 0; k < data.values.size(); ++k) {
    // A few zeros are stored all the same.
    if (data.values[k] != 0 || k % 11 == 0) {
      values.push_back(static_cast<T>(data.values[k]));
      indices.push_back(static_cast<I>(k % data.columns));
    }
    if ((k + 1) % data.columns == 0) offsets.push_back(static_cast<I>(values.size()));
  }
  Dataset view = data.view();
  view.features =
      Matrix::Csr(values.data(), indices.data(), offsets.data(), data.rows(), data.columns);
  check(view);
}

template <class T>
void CheckDense(const Case& data, size_t row_stride, size_t column_stride,
                const std::function<void(const Dataset&)>& check) {
  SCOPED_TRACE(testing::Message() << "dense of " << sizeof(T) << " bytes, strides " << row_stride
                                  << " and " << column_stride);
  // What lies between the rows must never be used.
  std::vector<T> values((data.rows() - 1) * row_stride + (data.columns - 1) * column_stride + 1,
                        NAN);
  for (size_t k = 0; k < data.values.size(); ++k) {
    values[k / data.columns * row_stride + k % data.columns * column_stride] =
        static_cast<T>(data.values[k]);
  }
  Dataset view = data.view();
  view.features =
      Matrix::Strided(values.data(), data.rows(), data.columns, row_stride, column_stride);
  check(view);
}

}  // namespace

Case MakeCase(Random& random, const Shape& shape) {
  Case data = {shape.columns, shape.class_count};
  std::vector<double> planes(shape.class_count * shape.columns);
  for (double& weight : planes) weight = random.Bell();
  double value = 0;
  for (size_t i = 0; i < shape.rows; ++i) {
    for (size_t j = 0; j < shape.columns; ++j) {
      value = static_cast<float>(Draw(random, shape.values, j, value));
      data.values.push_back(value);
    }
    std::vector<double> scores;
    scores.reserve(shape.class_count);
    for (size_t k = 0; k < shape.class_count; ++k) {
      scores.push_back(std::inner_product(data.row(i), data.row(i) + shape.columns,
                                          &planes[k * shape.columns], 0.0));
    }
    const auto best =
        static_cast<uint64_t>(std::max_element(scores.begin(), scores.end()) - scores.begin());
    data.labels.push_back(static_cast<int32_t>(
        random.Uniform() < shape.noise ? random.Below(shape.class_count) : best));
  }
  return data;
}

void ForEachStorage(const Case& data, const std::function<void(const Dataset&)>& check) {
  CheckDense<double>(data, data.columns, 1, check);
  CheckDense<float>(data, data.columns + 3, 1, check);
  CheckDense<float>(data, 1, data.rows(), check);
  CheckCsr<double, int32_t>(data, check);
  CheckCsr<float, int64_t>(data, check);
}

bool WithAndWithout(FastPath path, const std::function<void()>& check) {
  HasRun(path);
  check();
  const bool ran = HasRun(path);
  Switch(path, false);
  check();
  EXPECT_FALSE(HasRun(path)) << "fast path " << static_cast<int>(path) << " ignores its switch";
  Switch(path, true);
  return ran;
}

void ForEachTarget(const std::function<void()>& check) {
  const auto use = [](int64_t targets) {
    hwy::SetSupportedTargetsForTest(targets);
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  };
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    use(target);
    EXPECT_EQ(InstructionSet(), hwy::TargetName(target));
    check();
  }
  use(0);
}

}  // namespace novikoff::test
