// Results as text for a terminal, as JSON (docs/command-line.md) and as a page (docs/report.md).
#pragma once

#include <string>

#include "novikoff/message.h"
#include "novikoff/pipeline.h"
#include "novikoff/sequence.h"

namespace novikoff {

// `spell` gives the options that a report advises.
std::string TrainingText(const TrainingRun& run, const Spelling& spell = PlainSpelling);
std::string EvalText(const EvalResult& result, const Model& model);
std::string ScorecardText(const Model& model, const Spelling& spell = PlainSpelling);
std::string ExplanationText(const Explanation& explanation, const Model& model, size_t row);
std::string SeparabilityText(const SeparabilityRun& run, const Spelling& spell = PlainSpelling);
std::string VerificationText(const Verification& verification, const Certificate& certificate,
                             const std::string& certificate_name,
                             const Spelling& spell = PlainSpelling);

// What to try when a textbook run has not converged, or the default has learned nothing. Empty
// otherwise. The text and the page say it too.
std::string NextStep(const TrainingRun& run, const Spelling& spell = PlainSpelling);

std::string TrainingJson(const TrainingRun& run);
std::string EvalJson(const EvalResult& result, const Model& model);
std::string ScorecardJson(const Model& model);
std::string ExplanationJson(const Explanation& explanation, const Model& model, size_t row);
std::string SeparabilityJson(const SeparabilityRun& run);
std::string VerificationJson(const Verification& verification, const Certificate& certificate);

// The same for taggers and segmenters.
std::string TrainingText(const TaggerRun& run);
std::string TaggerText(const Tagger& tagger);
std::string EvalText(const TagEvaluation& evaluation, const Tagger& tagger);
std::string ExplanationText(const std::vector<TokenExplanation>& tokens, const Tagger& tagger);
std::string TrainingJson(const TaggerRun& run);
std::string TaggerJson(const Tagger& tagger);
std::string EvalJson(const TagEvaluation& evaluation);
std::string PredictionsJson(const Tagger& tagger, const Sequences& sequences,
                            std::span<const int32_t> tags);
std::string ExplanationJson(const std::vector<TokenExplanation>& tokens, const Tagger& tagger);

// A page draws what its result has kept of the rows and of the updates. A model alone has none.
std::string TrainingHtml(const TrainingRun& run, const Spelling& spell = PlainSpelling,
                         const Context& context = {});
std::string EvalHtml(const EvalResult& result, const Model& model, const Context& context = {});
std::string ModelHtml(const Model& model);
std::string SeparabilityHtml(const SeparabilityRun& run, const Spelling& spell = PlainSpelling,
                             const Context& context = {});

// Either replaces `path` with the whole report or leaves it as it was.
void SaveReport(std::string_view report, const std::filesystem::path& path);

}  // namespace novikoff
