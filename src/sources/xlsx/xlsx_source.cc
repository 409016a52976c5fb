#include "sources/xlsx/xlsx_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>

#include "base/text.h"
#include "novikoff/error.h"
#include "sources/csv/csv_layout.h"
#include "sources/xlsx/sheet_cells.h"
#include "table/cells/decimal_marks.h"

namespace novikoff {
namespace {

constexpr size_t kPieceBytes = size_t{256} << 10U;
constexpr size_t kFirstPieceBytes = size_t{1} << 20U;
// A sheet stores no empty cell, but a table does. So a small file could ask for any memory.
constexpr size_t kMostSheetCells = 100'000'000;

// Calls visit(row, its place from 0). Rows that do not state their place count from the piece's
// start. Returns how many did not.
template <class Visit>
size_t ForEachRow(const pugi::xml_document& piece, const std::string& file, const Visit& visit) {
  size_t unplaced = 0;
  size_t next = 0;
  for (const pugi::xml_node row : piece) {
    if (LocalName(row.name()) != "row") continue;
    const pugi::xml_attribute number = row.attribute("r");
    const size_t place = number ? size_t{number.as_uint()} - 1 : next;
    if (place < next || place >= kMostSheetRows) ThrowDamaged(file, "its rows are out of order");
    unplaced += static_cast<size_t>(!number);
    next = place + 1;
    if (!visit(row, place)) break;
  }
  return unplaced;
}

// A sheet, with its first rows looked at.
struct OpenSheet {
  OpenSheet(const Workbook& book, const Workbook::Sheet& sheet);

  bool HasFalseResults(size_t column) const {
    const auto found = formulas.find(column);
    return found != formulas.end() && 10 * found->second.zeros >= 9 * found->second.count;
  }
  bool HasTable(size_t columns) const {
    return std::ranges::count_if(split.rows,
                                 [&](const SampleRow& row) { return row.filled >= columns; }) >= 2;
  }

  std::string name;
  XmlList rows;
  Buffer<char> first_piece;
  Split split;
  // The same cells without the typed numbers, which say nothing of how text writes its decimals.
  std::vector<Cells> text_cells;
  std::deque<std::string> row_texts;
  // The columns to the left of the table.
  size_t margin = kMostSheetColumns;
  // Some writers store 0 for every formula, and leave the work to whoever opens the file. These are
  // counted by column, if the workbook is from such a writer.
  struct Formulas {
    size_t count = 0;
    size_t zeros = 0;
  };
  std::map<size_t, Formulas> formulas;
};

OpenSheet::OpenSheet(const Workbook& book, const Workbook::Sheet& sheet)
    : name(sheet.name), rows(book.Open(sheet), "sheetData", "row") {
  rows.Next(kFirstPieceBytes, first_piece);
  Buffer<char> copy;
  copy.append(first_piece);
  pugi::xml_document piece;
  ParseXml(copy, book.name(), piece);
  SheetCursor cursor(book);

  size_t bytes = 0;
  ForEachRow(piece, book.name(), [&](pugi::xml_node node, size_t place) {
    SampleRow row = {.line = place, .end_line = place + 1};
    Cells texts;
    cursor.Start(node);
    for (SheetCell cell; cursor.Next(cell) && bytes < kMostLineBytes;) {
      const bool is_number = cell.kind != SheetCell::Kind::kText;
      row.cells.resize(cell.column);
      row.cells.emplace_back(is_number ? NumberText(cell.number) : cell.text);
      texts.resize(cell.column);
      texts.emplace_back(cell.text);
      ++row.filled;
      margin = std::min(margin, cell.column);
      if (cell.is_formula && book.asks_to_calculate()) {
        ++formulas[cell.column].count;
        formulas[cell.column].zeros +=
            static_cast<size_t>(is_number ? cell.number == 0 : cell.text == "0");
      }
      bytes += cell.text.size();
    }
    if (row.filled == 0) return true;
    split.width = std::max(split.width, row.cells.size());
    split.rows.push_back(std::move(row));
    text_cells.push_back(std::move(texts));
    return split.rows.size() < SampleRows(split.width);
  });

  if (!split.rows.empty()) split.width -= margin;
  const auto trim = [&](Cells& cells) {
    cells.erase(cells.begin(), cells.begin() + static_cast<ptrdiff_t>(margin));
    cells.resize(split.width);
  };
  std::ranges::for_each(text_cells, trim);
  for (SampleRow& row : split.rows) {
    row.extent = row.cells.size() - margin;
    trim(row.cells);
    row.text = row_texts.emplace_back(
        fmt::format("{}", fmt::join(std::span(row.cells).first(row.extent), ",")));
  }
}

std::unique_ptr<OpenSheet> ChooseSheet(const Workbook& book, const FileOptions& options, Job& job) {
  const std::vector<Workbook::Sheet>& sheets = book.sheets();
  std::vector<std::string> names;
  names.reserve(sheets.size());
  for (const Workbook::Sheet& sheet : sheets) names.push_back(sheet.name);
  if (!options.sheet.empty()) {
    const std::optional<size_t> chosen = FindByNameOrPosition(names, options.sheet);
    if (chosen) return std::make_unique<OpenSheet>(book, sheets[*chosen]);
    throw DataError(Code::kBadFile,
                    fmt::format("{} has no sheet {}; {} takes one of {}", book.name(),
                                Quoted(options.sheet), Mention(Option::kSheet), ListOf(names, 30)),
                    {book.name()});
  }
  // A list in one column is more often a page of notes than a table.
  for (const size_t columns : {size_t{2}, size_t{1}}) {
    for (size_t k = 0; k < sheets.size(); ++k) {
      job.Poll();
      if (sheets[k].is_hidden) continue;
      auto sheet = std::make_unique<OpenSheet>(book, sheets[k]);
      if (!sheet->HasTable(columns) && (sheets.size() > 1 || sheet->split.rows.empty())) continue;
      names.erase(names.begin() + static_cast<ptrdiff_t>(k));
      if (names.empty()) return sheet;
      job.Note(Code::kLayout,
               fmt::format("read the sheet {} of {}; {} chooses another: {}", Quoted(sheet->name),
                           book.name(), Mention(Option::kSheet), ListOf(names)),
               {book.name()});
      return sheet;
    }
  }
  throw DataError(Code::kBadFile, book.name() + " has no sheet with rows of data", {book.name()});
}

class XlsxSource : public SourceReader {
 public:
  XlsxSource(std::unique_ptr<Workbook> book, std::unique_ptr<OpenSheet> sheet, Layout layout,
             size_t first_place)
      : SourceReader(book->name(), std::move(layout)),
        book_(std::move(book)),
        sheet_(std::move(sheet)),
        first_place_(first_place) {}

  std::unique_ptr<ChunkParser> MakeParser(const ReadPlan& plan) override;
  bool is_long() const override { return !sheet_->rows.at_end(); }
  double progress() const override { return sheet_->rows.progress(); }
  std::string LineName(size_t line) const override { return fmt::format("row {}", line); }
  std::string CellName(size_t line, size_t column) const override {
    const bool is_named =
        layout().has_header && column < layout().width() && !layout().names[column].empty();
    return fmt::format("{}!{}{}{}", Printable(sheet_->name), ColumnLetters(sheet_->margin + column),
                       line, is_named ? " (" + Quoted(layout().names[column]) + ")" : "");
  }

 private:
  friend class SheetParser;

  std::unique_ptr<Workbook> book_;
  std::unique_ptr<OpenSheet> sheet_;
  size_t first_place_;
  bool has_begun_ = false;
  // Where the next piece would start if no row were left out before it.
  size_t next_place_ = 0;
  std::atomic<size_t> cell_count_ = 0;
};

class SheetParser : public ChunkParser {
 public:
  SheetParser(XlsxSource& source, const ReadPlan& plan)
      : source_(source), sheet_(*source.sheet_), plan_(plan), cursor_(*source.book_) {}

  bool Fetch() override {
    const bool is_first = !std::exchange(source_.has_begun_, true);
    if (is_first) {
      text_ = std::move(sheet_.first_piece);
    } else if (!sheet_.rows.Next(kPieceBytes, text_)) {
      return false;
    }
    first_place_ = is_first ? source_.first_place_ : source_.next_place_;
    const std::string_view tag = sheet_.rows.LastTag(text_);
    if (const size_t number = tag.find(" r=");
        number != std::string_view::npos && number + 4 < tag.size())
      std::from_chars(tag.data() + number + 4, tag.data() + tag.size(), source_.next_place_);
    skips_start_ = is_first;
    if (sheet_.rows.at_end()) CheckMergedCells();
    return true;
  }

  size_t Parse(CellReader& cells) override {
    ParseXml(text_, source_.name(), piece_);
    // All of the piece counts before any of it takes memory.
    const auto count = static_cast<size_t>(std::distance(piece_.begin(), piece_.end()));
    const size_t read = source_.cell_count_ += count * plan_.uses.size();
    if (read > kMostSheetCells) {
      throw DataError(
          Code::kOverLimit,
          fmt::format("{} has more cells than the limit of {}; give the table as a CSV file",
                      source_.name(), kMostSheetCells),
          {source_.name()});
    }
    size_t expected = first_place_;
    pugi::xml_node last_row;
    const size_t unplaced =
        ForEachRow(piece_, source_.name(), [&](pugi::xml_node row, size_t place) {
          if (skips_start_ && place < first_place_) return true;
          cells.line = place;
          const size_t before = cells.batch.cells.rows;
          const bool is_filled = ParseRow(row, cells);
          const size_t empty = place - std::min(place, expected) + static_cast<size_t>(!is_filled);
          cells.empty_rows.insert(cells.empty_rows.end(), empty, before);
          expected = place + 1;
          if (is_filled) {
            last_row = row;
            cells.last_line = place;
          }
          return true;
        });
    if (last_row) KeepLastRow(last_row, cells);
    // Rows that state their place count from the sheet's top, whichever piece they are in.
    return unplaced;
  }

 private:
  // Only the first of some merged cells has the value, and the sheet lists them after its rows.
  void CheckMergedCells() const {
    const std::string_view tail = sheet_.rows.tail();
    for (size_t at = tail.find("mergeCell "); at != std::string_view::npos;
         at = tail.find("mergeCell ", at + 1)) {
      const std::string_view tag = tail.substr(at, 60);
      const size_t colon = tag.find(':');
      if (colon == std::string_view::npos) continue;
      const std::string first(tag.substr(tag.find_first_of("\"'") + 1));
      const std::string last(tag.substr(colon + 1));
      const size_t column = ColumnOf(first.c_str());
      size_t last_row = 0;
      std::from_chars(last.data() + std::min(last.find_first_of("0123456789"), last.size()),
                      last.data() + last.size(), last_row);
      if (column != ColumnOf(last.c_str()) || column - sheet_.margin >= plan_.uses.size() ||
          plan_.uses[column - sheet_.margin] == Use::kSkip || last_row <= source_.first_place_ + 1)
        continue;
      source_.Fail({Code::kBadCell, last_row, column - sheet_.margin,
                    "the cell is merged with those above it; unmerge the column, and fill in each "
                    "row's value"});
    }
  }

  // Returns false if the row is empty.
  bool ParseRow(pugi::xml_node node, CellReader& cells) {
    const size_t width = plan_.uses.size();

    size_t column = 0;
    cursor_.Start(node);
    SheetCell cell;
    if (!cursor_.Next(cell)) return false;
    double* row = cells.batch.cells.AddRows(1);
    do {
      if (cell.column - sheet_.margin >= width) {
        throw LineError(
            Code::kBadRow, cells.line, std::nullopt,
            fmt::format(
                "column {} has a cell outside the table; remove it, or give the column a name",
                ColumnLetters(cell.column)));
      }
      for (; column < cell.column - sheet_.margin; ++column) cells.ReadText(column, "", row);
      ParseCell(cell, column++, cells, row);
    } while (cursor_.Next(cell));
    for (; column < width; ++column) cells.ReadText(column, "", row);
    return true;
  }

  void ParseCell(const SheetCell& cell, size_t column, CellReader& cells, double* row) const {
    if (plan_.uses[column] == Use::kSkip) return;
    if (cell.kind == SheetCell::Kind::kUncalculated ||
        (cell.is_formula && sheet_.HasFalseResults(cell.column))) {
      throw LineError(Code::kBadCell, cells.line, column,
                      "the formula has not been worked out; open the workbook in a spreadsheet "
                      "program, recalculate it and save it");
    }
    if (cell.kind == SheetCell::Kind::kNumber) {
      cells.ReadNumber(column, cell.number, row);
    } else {
      cells.ReadText(column, cell.text, row);
    }
  }

  void KeepLastRow(pugi::xml_node node, CellReader& cells) {
    cells.last_row.resize(std::min(plan_.uses.size(), CellReader::kLastRowCells));
    cursor_.Start(node);
    for (SheetCell cell; cursor_.Next(cell) && cell.column - sheet_.margin < cells.last_row.size();)
      cells.last_row[cell.column - sheet_.margin] = cell.text;
  }

  XlsxSource& source_;
  OpenSheet& sheet_;
  const ReadPlan& plan_;
  SheetCursor cursor_;
  Buffer<char> text_;
  pugi::xml_document piece_;
  size_t first_place_ = 0;
  bool skips_start_ = false;
};

std::unique_ptr<ChunkParser> XlsxSource::MakeParser(const ReadPlan& plan) {
  return std::make_unique<SheetParser>(*this, plan);
}

}  // namespace

std::unique_ptr<SourceReader> OpenXlsx(ZipArchive archive, const FileOptions& options,
                                       const Schema* model, Job& job) {
  auto book = std::make_unique<Workbook>(std::move(archive), job);
  std::unique_ptr<OpenSheet> sheet = ChooseSheet(*book, options, job);
  FoundTable table = FindTable(sheet->split, {book->name(), 1}, options, model, job);
  Layout& layout = table.layout;
  if (options.decimal == DecimalMark::kUnknown) {
    std::swap(layout.sample, sheet->text_cells);
    FindDecimalMarks(layout, [](const MarkEvidence&) { return DecimalMark::kUnknown; });
    std::swap(layout.sample, sheet->text_cells);
  }
  const size_t first_place = layout.has_header ? table.top.end_line : table.top.line;
  return std::make_unique<XlsxSource>(std::move(book), std::move(sheet), std::move(layout),
                                      first_place);
}

}  // namespace novikoff
