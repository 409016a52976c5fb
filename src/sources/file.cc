// Tells a file's kind by its content, and opens the source of that kind.
#include "sources/file.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "novikoff/error.h"
#include "novikoff/table.h"
#include "sources/arff/arff_source.h"
#include "sources/bytes/zip_archive.h"
#include "sources/csv/csv_parser.h"
#include "sources/libsvm/libsvm_parser.h"
#include "sources/xlsx/workbook.h"
#include "sources/xlsx/xlsx_source.h"

namespace novikoff {
namespace {

using namespace std::string_view_literals;

// As in a zip archive that holds a compressed file.
constexpr int kMostWrappings = 3;

struct OtherFormat {
  size_t offset;
  std::string_view signature;
  std::string_view message;
};

constexpr OtherFormat kOtherFormats[] = {
    {0, "PAR1\x15",
     "a Parquet file, which is read only from its own path, by the command or the package that pip "
     "installs as novikoff[parquet]; use that, or save the table as CSV"},
    {0, "\xD0\xCF\x11\xE0",
     "an old .xls workbook, or one with a password; save it as a plain .xlsx "
     "workbook or as CSV"},
    {0, "ARROW1\0"sv,
     "a Feather file; pass it to the Python package as a frame, or save it as CSV"},
    {0, "SQLite format 3\0"sv, "an SQLite database; export the table as CSV"},
    {0, "\x93NUMPY", "a NumPy array; pass it to the Python package, or save it as CSV"},
    {0, "$FL2@", "an SPSS file; save it as CSV"},
    {0, "<stata_dta>", "a Stata file; save it as CSV"},
    {0, "%PDF-", "a PDF document, not a table"},
    {0, "7z\xBC\xAF", "a 7-Zip archive; unpack it"},
    {0, "Rar!\x1A", "a RAR archive; unpack it"},
    {257, "ustar\0"sv, "a tar archive; unpack it"},
    {257, "ustar  \0"sv, "a tar archive; unpack it"},
    {30, "mimetypeapplication/vnd.oasis", "an OpenDocument file; save it as .xlsx or as CSV"},
};

[[noreturn]] void Refuse(const std::string& name, std::string_view what) {
  throw DataError(Code::kBadFile, fmt::format("{} is {}", name, what), {name});
}

void RefuseOtherFormats(ByteStream& bytes) {
  const std::string_view start = bytes.Start();
  if (start.empty()) Refuse(bytes.name(), "empty: it has no rows");
  for (const OtherFormat& format : kOtherFormats) {
    if (start.substr(std::min(start.size(), format.offset)).starts_with(format.signature))
      Refuse(bytes.name(), format.message);
  }
}

void RefuseOtherText(const ChunkReader& text) {
  const std::string_view start = text.sample();
  if (start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[\n") ||
      start.starts_with("{\n"))
    Refuse(text.name(), "JSON, not a table or a LIBSVM file; save its rows as CSV");
  const std::string opening = Fold(start.substr(0, 20));
  if (opening.starts_with("<!doctype") || opening.starts_with("<html") ||
      opening.starts_with("<?xml"))
    Refuse(text.name(), "a web page or XML, not a table; download or save the rows as CSV");
}

bool IsLibsvm(std::string_view sample, const FileOptions& options, const Schema* model) {
  if (model == nullptr || model->source != Source::kLibsvm)
    return !options.separator && LooksLikeLibsvm(sample);
  // Rows that have only a label show nothing of their kind.
  const std::string_view first_line = Trim(sample.substr(0, sample.find_first_of("#\r\n")));
  return LooksLikeLibsvm(sample) || first_line.find_first_of(",;\t ") == std::string_view::npos;
}

// Takes off any compression and zip archives, and decodes the text. At a workbook it stops, calls
// `take_workbook` and returns null.
std::unique_ptr<ByteStream> Unwrapped(const std::string& path, const std::string& encoding,
                                      const std::function<void(const ZipArchive&)>& take_workbook) {
  std::unique_ptr<ByteStream> bytes = OpenBytes(path);
  for (int wrappings = 0;; ++wrappings) {
    RefuseOtherFormats(*bytes);
    const bool is_zip = ZipArchive::IsOne(bytes->Start());
    if (!is_zip && !IsCompressed(bytes->Start())) break;
    if (wrappings == kMostWrappings) Refuse(bytes->name(), "packed too many times over; unpack it");
    if (!is_zip) {
      bytes = Decompressed(std::move(bytes));
      continue;
    }
    const ZipArchive archive(*bytes);
    if (Workbook::IsOne(archive)) {
      take_workbook(archive);
      return nullptr;
    }
    bytes = archive.OpenOnlyTable();
  }
  return encoding.empty() ? std::move(bytes) : Decoded(std::move(bytes), encoding);
}

std::unique_ptr<SourceReader> OpenFile(const std::string& path, const FileOptions& options,
                                       const Schema* model, Job& job) {
  std::unique_ptr<SourceReader> workbook;
  std::unique_ptr<ByteStream> bytes = Unwrapped(
      path, options.encoding,
      [&](const ZipArchive& archive) { workbook = OpenXlsx(archive, options, model, job); });
  if (workbook) return workbook;
  auto text = std::make_unique<ChunkReader>(std::move(bytes));
  RefuseOtherText(*text);
  if (LooksLikeArff(text->sample())) return OpenArff(std::move(text));
  if (IsLibsvm(text->sample(), options, model)) return OpenLibsvm(std::move(text));
  return OpenCsv(std::move(text), options, model, job);
}

}  // namespace

void RequireReadable(const std::filesystem::path& path) {
  if (path != "-" && access(path.c_str(), R_OK) != 0) ThrowFileError("read", path);
}

ChunkReader OpenText(const std::string& path, const std::string& encoding) {
  return ChunkReader(
      Unwrapped(path, encoding, [&](const ZipArchive&) { Refuse(path, "a workbook, not text"); }));
}

TableSource FileSource(const std::filesystem::path& path, const FileOptions& options) {
  RequireReadable(path);
  return TableSource(
      [=](const Schema* model, Job& job) { return OpenFile(path, options, model, job); });
}

}  // namespace novikoff
