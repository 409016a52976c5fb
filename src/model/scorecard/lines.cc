#include "model/scorecard/lines.h"

#include <fmt/format.h>

#include "base/buffer.h"
#include "base/fast_paths.h"
#include "novikoff/error.h"

namespace novikoff {

void ThrowInfiniteCell(size_t row, size_t column) {
  throw DataError(Code::kBadCell,
                  fmt::format("row {} holds infinity in column {}; a missing number is NaN",
                              row + 1, column + 1));
}

void BlockPositions::Find(const CardLayout& layout, const Matrix& matrix, RowList rows,
                          size_t column) {
  const auto gather = [&](const auto* values) {
    values += column * matrix.column_stride;
    for (size_t i = 0; i < rows.size(); ++i) cells[i] = values[rows[i] * matrix.row_stride];
  };
  matrix.is_double ? gather(static_cast<const double*>(matrix.values))
                   : gather(static_cast<const float*>(matrix.values));
  std::fill(cells.begin() + rows.size(), cells.begin() + RoundUp(rows.size(), 8), 0);

  const ColumnLines own(layout, column);
  const size_t knots = own.knots_end() - own.first();
  const bool by_vectors = knots > 1 && kernels_ != nullptr;
  if (by_vectors) {
    std::array<double, kRows> reached;
    const bool are_finite = kernels_->find_knots(&layout.knots[own.first()], knots, cells.data(),
                                                 rows.size(), reached.data(), fractions.data());
    const uint32_t missing = own.Find(NAN).line;
    for (size_t i = 0; i < rows.size(); ++i) {
      const uint32_t line = own.first() + static_cast<uint32_t>(static_cast<int32_t>(reached[i]));
      lines[i] = std::isnan(cells[i]) ? missing : line;
    }
    if (are_finite) return;
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    if (std::isinf(cells[i])) ThrowInfiniteCell(rows[i], column);
    if (by_vectors) continue;
    const Position position = own.Find(cells[i]);
    lines[i] = position.line;
    fractions[i] = position.fraction;
  }
}

BlockPositions::BlockPositions()
    : kernels_(Take(FastPath::kKnotVectors) ? &GetKnotKernels() : nullptr) {}

}  // namespace novikoff
