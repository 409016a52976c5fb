// The picture of the rows, and of models among them, as the page's script takes it.
#pragma once

#include <array>
#include <vector>

#include "base/json.h"
#include "base/rows.h"
#include "novikoff/metrics.h"
#include "pipeline/row_sample.h"
#include "report/html/projection.h"

namespace novikoff {

// To five digits, which is finer than any screen.
double Rounded(double value);

class Scene {
 public:
  // The sample and the context must outlive the scene. `with_origin` brings (0, 0) into view if it
  // is near.
  Scene(const RowSample& sample, const Schema& schema, const LinearModel* plane, bool with_origin,
        const Context& context);

  // The axes and the rows.
  void WriteView(JsonWriter& json) const;
  // A model's boundary, and its errors and loss on the sample.
  void WriteModel(JsonWriter& json, const Model& model) const;
  void WriteLines(JsonWriter& json, const LinearModel& planes) const;
  // Those of the rows that are in the sample. They must ascend.
  void WriteSupport(JsonWriter& json, RowList rows) const;

  Spot Place(const Matrix& rows, size_t index, uint64_t number) const {
    return projection_.Place(rows, index, number);
  }

 private:
  void WriteRegions(JsonWriter& json, const Model& model) const;
  void WriteHiddenLines(JsonWriter& json, const NetworkModel& network) const;

  const RowSample& sample_;
  const Context& context_;
  Projection projection_;
  std::array<std::vector<double>, 2> coordinates_;
  // The least and the most, on each axis.
  std::array<Spot, 2> ranges_{};
};

}  // namespace novikoff
