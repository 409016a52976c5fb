#include "novikoff/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/resources.h"
#include "matrix/checks.h"
#include "novikoff/error.h"
#include "table/table_data.h"

namespace novikoff {
namespace {

Inferred ReadRows(SourceReader& source, Inference& inference, Job& job, const BatchVisitor& keep,
                  const Replay& replay) {
  const LeftOutRows left_out = ReadChunks(source, inference.plan(), job, [&](CellReader& chunk) {
    return [&](size_t first_line) {
      inference.Add(chunk, first_line);
      if (chunk.batch.cells.rows > 0) keep(chunk.batch);
    };
  });
  if (left_out.weightless > 0 && inference.rows() == 0) ThrowNoWeight();
  Inferred inferred = inference.Settle(replay, left_out.missing_labels);
  left_out.Tell(source, job);
  return inferred;
}

void ReadIntoMemory(SourceReader& source, Inference& inference, Job& job, TableData& table) {
  Batch all;
  try {
    MemoryWatch watch;
    const auto keep = [&](const Batch& batch) {
      all.Append(batch);
      watch.Check(all.bytes());
    };
    table.inferred =
        ReadRows(source, inference, job, keep, [&](const BatchVisitor& visit) { visit(all); });
  } catch (const std::bad_alloc&) {
    all = {};
    throw DataError(Code::kOverLimit,
                    fmt::format("{} does not fit in memory, which ran out after {} rows; training "
                                "with {} keeps the rows on disk",
                                source.name(), inference.rows(), Mention(Option::kStream)),
                    {source.name()});
  }

  std::exchange(table.inferred.recode, {})(all, job);
  table.in_memory = std::make_shared<Batch>(std::move(all));
}

void ReadOntoDisk(SourceReader& source, Inference& inference, Job& job, TableData& table) {
  table.on_disk = std::make_unique<BatchCache>();
  const auto keep = [&](const Batch& batch) { table.on_disk->Append(batch); };
  table.inferred = ReadRows(source, inference, job, keep, [&](const BatchVisitor& visit) {
    table.on_disk->Replay(std::nullopt, [&](const Batch& batch) {
      job.Poll();
      visit(batch);
      return true;
    });
  });
}

}  // namespace

const std::string& Table::name() const { return data_->name; }
size_t Table::rows() const { return data_->rows; }
const Schema& Table::schema() const { return data_->inferred.schema; }

void RequireLabels(const Table& table) {
  if (table.schema().classes.empty())
    throw DataError(table.name() + " was read without its labels");
}

void TableData::ForEachBatch(std::optional<uint64_t> seed, Job& job,
                             const std::function<bool(Batch&)>& visit) const {
  if (in_memory) {
    visit(*in_memory);
    return;
  }
  on_disk->Replay(seed, [&](Batch& batch) {
    job.Poll();
    inferred.recode(batch, job);
    return visit(batch);
  });
}

Table ReadTable(const TableSource& source, const TableOptions& given, const Context& context) {
  auto table = std::make_shared<TableData>();
  const Context recording = RecordingNotes(context, table->notes);
  Job job(recording);
  job.Begin("Reading");
  const std::unique_ptr<SourceReader> reader = source.opener()(nullptr, job);
  TableOptions options = given;
  if (reader->layout().has_own_gaps && !options.missing) options.missing.emplace();
  const std::unique_ptr<Inference> inference =
      (reader->layout().is_indexed ? InferIndices : InferColumns)(*reader, options, job);
  (options.on_disk ? ReadOntoDisk : ReadIntoMemory)(*reader, *inference, job, *table);
  table->name = reader->name();
  table->rows = inference->rows();
  table->rounded = inference->rounded();
  table->inferred.schema.missing = options.missing;
  const Inferred& inferred = table->inferred;
  table->has_unused_slots = inferred.slots.size() != inference->plan().slot_count;
  table->is_plain = !inferred.has_missing_numbers && !table->has_unused_slots &&
                    std::ranges::all_of(inferred.schema.columns, [](const Column& column) {
                      return column.categories.empty();
                    });
  return Table(std::move(table));
}

}  // namespace novikoff
