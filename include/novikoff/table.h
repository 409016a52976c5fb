// From a raw table to features: TableSource -> Table -> Encoder. docs/data.md has the rules.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "novikoff/context.h"
#include "novikoff/data.h"
#include "novikoff/model.h"
#include "novikoff/schema.h"

namespace novikoff {

// The library's own.
class Job;
class SourceReader;
struct CellMap;
struct TableData;

// Where rows come from. Nothing is read until a call is given the source.
class TableSource {
 public:
  // `model` is the schema that the rows will be matched with, or null for training.
  using Opener = std::function<std::unique_ptr<SourceReader>(const Schema* model, Job& job)>;

  explicit TableSource(Opener open) : open_(std::move(open)) {}
  const Opener& opener() const { return open_; }

 private:
  Opener open_;
};

enum class DecimalMark { kUnknown, kPoint, kComma };

// Whatever is left unset is found from the file.
struct FileOptions {
  // A name that iconv knows. Empty for UTF-8.
  std::string encoding = {};
  std::optional<char> separator = {};
  std::optional<bool> header = {};
  DecimalMark decimal = DecimalMark::kUnknown;
  // Of a workbook: a name, or a position from 1.
  std::string sheet = {};
};

// A text table, a workbook, or an ARFF or LIBSVM file. It may be compressed, or alone in a zip
// archive.
// "-" is standard input.
TableSource FileSource(const std::filesystem::path& path, const FileOptions& options = {});

// Columns are names, or positions from 1.
struct TableOptions {
  // By default the one named "label" or "target", or else the last.
  std::string label = {};
  // The labels to tell from the rest. An item may hold several, between commas.
  std::vector<std::string> positive = {};
  std::string weight = {};
  std::vector<std::string> ignore = {};
  std::vector<std::string> categorical = {};
  std::vector<std::string> numeric = {};
  // Columns whose words are features. Without any, text is used only if nothing else is left.
  std::vector<std::string> text = {};
  // Replaces the usual words for a missing value. It may hold numbers.
  std::optional<std::vector<std::string>> missing = {};
  // Whether words that differ only by letter case are different. If it is unset they are the same,
  // but short codes are refused.
  std::optional<bool> keep_case = {};
  // False if the caller has the labels, and every column may be a feature.
  bool has_label = true;
  // Keeps the rows in a nameless file in TMPDIR.
  bool on_disk = false;
};

// Training rows whose columns have their types, and whose labels have their classes. Copies share
// the rows.
class Table {
 public:
  explicit Table(std::shared_ptr<TableData> data) : data_(std::move(data)) {}

  // As messages name it.
  const std::string& name() const;
  size_t rows() const;
  // With every category of the table, and no means.
  const Schema& schema() const;

  const std::shared_ptr<TableData>& data() const { return data_; }

 private:
  std::shared_ptr<TableData> data_;
};

Table ReadTable(const TableSource& source, const TableOptions& given = {},
                const Context& context = {});

// Features, with the labels and the weights that came with them. Copies share the arrays.
struct EncodedRows {
  Dataset data;
  std::shared_ptr<const void> storage;
};

// Turns cells into features. All that it has learnt is its Schema, which a model keeps.
class Encoder {
 public:
  // Learns the categories and the means from some rows of a table, by default from all.
  static Encoder Fit(const Table& table, std::span<const uint32_t> rows = {},
                     const Context& context = {});
  // The same for a scorecard, whose features are the cells. See Schema::keeps_cells.
  static Encoder FitCells(const Table& table, std::span<const uint32_t> rows = {},
                          const Context& context = {});
  Encoder(Schema schema, size_t feature_count);
  explicit Encoder(const Model& model) : Encoder(model.schema, model.feature_count) {}

  // If the table's cells are the features already, Fit leaves the means to training.
  const Schema& schema() const { return schema_; }
  size_t feature_count() const { return feature_count_; }

  // All rows of the table that it was fitted on, which must be in memory. Given the last copy of
  // the table, it frees the cells on the way.
  EncodedRows Encode(Table table, const Context& context = {}) const;
  // Any other rows. Their columns are matched with the schema's.
  EncodedRows Encode(const TableSource& source, bool with_labels = false,
                     const Context& context = {}) const;

  // Becomes the encoder of a model that was trained on its features, with `measure_means`.
  void GiveTo(Model& model) const;

  // The library's own. Throws DataError unless the encoder was fitted on this table.
  const CellMap& MapOf(const Table& table) const;

 private:
  static Encoder FitTo(Schema schema, const Table& table, std::span<const uint32_t> rows,
                       const Context& context);

  Schema schema_;
  size_t feature_count_;
  std::weak_ptr<const TableData> table_;
  std::shared_ptr<const CellMap> cell_map_;
};

}  // namespace novikoff
