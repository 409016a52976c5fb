// Whole jobs on files of sequences.
#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "novikoff/error.h"
#include "sequence/sequence_text.h"
#include "sequence/tagger_training.h"
#include "sources/file.h"
#include "table/cells/cell_reader.h"

namespace novikoff {
namespace {

class SequenceReader {
 public:
  // Runs on any thread, and returns what is to be done alone and in the file's order.
  using Work = std::function<std::function<void()>(std::string_view text, size_t first_line)>;

  SequenceReader(const SequenceFile& file, TokenKind kind, const Tagger* tagger, bool with_tags)
      : text_(OpenText(file.path, file.encoding)),
        layout_(FindSequenceLayout(text_.name(), text_.sample(), kind, tagger, file.label,
                                   with_tags)) {}

  const SequenceLayout& layout() const { return layout_; }

  void ForEachChunk(size_t threads, Job& job, const Work& work) {
    struct Chunk {
      Buffer<char> text;
      size_t line = 0;
      std::function<void()> finish;
    };
    std::vector<Chunk> chunks(4 * threads);
    size_t line = text_.line();
    const auto whole = [&](std::string_view text) { return layout_.WholeSequences(text); };
    const auto next = [&](Buffer<char>& text) {
      try {
        return text_.Next(whole, text);
      } catch (const LineError&) {
        ThrowAtLine(Code::kOverLimit, {layout_.name, line},
                    fmt::format("the sequence is over the limit of {} MB", kMostLineBytes >> 20U));
      }
    };
    for (size_t count = chunks.size(); count == chunks.size();) {
      for (count = 0; count < chunks.size() && next(chunks[count].text); ++count) {
        const Buffer<char>& text = chunks[count].text;
        chunks[count].line = line;
        line += static_cast<size_t>(
            std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')));
      }
      job.Report(text_.progress());
      job.ForEach(count, threads, [&](size_t k, size_t) {
        chunks[k].finish = work({chunks[k].text.data(), chunks[k].text.size()}, chunks[k].line);
      });
      for (size_t k = 0; k < count; ++k) std::exchange(chunks[k].finish, {})();
    }
  }

  Sequences ReadAll(TokenKind kind, Job& job) {
    Sequences sequences(kind);
    job.Begin("Reading");
    ForEachChunk(1, job, [&](std::string_view text, size_t line) {
      ParseSequences(layout_, text, line, sequences);
      return [] {};
    });
    if (layout_.with_tags && sequences.tokens() == 0) ThrowNoTokens();
    return sequences;
  }

  [[noreturn]] void ThrowNoTokens() const {
    throw DataError(Code::kBadFile, layout_.name + " has no tokens", {layout_.name});
  }

 private:
  ChunkReader text_;
  SequenceLayout layout_;
};

// A file whose tags would teach nothing was not what the user took it for.
void RequireVariety(const Sequences& sequences, const std::string& name) {
  const std::vector<std::string>& tags = sequences.tag_names();
  RequireWordEnds(sequences, name);
  if (tags.size() > 1 || sequences.kind() == TokenKind::kCharacters) return;
  throw DataError(Code::kBadFile,
                  fmt::format("every token of {} has the tag {}", name, Quoted(tags[0])), {name});
}

}  // namespace

Sequences ReadSequences(const SequenceFile& file, TokenKind kind, const Context& context) {
  Job job(context);
  return SequenceReader(file, kind, nullptr, true).ReadAll(kind, job);
}

Sequences ReadSequences(const SequenceFile& file, const Tagger& tagger, bool with_tags,
                        const Context& context) {
  Job job(context);
  return SequenceReader(file, tagger.kind, &tagger, with_tags).ReadAll(tagger.kind, job);
}

void TagFile(const Tagger& tagger, const SequenceFile& file,
             const std::function<void(std::string_view)>& write, const Context& context) {
  Job job(context);
  job.Begin("Tagging");
  SequenceReader reader(file, tagger.kind, &tagger, false);
  reader.ForEachChunk(job.ThreadsFor(1e10), job, [&](std::string_view text, size_t line) {
    return [&, filled = FillInTags(reader.layout(), text, line, tagger, job.Nested())] {
      write(filled);
    };
  });
}

TagEvaluation Evaluate(const Tagger& tagger, const SequenceFile& file, const Context& context) {
  Job job(context);
  job.Begin("Tagging");
  SequenceReader reader(file, tagger.kind, &tagger, true);
  TagEvaluation all;
  reader.ForEachChunk(job.ThreadsFor(1e10), job, [&](std::string_view text, size_t line) {
    Sequences gold(tagger.kind);
    ParseSequences(reader.layout(), text, line, gold);
    // A list of short words may well have one to a line.
    if (gold.tokens() > 4 * gold.size()) RequireWordEnds(gold, reader.layout().name);
    return [&, own = Evaluate(tagger, gold, job.Nested())] { all.Merge(own); };
  });
  if (all.tokens == 0) reader.ThrowNoTokens();
  return all;
}

TaggerRun TrainTagger(const SequenceFile& file, TokenKind kind, const TaggerOptions& options,
                      const SequenceFile* test, uint32_t folds, const Context& context) {
  if (test != nullptr) RequireReadable(test->path);
  Job job(context);
  SequenceReader reader(file, kind, nullptr, true);
  const Sequences sequences = reader.ReadAll(kind, job);
  RequireVariety(sequences, reader.layout().name);
  TaggerRun run = {reader.layout().name,
                   {},
                   sequences.size(),
                   sequences.tokens(),
                   EpochsFor(options, sequences.tokens())};
  if (folds > 0) run.cross_validation = CrossValidate(sequences, folds, options, context);
  job.Begin("Training");
  run.tagger = TrainTagger(sequences, options, context);
  if (!file.label.empty()) run.tagger.label = Fold(file.label);
  if (test != nullptr) run.test = Evaluate(run.tagger, *test, context);
  return run;
}

}  // namespace novikoff
