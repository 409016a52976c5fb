// A stream of Arrow record batches. Its chunks are slices of them, read a column at a time.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <system_error>

#include "base/text.h"
#include "novikoff/error.h"
#include "sources/arrow/arrow_cells.h"
#include "table/cells/decimal_marks.h"
#include "table/source.h"

namespace novikoff {
namespace {

// A chunk's cells fit in a core's own cache.
constexpr size_t kChunkCells = 32'768;

// One of Arrow's structs, released at the end of its scope.
template <class Struct>
struct Owned : Struct {
  Owned() : Struct{} {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

struct Slice {
  std::shared_ptr<const ArrowArray> batch;
  size_t begin = 0;
  size_t count = 0;

  template <class Number, class Text>
  void Visit(const ArrowType& type, size_t column, const Number& number, const Text& text) const {
    VisitCells(type, *batch->children[column], static_cast<size_t>(batch->offset) + begin, count,
               number, text);
  }
};

// The stream's record batches, of which the first can be looked at before they are taken.
class Batches {
 public:
  Batches(std::shared_ptr<Owned<ArrowArrayStream>> stream, std::string name)
      : stream_(std::move(stream)), name_(std::move(name)) {
    if (!stream_)
      throw DataError(name_ + " has been read already, and a stream can be read only once");
    Check(stream_->get_schema(stream_.get(), &schema_));
    if (std::string_view(schema_.format) != "+s" || schema_.n_children == 0)
      throw DataError(Code::kBadFile, name_ + " is not a table of columns", {name_});
    if (static_cast<size_t>(schema_.n_children) > kMostColumns) {
      throw DataError(Code::kOverLimit,
                      fmt::format("{} has more columns than the limit of {}", name_, kMostColumns),
                      {name_});
    }
    // pyarrow appends a pandas frame's index under such names. It is none of the frame's columns.
    const auto is_index = [](const char* column) {
      return column != nullptr && std::string_view(column).starts_with("__index_level_");
    };
    auto width = static_cast<size_t>(schema_.n_children);
    while (width > 1 && is_index(schema_.children[width - 1]->name)) --width;
    for (const ArrowSchema* column : std::span(schema_.children, width))
      types_.emplace_back(*column);
  }

  std::span<ArrowSchema* const> columns() const { return {schema_.children, types_.size()}; }
  const std::vector<ArrowType>& types() const { return types_; }

  // The first cells of a row, as text.
  Cells TextOfRow(const Slice& slice, size_t row, size_t width) const {
    Cells cells(width);
    for (size_t j = 0; j < width; ++j) {
      Slice{slice.batch, slice.begin + row, 1}.Visit(
          types_[j], j, [&](size_t, auto number) { cells[j] = TextOfNumber(number); },
          [&](size_t, std::string_view text) { cells[j] = Trim(text); });
    }
    return cells;
  }

  std::vector<Cells> Sample() {
    std::vector<Cells> rows;
    const size_t wanted = SampleRows(types_.size());
    for (size_t k = 0; rows.size() < wanted && (k < waiting_.size() || Pull()); ++k) {
      for (size_t row = 0; row < waiting_[k].count && rows.size() < wanted; ++row)
        rows.push_back(TextOfRow(waiting_[k], row, types_.size()));
    }
    return rows;
  }

  bool is_long() {
    return !waiting_.empty() && (waiting_.size() > 1 || waiting_[0].count > chunk_rows() || Pull());
  }

  // Returns false at the end.
  bool Next(Slice& slice) {
    if (waiting_.empty() && !Pull()) return false;
    Slice& first = waiting_.front();
    slice = {first.batch, first.begin, std::min(first.count, chunk_rows())};
    first.begin += slice.count;
    first.count -= slice.count;
    if (first.count == 0) waiting_.pop_front();
    return true;
  }

 private:
  size_t chunk_rows() const { return std::max<size_t>(16, kChunkCells / types_.size()); }

  void Check(int error) const {
    if (error == 0) return;
    const char* told = stream_->get_last_error(stream_.get());
    const std::string cause = told != nullptr ? told : std::generic_category().message(error);
    // pyarrow adds a traceback as the detail.
    throw DataError(Code::kBadFile,
                    fmt::format("cannot read {}: {}", name_,
                                Printable(cause.substr(0, cause.find(". Detail: ")))),
                    {name_});
  }

  // Adds the next batch that has rows to those that wait.
  bool Pull() {
    while (!at_end_) {
      const auto batch = std::make_shared<Owned<ArrowArray>>();
      // A stream must not be asked again after an error.
      at_end_ = true;
      Check(stream_->get_next(stream_.get(), batch.get()));
      if (batch->release == nullptr) break;
      at_end_ = false;
      if (batch->n_children != schema_.n_children) ThrowMalformedFrame();
      for (const ArrowArray* column : std::span(batch->children, types_.size())) {
        if (column->length < batch->offset + batch->length) ThrowMalformedFrame();
      }
      if (batch->length == 0) continue;
      waiting_.push_back({batch, 0, static_cast<size_t>(batch->length)});
      return true;
    }
    return false;
  }

  std::shared_ptr<Owned<ArrowArrayStream>> stream_;
  std::string name_;
  Owned<ArrowSchema> schema_;
  std::vector<ArrowType> types_;
  std::deque<Slice> waiting_;
  bool at_end_ = false;
};

class ArrowParser : public ChunkParser {
 public:
  ArrowParser(Batches& batches, const ReadPlan& plan) : batches_(batches), plan_(plan) {}

  bool Fetch() override { return batches_.Next(slice_); }

  size_t Parse(CellReader& cells) override {
    double* rows = cells.batch.cells.AddRows(slice_.count);
    for (size_t column = 0; column < plan_.uses.size(); ++column) {
      if (plan_.uses[column] != Use::kSkip) ParseColumn(column, cells, rows);
    }
    cells.last_line = slice_.count - 1;
    cells.last_row = batches_.TextOfRow(slice_, cells.last_line,
                                        std::min(plan_.uses.size(), CellReader::kLastRowCells));
    return slice_.count;
  }

 private:
  void ParseColumn(size_t column, CellReader& cells, double* rows) const {
    const ArrowType& type = batches_.types()[column];
    if (type.kind == ArrowType::Kind::kUnreadable && plan_.uses[column] != Use::kEcho) {
      throw LineError(Code::kBadCell, 0, column,
                      "the column's cells are neither numbers nor text; convert it to either");
    }
    const size_t width = plan_.slot_count;

    const auto text = [&](size_t i, std::string_view cell) {
      cells.line = i;
      cells.ReadText(column, Trim(cell), rows + i * width);
    };
    const auto number = [&](size_t i, auto stored) {
      cells.line = i;
      cells.ReadNumber(column, stored, rows + i * width);
    };
    slice_.Visit(type, column, number, text);
  }

  Batches& batches_;
  const ReadPlan& plan_;
  Slice slice_;
};

// A reader that left 1,5 as text knew nothing of decimal commas, so it took 1.050 for a fraction.
void CheckThousands(const Layout& layout, const std::string& name) {
  const auto has_comma = [&](size_t column) {
    MarkEvidence evidence;
    for (const Cells& row : layout.sample) evidence.Add(row[column]);
    return evidence.mark() == DecimalMark::kComma;
  };
  size_t text = 0;
  while (text < layout.width() &&
         (layout.decimals[text] != DecimalMark::kComma || !has_comma(text)))
    ++text;
  for (size_t j = 0; j < layout.width() && text < layout.width(); ++j) {
    if (layout.types[j] != DeclaredType::kNumber) continue;
    std::optional<double> fraction;
    const bool may_be_thousands = std::ranges::all_of(layout.sample, [&](const Cells& row) {
      const double value = ParsePlainNumber(row[j]).value_or(0);
      if (value == std::floor(value)) return std::abs(value) < 1000;
      fraction = value;
      return std::abs(value) >= 1 && std::abs(value) < 1000 &&
             row[j].size() - row[j].find('.') <= 4;
    });
    if (!may_be_thousands || !fraction) continue;
    throw DataError(
        Code::kBadCell,
        fmt::format(
            "{}: {} in {} may have been written {:.3f} and mean {:.0f}, since {} still holds "
            "decimal "
            "commas as text; read the file with its decimal and thousands marks, or pass its path",
            name, *fraction, layout.ColumnName(j), *fraction, 1000 * *fraction,
            layout.ColumnName(text)),
        {name, 0, j + 1});
  }
}

Layout LayoutOf(Batches& batches, const ArrowOptions& options, const Schema* model) {
  Layout layout = {.has_header = options.has_header,
                   .sample = batches.Sample(),
                   .lost_words = options.lost_words};
  for (const ArrowSchema* column : batches.columns()) {
    const bool is_named = options.has_header && column->name != nullptr;
    layout.types.push_back(batches.types()[layout.width()].declared());
    layout.names.push_back(is_named ? std::string(Trim(column->name))
                                    : fmt::format("x{}", layout.width() + 1));
  }
  const bool has_numbers = std::ranges::contains(layout.types, DeclaredType::kNumber);
  const auto unproved = [&](const MarkEvidence& column) {
    if (model != nullptr) return model->decimal_comma ? DecimalMark::kComma : DecimalMark::kPoint;
    // A reader that made numbers of other columns, and left 1.234 as text, took it for no number.
    return has_numbers && column.ambiguous_point && !column.words ? DecimalMark::kUnknown
                                                                  : DecimalMark::kPoint;
  };
  layout.decimals.assign(layout.width(), options.decimal);
  if (options.decimal == DecimalMark::kUnknown) FindDecimalMarks(layout, unproved);
  for (size_t j = 0; j < layout.width(); ++j) {
    if (batches.types()[j].kind == ArrowType::Kind::kNumber)
      layout.decimals[j] = DecimalMark::kPoint;
  }
  CheckThousands(layout, options.name);
  return layout;
}

class ArrowReader : public SourceReader {
 public:
  ArrowReader(std::unique_ptr<Batches> batches, const ArrowOptions& options, const Schema* model)
      : SourceReader(options.name, LayoutOf(*batches, options, model)),
        batches_(std::move(batches)) {}

  std::unique_ptr<ChunkParser> MakeParser(const ReadPlan& plan) override {
    return std::make_unique<ArrowParser>(*batches_, plan);
  }
  bool is_long() const override { return batches_->is_long(); }
  double progress() const override { return 0; }
  std::string LineName(size_t line) const override { return fmt::format("row {}", line); }

 private:
  std::unique_ptr<Batches> batches_;
};

}  // namespace

TableSource ArrowSource(ArrowArrayStream* stream, const ArrowOptions& options) {
  if (stream == nullptr || stream->release == nullptr)
    throw DataError(options.name + " has been released already");
  // Copies of the source share the one stream, which the first to be opened takes.
  const auto unread = std::make_shared<std::shared_ptr<Owned<ArrowArrayStream>>>(
      std::make_shared<Owned<ArrowArrayStream>>());
  static_cast<ArrowArrayStream&>(**unread) = *stream;
  stream->release = nullptr;
  return TableSource([=](const Schema* model, Job& /*job*/) {
    return std::make_unique<ArrowReader>(
        std::make_unique<Batches>(std::move(*unread), options.name), options, model);
  });
}

}  // namespace novikoff
