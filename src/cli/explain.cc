#include "cli/commands.h"
#include "cli/console.h"
#include "novikoff/error.h"
#include "novikoff/report.h"

namespace novikoff {

void RunExplain(const Arguments& arguments, const Model& model) {
  if (arguments.data.empty())
    return Print(arguments.json ? ScorecardJson(model) : ScorecardText(model, AsFlag));

  const size_t row = arguments.row.value_or(1) - 1;
  const Explanation explanation =
      Explain(model, arguments.Data(), arguments.row ? std::optional(row) : std::nullopt,
              ConsoleContext(arguments));
  Print(arguments.json ? ExplanationJson(explanation, model, row)
                       : ExplanationText(explanation, model, row));
}

}  // namespace novikoff
