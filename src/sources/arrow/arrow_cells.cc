#include "sources/arrow/arrow_cells.h"

#include <fmt/format.h>

#include "base/text.h"
#include "novikoff/error.h"
#include "table/cells/dates.h"

namespace novikoff {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;

// "d:precision,scale", and perhaps ",bits".
void ReadDecimalFormat(std::string_view format, ArrowType& type) {
  const std::vector<std::string_view> parts = SplitAtCommas(format.substr(2));
  const double bits = parts.size() > 2 ? ParsePlainNumber(parts[2]).value_or(0) : 128;
  if (parts.size() < 2 || (bits != 32 && bits != 64 && bits != 128)) return;
  type.kind = ArrowType::Kind::kDecimal;
  type.bytes = static_cast<size_t>(bits) / 8;
  type.scale = static_cast<int>(ParsePlainNumber(parts[1]).value_or(0));
}

// 't', then 'd' for a date, 't' for a time of day, 's' for both or 'D' for a duration, then the
// unit.
void ReadTimeFormat(std::string_view format, ArrowType& type) {
  const size_t unit = std::string_view("Dsmun").find(format[2]);
  if (unit == std::string_view::npos || format[1] == 'i') return;
  type.kind = ArrowType::Kind::kTime;
  type.stored = unit == 0 || (format[1] == 't' && unit <= 2) ? 'i' : 'l';
  for (size_t k = 1; k <= unit; ++k) type.ticks_per_day *= k == 1 ? kSecondsPerDay : 1000;
}

}  // namespace

ArrowType::ArrowType(const ArrowSchema& schema) {
  if (schema.dictionary != nullptr) index = schema.format[0];
  const std::string_view format = (index != 0 ? *schema.dictionary : schema).format;
  if (format == "n") {
    kind = Kind::kNull;
  } else if (format == "b") {
    kind = Kind::kFlag;
  } else if (format.size() == 1 && std::string_view("cCsSiIlLfg").contains(format)) {
    kind = Kind::kNumber;
    stored = format[0];
  } else if (format == "u" || format == "U") {
    kind = Kind::kText;
    stored = format == "u" ? 'i' : 'l';
  } else if (format == "vu") {
    kind = Kind::kTextView;
  } else if (format.starts_with("d:")) {
    ReadDecimalFormat(format, *this);
  } else if (format.starts_with('t') && format.size() >= 3) {
    ReadTimeFormat(format, *this);
  }
}

DeclaredType ArrowType::declared() const {
  if (kind == Kind::kUnreadable) return DeclaredType::kUnreadable;
  if (index != 0) return DeclaredType::kCategory;
  if (kind == Kind::kTime) return DeclaredType::kDate;
  if (kind == Kind::kFlag) return DeclaredType::kFlag;
  return kind == Kind::kNumber || kind == Kind::kDecimal ? DeclaredType::kNumber
                                                         : DeclaredType::kNone;
}

std::string DecimalText(const ArrowType& type, const ArrowArray& array, size_t at) {
  const void* values = array.buffers[1];
  const __int128_t digits = type.bytes == 4   ? ValueAt<int32_t>(values, at)
                            : type.bytes == 8 ? ValueAt<int64_t>(values, at)
                                              : ValueAt<__int128_t>(values, at);
  return type.scale == 0 ? fmt::format("{}", digits) : fmt::format("{}e{}", digits, -type.scale);
}

std::string TimeText(const ArrowType& type, int64_t ticks) {
  const int64_t rest = (ticks % type.ticks_per_day + type.ticks_per_day) % type.ticks_per_day;
  const int64_t days =
      ticks / type.ticks_per_day - static_cast<int64_t>(ticks % type.ticks_per_day < 0);
  return DateText(days, rest == 0 ? 0 : rest / (type.ticks_per_day / kSecondsPerDay));
}

void ThrowMalformedFrame() {
  throw DataError(Code::kBadFile, "the frame's Arrow arrays do not fit its schema");
}

}  // namespace novikoff
