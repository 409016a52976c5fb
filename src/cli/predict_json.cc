#include <algorithm>

#include "base/json.h"
#include "base/scratch_file.h"
#include "cli/console.h"
#include "cli/predict.h"

namespace novikoff {
namespace {

// The items of a JSON array, which wait on disk once they are many.
class WaitingArray {
 public:
  // `items` is an array, as JsonWriter gives it.
  void Append(std::string_view items) {
    if (std::exchange(has_items_, true)) text_ += ',';
    text_ += items.substr(1, items.size() - 3);
    if (text_.size() < kMostInMemory) return;
    if (!file_) file_.emplace();
    file_->Append(std::exchange(text_, {}));
  }

  void AppendNulls(size_t count) {
    while (count-- > 0) Append("[null]\n");
  }

  void PrintAs(std::string_view key, std::string_view before) const {
    Print(std::string(before) + '"' + std::string(key) + "\":[");
    std::string block;
    for (uint64_t offset = 0; file_ && offset < file_->size(); offset += block.size()) {
      block.resize(std::min<uint64_t>(kMostInMemory, file_->size() - offset));
      file_->Read(offset, block.data(), block.size());
      Print(block);
    }
    Print(text_ + ']');
  }

 private:
  static constexpr size_t kMostInMemory = size_t{8} << 20U;

  bool has_items_ = false;
  std::string text_;
  std::optional<ScratchFile> file_;
};

// One of the output's arrays, which has an item per row.
struct Field {
  std::string_view key;
  std::function<void(JsonWriter&, const Decisions&, size_t row)> write_item;
};

Field PerPlane(std::string_view key, std::vector<double> Predictions::* values, size_t planes) {
  return {key, [=](JsonWriter& json, const Decisions& decisions, size_t row) {
            const std::span all(decisions.predictions.*values);
            planes == 1 ? json.Value(all[row]) : json.Value(all.subspan(row * planes, planes));
          }};
}

void WriteReasons(JsonWriter& json, const ColumnTerms& terms, std::span<const ColumnTerm> reasons) {
  json.Objects(reasons, [&](const ColumnTerm& reason) {
    json.Field("column", terms.Name(reason.column));
    const std::string category = terms.Category(reason);
    category.empty() ? json.Field("value", reason.cell) : json.Field("value", category);
    json.Field("contribution", reason.contribution + 0.0);
  });
}

std::vector<Field> FieldsOf(const Model& model, const Decider& decider) {
  std::vector<std::string> labels = ClassNames(model.schema, model.class_count);
  for (std::string& label : labels) {
    JsonWriter json;
    json.Value(label);
    label = json.Take();
  }
  std::vector<Field> fields;
  const auto add = [&](bool is_wanted, Field field) {
    if (is_wanted) fields.push_back(std::move(field));
  };
  const double length = NormalLength(model);
  const ScorecardModel* card = model.scorecard();
  const std::vector<std::string>& kept = decider.reader().kept_names();
  add(true, {"predictions", [labels](JsonWriter& json, const Decisions& own, size_t row) {
               json.Raw(labels[static_cast<size_t>(own.predictions.classes[row])]);
             }});
  add(true, PerPlane("scores", &Predictions::scores, model.plane_count()));
  add(length > 0, {"distances", [length](JsonWriter& json, const Decisions& own, size_t row) {
                     json.Value(own.predictions.scores[row] / length);
                   }});
  add(decider.reader().id_name().has_value(),
      {"ids",
       [](JsonWriter& json, const Decisions& own, size_t row) { json.Value(own.chunk.ids[row]); }});
  add(model.has_probabilities(),
      PerPlane("probabilities", &Predictions::probabilities, model.plane_count()));
  add(card != nullptr && card->has_bands,
      {"points", [&](JsonWriter& json, const Decisions& own, size_t row) {
         json.Value(TotalPoints(model, own.predictions, row));
       }});
  add(decider.terms() != nullptr,
      {"reasons", [&](JsonWriter& json, const Decisions& own, size_t row) {
         WriteReasons(json, *decider.terms(), own.ReasonsOf(row));
       }});
  add(!kept.empty(), {"kept", [&](JsonWriter& json, const Decisions& own, size_t row) {
                        json.Object([&] {
                          for (size_t k = 0; k < kept.size(); ++k)
                            json.Field(kept[k], own.chunk.kept[k][row]);
                        });
                      }});
  return fields;
}

}  // namespace

void PredictAsJson(const Model& model, Decider& decider) {
  const std::vector<Field> fields = FieldsOf(model, decider);
  std::vector<WaitingArray> arrays(fields.size());
  decider.Read(
      [&](const Decisions& decisions) {
        std::vector<std::string> texts;
        for (const Field& field : fields) {
          JsonWriter json;
          json.Array([&] {
            for (size_t row = 0; row < decisions.chunk.features.rows; ++row)
              field.write_item(json, decisions, row);
          });
          texts.push_back(json.Take());
        }
        return [&arrays, texts = std::move(texts)] {
          for (size_t k = 0; k < texts.size(); ++k) arrays[k].Append(texts[k]);
        };
      },
      [&](size_t empty_rows) {
        for (WaitingArray& array : arrays) array.AppendNulls(empty_rows);
      });
  for (size_t k = 0; k < fields.size(); ++k) arrays[k].PrintAs(fields[k].key, k == 0 ? "{" : ",");
  Print("}\n");
}

}  // namespace novikoff
