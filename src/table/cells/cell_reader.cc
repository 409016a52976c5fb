#include "table/cells/cell_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/cells/numbers.h"
#include "table/cells/quick_number.h"

namespace novikoff {

void ReadPlan::AssignSlots() {
  slots.clear();
  slot_count = 0;
  for (size_t column = 0; column < uses.size(); ++column) {
    slots.push_back(slot_count);
    slot_count += static_cast<size_t>(HasSlot(column));
  }
  deferred = std::vector<std::atomic<bool>>(slot_count);
}

std::string MixedUnits(std::string_view example) {
  return fmt::format(
      "{} has a unit that other numbers in the column lack; write them all in the same unit",
      Quoted(example));
}

std::string NotUtf8(std::string_view bytes) {
  return fmt::format("{} is not UTF-8 text; name the file's encoding, as in {} or {}",
                     Quoted(bytes), Mention(Option::kEncoding, "cp1252"),
                     Mention(Option::kEncoding, "gbk"));
}

CellReader::CellReader(const ReadPlan& plan)
    : words(plan.slot_count), units(plan.slot_count), marks(plan.layout), plan_(plan) {
  batch.cells = MatrixBuffer(plan.slot_count, plan.layout.is_indexed);
}

void CellReader::Clear() {
  batch.Clear();
  labels.Clear();
  for (std::vector<std::string>& texts : echoes) texts.clear();
  last_row.clear();
  missing_labels.Clear();
  marks.Clear();
  empty_rows.clear();
  comments = 0;
  rounded.clear();
  unit_cells_.clear();
  deferred_text_.clear();
  deferred_ends_.assign(1, 0);
  for (WordList& list : words) list.Clear();
  for (UnitTally& tally : units) tally.count = 0;
}

void CellReader::ReadText(size_t column, std::string_view text, double* row) {
  const size_t slot = plan_.slots[column];
  switch (plan_.uses[column]) {
    case Use::kSkip:
      break;
    case Use::kEchoedNumbers:
      Echo(text, column);
      [[fallthrough]];
    case Use::kMixed:
    case Use::kNumbers:
      row[slot] = ReadMixed(text, column, row);
      break;
    case Use::kEchoedWords:
      Echo(text, column);
      [[fallthrough]];
    case Use::kWords:
      row[slot] = ReadWord(text, column);
      break;
    case Use::kLabel:
      ReadLabel(text, column);
      break;
    case Use::kWeight: {
      const double weight = ReadingsOf(text).Under(plan_.layout.decimals[column]).value_or(-1);
      if (weight < 0) {
        Fail(Code::kBadCell, column,
             fmt::format("the weight {} is not a plain number of 0 or more", Quoted(text)));
      }
      batch.weights.push_back(weight);
      break;
    }
    case Use::kEcho:
      Echo(text, column);
      break;
  }
}

void CellReader::Echo(std::string_view text, size_t column) {
  if (!IsText(text)) Fail(Code::kBadCell, column, NotUtf8(text));
  if (echoes.size() <= column) echoes.resize(column + 1);
  echoes[column].emplace_back(text);
}

double CellReader::ReadWord(std::string_view text, size_t column) {
  const size_t slot = plan_.slots[column];
  if (!plan_.deferred[slot].load(std::memory_order_relaxed)) {
    const int32_t known = words[slot].Recount(text);
    return WordCell(known >= 0 ? known : AddWord(words[slot], text, column));
  }
  deferred_ends_.push_back(deferred_text_.append(text).size());
  return WordCell((deferred_ends_.size() - 2) | kDeferredWord);
}

std::string_view CellReader::DeferredWord(double cell) const {
  const size_t* ends = &deferred_ends_[WordOf(cell) - kDeferredWord];
  return {deferred_text_.data() + ends[0], ends[1] - ends[0]};
}

double CellReader::ReadMixed(std::string_view text, size_t column, const double* row) {
  const size_t slot = plan_.slots[column];
  const DecimalMark mark = plan_.layout.decimals[column];
  const char* end = text.data() + text.size();
  double value = 0;
  // No number starts with a letter.
  const bool may_be_number = !text.empty() && (text[0] < 'A' || text[0] > 'z');
  const bool is_plain =
      may_be_number && ParseQuickly(text.data(), end, QuickMark(mark), value) == end;
  if (is_plain && (plan_.uses[column] == Use::kNumbers || !StartsPadded(text.data(), end))) {
    if (plan_.layout.mark_basis == Layout::MarkBasis::kNone && text.size() > 4 &&
        end[-4] == QuickMark(mark) && std::abs(value) >= 1 && std::abs(value) < 1000)
      marks.NoteAmbiguous(column, line, text);
    return value;
  }
  if (!may_be_number) return ReadWord(text, column);
  const bool is_deferred = plan_.deferred[slot].load(std::memory_order_relaxed);
  if (const int32_t known = is_deferred ? -1 : words[slot].Recount(text); known >= 0)
    return WordCell(known);
  if (IsCodeNumber(text)) return ReadWord(text, column);
  const NumberReadings readings = ReadingsOf(text);
  if (!readings.is_number() || plan_.missing.Has(text)) return ReadWord(text, column);
  const std::optional<double> number = readings.Under(mark);
  if (!number) {
    Fail(Code::kBadCell, column,
         fmt::format("{} could be {} or {}; name the decimal mark with {} or {}", Quoted(text),
                     NumberText(readings.with_point.value_or(0)),
                     NumberText(readings.with_comma.value_or(0)),
                     Mention(Option::kDecimal, "point"), Mention(Option::kDecimal, "comma")));
  }
  if (readings.is_ambiguous()) marks.NoteAmbiguous(column, line, text);
  if (mark != DecimalMark::kUnknown &&
      !(mark == DecimalMark::kPoint ? readings.with_point : readings.with_comma))
    marks.NoteContrary(column, line, text);
  if (readings.unit != 0) NoteUnit(readings.unit, text, column, row);
  return *number;
}

void CellReader::NoteUnit(int32_t unit, std::string_view text, size_t column, const double* row) {
  const size_t slot = plan_.slots[column];
  UnitTally& tally = units[slot];
  if (tally.count == 0) tally = {unit, 0, std::string(text), line};
  if (tally.unit != unit) Fail(Code::kBadCell, column, MixedUnits(text));
  ++tally.count;
  unit_cells_.push_back(static_cast<size_t>(row - batch.cells.values.data()) + slot);
}

int32_t CellReader::AddWord(WordList& list, std::string_view text, size_t column) {
  if (!IsText(text)) Fail(Code::kBadCell, column, NotUtf8(text));
  return list.Add(text, line);
}

void CellReader::ReadLabel(std::string_view text, size_t column) {
  int32_t label = labels.Recount(text);
  if (label < 0 && missing_labels.Recount(text) < 0) {
    if (plan_.missing.Has(text)) {
      missing_labels.Add(text, line);
    } else {
      label = AddWord(labels, text, column);
    }
  }
  batch.labels.push_back(label);
}

void CellReader::FindMissingNumbers() {
  const std::vector<double>& numbers = plan_.missing.numbers();
  if (numbers.empty() || plan_.layout.is_indexed) return;
  Buffer<double>& cells = batch.cells.values;
  for (size_t at = 0; at < cells.size(); ++at) {
    if (std::ranges::contains(numbers, cells[at]))
      cells[at] = WordCell(words[at % plan_.slot_count].Add("", last_line));
  }
}

void CellReader::Finish() {
  FindMissingNumbers();
  const bool has_weights = !batch.weights.empty();
  weightless_rows = static_cast<uint64_t>(std::ranges::count(batch.weights, 0.0));
  if (weightless_rows + missing_labels.size() == 0) return;
  const auto leaves = [&](size_t row) {
    return (has_weights && batch.weights[row] == 0) || (plan_.has_labels && batch.labels[row] < 0);
  };
  if (leaves(batch.cells.rows - 1)) last_row.clear();
  const size_t width = plan_.slot_count;
  for (const size_t at : unit_cells_)
    units[at % width].count -= static_cast<uint64_t>(leaves(at / width));
  size_t kept = 0;
  for (size_t row = 0; row < batch.cells.rows; ++row) {
    const double* cells = batch.cells.values.data() + row * width;
    if (leaves(row)) {
      if (plan_.has_labels && batch.labels[row] >= 0)
        labels.Uncount(static_cast<size_t>(batch.labels[row]));
      for (size_t slot = 0; slot < width; ++slot) {
        if (std::isnan(cells[slot]) && WordOf(cells[slot]) < kDeferredWord)
          words[slot].Uncount(WordOf(cells[slot]));
      }
      continue;
    }
    if (kept < row) std::copy_n(cells, width, batch.cells.values.data() + kept * width);
    if (plan_.has_labels) batch.labels[kept] = batch.labels[row];
    if (has_weights) batch.weights[kept] = batch.weights[row];
    ++kept;
  }
  batch.cells.rows = kept;
  batch.cells.values.resize(kept * width);
  batch.labels.resize(plan_.has_labels ? kept : 0);
  batch.weights.resize(has_weights ? kept : 0);
}

void CellReader::Fail(Code code, size_t column, const std::string& cause) const {
  throw LineError(code, line, column, cause);
}

}  // namespace novikoff
