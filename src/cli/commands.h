// The subcommands, each in a file of its own, but that sequences.cc has all those for taggers.
#pragma once

#include "cli/arguments.h"
#include "novikoff/error.h"

namespace novikoff {

void RunTrain(const Arguments& arguments);
void TrainOnSequences(const Arguments& arguments);
void RunPredict(const Arguments& arguments, const Model& model);
void RunPredict(const Arguments& arguments, const Tagger& tagger);
void RunEval(const Arguments& arguments, const Model& model);
void RunEval(const Arguments& arguments, const Tagger& tagger);
void RunExplain(const Arguments& arguments, const Model& model);
void RunExplain(const Arguments& arguments, const Tagger& tagger);
void RunExport(const Arguments& arguments, const Model& model);
void RunExport(const Arguments& arguments, const Tagger& tagger);
void RunSeparable(const Arguments& arguments);
void RunVerify(const Arguments& arguments);

// Loads the model, and runs the subcommand for its kind, with any cut-off that the options give.
template <void (*on_model)(const Arguments&, const Model&),
          void (*on_tagger)(const Arguments&, const Tagger&)>
void RunOnStored(const Arguments& arguments) {
  if (arguments.data.empty() && arguments.row)
    throw OptionError("--row needs DATA, the file that has the row");
  ModelOrTagger stored = LoadModelOrTagger(arguments.stored);
  if (const Tagger* tagger = std::get_if<Tagger>(&stored)) return on_tagger(arguments, *tagger);
  SetCutOff(std::get<Model>(stored), arguments.settings.run.cut_off);
  on_model(arguments, std::get<Model>(stored));
}

}  // namespace novikoff
