#include <cstdlib>

#include "harness.h"
#include "novikoff/error.h"
#include "novikoff/sequence.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  using novikoff::TokenKind;
  const novikoff::SequenceFile file = {novikoff::fuzz::AsFile({bytes, size})};
  const novikoff::Context context = {.threads = 1};
  for (const TokenKind kind : {TokenKind::kWords, TokenKind::kCharacters}) {
    try {
      const novikoff::Tagger tagger =
          TrainTagger(file, kind, {.epochs = 1}, &file, 0, context).tagger;
      const std::string json = TaggerToJson(tagger);
      if (TaggerToJson(std::get<novikoff::Tagger>(novikoff::ModelOrTaggerFromJson(json))) != json)
        std::abort();
      TagFile(tagger, file, [](std::string_view) {}, context);
      Explain(tagger, ReadSequences(file, tagger, false, context), 0);
    } catch (const novikoff::Error&) {
      // Refusing is a right answer.
    }
  }
  return 0;
}
