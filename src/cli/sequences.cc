// The subcommands for taggers and segmenters.
#include "cli/commands.h"
#include "cli/console.h"
#include "novikoff/error.h"
#include "novikoff/report.h"

namespace novikoff {
namespace {

SequenceFile FileOf(const std::string& path, const Arguments& arguments) {
  return {path, arguments.settings.file.encoding, arguments.settings.table.label};
}

void RefuseTableOptions(const Arguments& arguments) {
  CheckFitsTagger(arguments.settings);
  for (const auto& [is_given, flag] : {std::pair(!arguments.report.empty(), "--report"),
                                       std::pair(!arguments.certificate.empty(), "--certificate"),
                                       std::pair(arguments.reasons > 0, "--reasons"),
                                       std::pair(!arguments.keep.empty(), "--keep")}) {
    if (is_given) throw OptionError(std::string(flag) + " is for tables, not for sequences");
  }
}

}  // namespace

void TrainOnSequences(const Arguments& arguments) {
  RefuseTableOptions(arguments);
  const Settings& settings = arguments.settings;
  const SequenceFile test = FileOf(arguments.test, arguments);
  const TaggerRun run =
      TrainTagger(FileOf(arguments.data, arguments), settings.tokens.value_or(TokenKind::kWords),
                  settings.tagger(), arguments.test.empty() ? nullptr : &test, settings.run.folds,
                  ConsoleContext(arguments));
  if (!arguments.output.empty()) SaveTagger(run.tagger, arguments.output);
  PrintResult(arguments.json ? TrainingJson(run) : TrainingText(run), arguments);
}

void RunPredict(const Arguments& arguments, const Tagger& tagger) {
  RefuseTableOptions(arguments);
  const SequenceFile file = FileOf(arguments.data, arguments);
  const Context context = ConsoleContext(arguments);
  if (!arguments.json) return TagFile(tagger, file, PrintLines, context);
  const Sequences sequences = ReadSequences(file, tagger, false, context);
  Print(PredictionsJson(tagger, sequences, Tag(tagger, sequences, context)));
}

void RunEval(const Arguments& arguments, const Tagger& tagger) {
  RefuseTableOptions(arguments);
  const TagEvaluation evaluation =
      Evaluate(tagger, FileOf(arguments.data, arguments), ConsoleContext(arguments));
  Print(arguments.json ? EvalJson(evaluation) : EvalText(evaluation, tagger));
}

void RunExplain(const Arguments& arguments, const Tagger& tagger) {
  RefuseTableOptions(arguments);
  if (arguments.data.empty())
    return Print(arguments.json ? TaggerJson(tagger) : TaggerText(tagger));
  const Sequences sequences =
      ReadSequences(FileOf(arguments.data, arguments), tagger, false, ConsoleContext(arguments));
  const std::vector<TokenExplanation> tokens =
      Explain(tagger, sequences, arguments.row.value_or(1) - 1);
  if (!arguments.row && sequences.size() > 1)
    Note("this explains sequence 1; choose another with --row");
  Print(arguments.json ? ExplanationJson(tokens, tagger) : ExplanationText(tokens, tagger));
}

}  // namespace novikoff
