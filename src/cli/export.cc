#include "novikoff/export.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace novikoff {

void RunExport(const Arguments& arguments, const Model& model) {
  const bool is_sql = arguments.language == "sql";
  if (is_sql ? !arguments.prefix.empty() : !arguments.table.empty() || !arguments.keep.empty())
    throw OptionError("--table and --keep are for --to sql, and --prefix is for --to c");
  SqlOptions options;
  if (!arguments.table.empty()) options.table = arguments.table;
  for (const std::string& item : arguments.keep) {
    for (const std::string_view name : SplitAtCommas(item)) options.keep.emplace_back(name);
  }
  const std::string code = is_sql                     ? ExportSql(model, options)
                           : arguments.prefix.empty() ? ExportC(model)
                                                      : ExportC(model, arguments.prefix);
  arguments.output.empty() ? PrintLines(code) : WriteFileAtomically(arguments.output, code);
}

void RunExport(const Arguments& /*arguments*/, const Tagger& /*tagger*/) {
  throw DataError("a tagger cannot be exported; only a linear model or a scorecard can");
}

}  // namespace novikoff
