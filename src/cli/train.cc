#include "cli/commands.h"
#include "cli/console.h"
#include "novikoff/report.h"

namespace novikoff {

void RunTrain(const Arguments& arguments) {
  const Settings& settings = arguments.settings;
  if (settings.tokens) return TrainOnSequences(arguments);
  RunOptions options = settings.run;
  if (!arguments.report.empty()) options.keep = Keep::kUpdates;
  options.train.keep_proof = !arguments.certificate.empty();
  Validate(options, settings.table.on_disk);
  if (!arguments.test.empty()) options.test = arguments.Open(arguments.test);

  const Context context = ConsoleContext(arguments);
  const TrainingRun run =
      Train(ReadTable(arguments.Data(), settings.table, context), options, context);
  if (!arguments.report.empty()) SaveReport(TrainingHtml(run, AsFlag, context), arguments.report);
  if (!arguments.output.empty()) SaveModel(run.result.model, arguments.output);
  if (run.certificate) SaveCertificate(*run.certificate, arguments.certificate);
  if (!arguments.json) return PrintResult(TrainingText(run, AsFlag), arguments);
  if (const std::string next = NextStep(run, AsFlag); !next.empty()) Note(next);
  PrintResult(TrainingJson(run), arguments);
}

}  // namespace novikoff
