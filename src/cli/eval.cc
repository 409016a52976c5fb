#include "cli/commands.h"
#include "cli/console.h"
#include "novikoff/report.h"

namespace novikoff {

void RunEval(const Arguments& arguments, const Model& model) {
  const Context context = ConsoleContext(arguments);
  const EvalResult result =
      Evaluate(model, arguments.Data(), {arguments.settings.table.label, !arguments.report.empty()},
               context);
  if (!arguments.report.empty()) SaveReport(EvalHtml(result, model, context), arguments.report);
  PrintResult(arguments.json ? EvalJson(result, model) : EvalText(result, model), arguments);
}

}  // namespace novikoff
