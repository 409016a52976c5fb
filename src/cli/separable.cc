#include "cli/commands.h"
#include "cli/console.h"
#include "novikoff/report.h"

namespace novikoff {

void RunSeparable(const Arguments& arguments) {
  const Settings& settings = arguments.settings;
  const Context context = ConsoleContext(arguments);
  const SeparabilityRun run = CheckSeparability(
      ReadTable(arguments.Data(), settings.table, context), settings.separability(), context);

  if (!arguments.report.empty())
    SaveReport(SeparabilityHtml(run, AsFlag, context), arguments.report);
  if (!arguments.output.empty()) SaveCertificate(run.certificate, arguments.output);
  if (const std::string& path = arguments.separator_output; !path.empty()) {
    const std::optional<Model> model = SeparatorModel(run.certificate);
    model ? SaveModel(*model, path)
          : Note("there is no separator to save, so " + path + " was not written");
  }
  PrintResult(arguments.json ? SeparabilityJson(run) : SeparabilityText(run, AsFlag), arguments);
}

}  // namespace novikoff
