#include "report/json/json_report.h"

#include <algorithm>
#include <cmath>

#include "novikoff/report.h"
#include "report/descendant_phrases.h"
#include "report/linear_points.h"
#include "report/phrases.h"
#include "separability/certificate_file.h"
#include "train/plan/presets.h"

namespace novikoff {
namespace {

void WriteClasses(JsonWriter& json, const Schema& schema, size_t count) {
  const std::vector<std::string> classes = ClassNames(schema, count);
  json.Field("classes", classes);
  json.Field("positive", count == 2 ? std::optional(classes[1]) : std::nullopt);
}

void WriteWhatWasRead(JsonWriter& json, uint64_t rows, const Schema& schema,
                      const std::vector<std::string>& features) {
  json.Field("rows", rows);
  for (const Column& column : schema.columns) {
    if (column.role == Role::kLabel) json.Field("label", column.name);
  }
  json.Field("left_out", ColumnsLeftOut(schema));
  WriteClasses(json, schema, schema.classes.size());
  json.Field("feature_names", features);
}

void WriteAlpha(JsonWriter& json, const std::vector<double>& alpha, const Model& model) {
  if (alpha.empty()) return;
  if (model.class_count == 2) return json.Field("alpha", alpha);
  json.Rows("alpha", alpha, model.class_count);
}

void WriteSpread(JsonWriter& json, const std::string& name, const Spread& spread) {
  json.Field("mean_" + name, spread.mean);
  json.Field("median_" + name, spread.median);
  json.Field("sd_" + name, spread.deviation);
  json.Field("min_" + name, spread.least);
  json.Field("max_" + name, spread.most);
  json.Key(name + "_histogram").Object([&] {
    json.Field("from", spread.first_bin);
    json.Field("width", spread.bin_width);
    json.Field("counts", spread.bins);
  });
}

void WriteTrace(JsonWriter& json, const std::vector<TraceStep>& trace, const TrainResult& result) {
  json.Key("trace").Objects(trace, [&](const TraceStep& step) {
    json.Field("update", step.update);
    json.Field("epoch", step.epoch);
    json.Field("row", step.row + 1);
    json.Field("label", result.model.schema.classes[static_cast<size_t>(step.label)]);
    if (!step.planes.weights.empty()) WritePlanes(json, step.planes);
    WriteAlpha(json, step.alpha, result.model);
    if (step.errors) json.Field("errors", step.errors);
    if (step.pocket_errors) json.Field("pocket_errors", step.pocket_errors);
  });
  json.Field("trace_is_complete", trace.size() == result.updates);
}

void WriteSupport(JsonWriter& json, const KernelModel& expansion) {
  json.Field("kernel", expansion.kernel.type);
  json.Field("biases", expansion.biases);
  json.Key("support").Objects(expansion.terms, [&](const Term& term) {
    json.Field("row", expansion.support_rows[term.support] + 1);
    json.Field("plane", term.plane);
    json.Field("weight", term.coefficient);
  });
}

void WriteLayers(JsonWriter& json, const NetworkModel& network) {
  json.Field("hidden", HiddenUnits(network));
  json.Field("activation", network.activation);
}

void WritePoints(JsonWriter& json, const Model& model, const LinearModel& linear) {
  json.Field("feature_names", FeatureNames(model.schema, model.feature_count));
  WritePlanes(json, linear);
  if (model.class_count == 2) json.Field("threshold", -linear.biases[0]);
  json.Key("scorecard").Objects(ScorecardLines(model), [&](const ScorecardLine& line) {
    json.Field("column", line.column);
    if (!line.category.empty()) json.Field("category", line.category);
    model.class_count == 2 ? json.Field("points", line.points[0])
                           : json.Field("points", line.points);
    if (!model.schema.means.empty()) json.Field("typical", line.typical);
  });
}

// What a scorecard's points mean, in `train` and `explain` alike.
void WriteScale(JsonWriter& json, const Model& model, const ScorecardModel& card) {
  WritePlanes(json, HyperplaneOf(model));
  if (model.class_count == 2) {
    json.Field("base_points", card.base_points[0]);
    json.Field("cut_off", ThresholdOf(model));
  }
  if (!card.has_bands) return;
  json.Field("points_at_even_odds", kPointsAtEvenOdds);
  json.Field("points_to_double_odds", kPointsToDoubleOdds);
}

void WriteCard(JsonWriter& json, const Model& model, const ScorecardModel& card) {
  json.Field("feature_names", WeightNames(model));
  WriteScale(json, model, card);
  if (model.class_count == 2) json.Field("threshold", -card.bias(0));
  json.Key("scorecard").Array([&] {
    for (const CardColumn& column : CardOf(model)) {
      for (const CardLine& line : column.lines) {
        json.Object([&] {
          json.Field("column", column.name);
          json.Field("value", line.value);
          std::isnan(line.knot) ? json.Field("category", line.value)
                                : json.Field("knot", line.knot);
          model.class_count == 2 ? json.Field("points", line.points[0])
                                 : json.Field("points", line.points);
          json.Field("rows", static_cast<uint64_t>(line.rows));
          json.Field("importance", column.importance);
        });
      }
    }
  });
}

void WriteHeldOut(JsonWriter& json, const std::string& prefix, const EvalResult& result) {
  const Evaluation& evaluation = result.evaluation;
  json.Field(prefix + "_accuracy", evaluation.accuracy());
  if (evaluation.class_count == 2)
    json.Field(prefix + "_roc_auc", result.roc ? std::optional(result.roc->area) : std::nullopt);
  if (evaluation.log_loss()) json.Field(prefix + "_log_loss", evaluation.log_loss());
  json.Key(prefix + "_recall").Array([&] {
    for (size_t k = 0; k < evaluation.class_count; ++k) json.Value(evaluation.recall(k));
  });
}

void WriteProbabilityTables(JsonWriter& json, const Roc& roc) {
  json.Key("deciles").Objects(roc.deciles, [&](const Decile& decile) {
    json.Field("rows", decile.rows);
    json.Field("positives", decile.positives);
    json.Field("min_probability", decile.least);
    json.Field("max_probability", decile.most);
    json.Field("mean_probability", decile.mean);
  });
  json.Key("cut_offs").Objects(roc.cut_offs, [&](const CutOffOutcome& outcome) {
    json.Field("threshold", outcome.threshold);
    json.Field("true_positives", outcome.true_positives);
    json.Field("false_positives", outcome.false_positives);
  });
}

void WriteTraining(JsonWriter& json, const TrainingRun& run) {
  const TrainResult& result = run.result;
  const Model& model = result.model;
  WriteWhatWasRead(json, run.training.evaluation.rows, model.schema, WeightNames(model));
  json.Field("algorithm", result.options.algorithm);
  if (!IsDescendant(result.options)) json.Field("margin", result.options.margin);
  json.Field("updates", result.updates);
  json.Field("epochs", result.epochs);
  json.Field("stop_reason", result.stop_reason);
  if (PresetOf(result.options.algorithm).form == FormKind::kSearch) {
    json.Field("optimal", result.optimal);
    json.Field("errors", result.errors);
    json.Field("lower_bound", result.lower_bound);
  }
  json.Field("training_errors", run.training.evaluation.errors);
  json.Field("loss", run.training.evaluation.loss);
  VisitPredictor(
      model, [&](const LinearModel& linear) { WritePlanes(json, linear); },
      [&](const KernelModel& expansion) {
        json.Field("support_rows", expansion.support_rows.size());
      },
      [&](const ScorecardModel& card) { WriteScale(json, model, card); },
      [&](const NetworkModel& network) { WriteLayers(json, network); });
  if (result.svm) {
    json.Field("objective", result.svm->objective);
    json.Field("duality_gap", result.svm->duality_gap);
    if (model.linear() != nullptr) json.Field("support_rows", result.svm->support_rows.size());
  }
  if (!result.losses.empty()) json.Field("losses", result.losses);
  if (!result.validation_losses.empty()) json.Field("validation_losses", result.validation_losses);
  if (result.options.gamma) json.Field("gamma", result.options.gamma);
  WriteAlpha(json, result.alpha, model);
  if (run.test) WriteHeldOut(json, "test", *run.test);
  if (run.cross_validation) {
    WriteHeldOut(json, "cv", run.cross_validation->held_out);
    json.Field("cv_baseline", run.cross_validation->baseline);
    json.Field("cv_folds", run.cross_validation->fold_accuracies);
  }
  if (run.repeats) WriteRepeats(json, *run.repeats);
  if (!run.gram.empty()) json.Rows("gram", run.gram, run.training.evaluation.rows);
  if (run.trace) WriteTrace(json, *run.trace, result);
}

void WriteScorecard(JsonWriter& json, const Model& model) {
  const Model additive = MeanOfVotes(model);
  WriteClasses(json, model.schema, model.class_count);
  VisitPredictor(
      additive, [&](const LinearModel& linear) { WritePoints(json, additive, linear); },
      [&](const KernelModel& expansion) { WriteSupport(json, expansion); },
      [&](const ScorecardModel& card) { WriteCard(json, additive, card); },
      [&](const NetworkModel& network) { WriteLayers(json, network); });
}

void WriteExplanation(JsonWriter& json, const Explanation& explanation, const Model& model,
                      size_t row) {
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  json.Field("row", row + 1);
  json.Field("prediction", classes[static_cast<size_t>(explanation.predicted)]);
  json.Field("runner_up", classes[static_cast<size_t>(explanation.runner_up)]);
  json.Field("baseline", explanation.baseline);
  json.Field("score", explanation.score);
  if (model.scorecard() != nullptr && model.class_count == 2)
    json.Field("probability", Probabilities(model, {explanation.score})[0]);
  json.Key("contributions").Objects(explanation.contributions, [&](const Contribution& entry) {
    json.Field("feature", entry.feature);
    entry.category.empty() ? json.Field("value", entry.number)
                           : json.Field("value", entry.category);
    json.Field("contribution", entry.contribution);
  });
}

void WriteSeparabilityRun(JsonWriter& json, const SeparabilityRun& run) {
  const Certificate& certificate = run.certificate;
  const std::vector<Separability>& results = certificate.results;
  WriteWhatWasRead(json, certificate.rows, certificate.schema,
                   FeatureNames(certificate.schema, certificate.feature_count));
  if (results.size() == 1) return WriteSeparability(json, results[0], false);
  const auto any = [&](const auto& test) {
    return std::any_of(results.begin(), results.end(), test);
  };
  const bool has_no = any([](const Separability& result) { return result.separable == false; });
  const bool has_undecided = any([](const Separability& result) { return !result.separable; });
  json.Field("separable", has_no || !has_undecided ? std::optional(!has_no) : std::nullopt);
  json.Field("exact", has_no ? any([](const Separability& result) {
               return result.separable == false && result.exact;
             })
                             : !has_undecided);
  json.Field("radius", results[0].radius);
  json.Key("per_class").Objects(results, [&](const Separability& result) {
    json.Field("class", certificate.schema.classes[static_cast<size_t>(result.positive)]);
    WriteSeparability(json, result, false);
  });
}

}  // namespace

void WritePlanes(JsonWriter& json, const LinearModel& planes) {
  if (planes.biases.size() == 1) {
    json.Field("weights", planes.weights);
    json.Field("bias", planes.biases[0]);
  } else {
    json.Rows("planes", planes.weights, planes.biases.size());
    json.Field("biases", planes.biases);
  }
}

void WriteRepeats(JsonWriter& json, const Repeats& repeats) {
  json.Key("runs").Object([&] {
    json.Field("count", repeats.count);
    WriteSpread(json, "updates", repeats.updates);
    WriteSpread(json, "training_error", repeats.training_error);
    if (repeats.test_error) return WriteSpread(json, "test_error", *repeats.test_error);
    json.Key("mean_test_error").Raw("null");
  });
}

void WriteEval(JsonWriter& json, const EvalResult& result, const Model& model) {
  const Evaluation& evaluation = result.evaluation;
  json.Field("rows", evaluation.rows);
  json.Field("errors", evaluation.errors);
  json.Field("accuracy", evaluation.accuracy());
  json.Field("loss", evaluation.loss);
  WriteClasses(json, model.schema, model.class_count);
  if (!evaluation.confusion.empty())
    json.Rows("confusion", evaluation.confusion, model.class_count);
  for (const auto& [name, measure] : {std::pair("precision", &Evaluation::precision),
                                      {"recall", &Evaluation::recall},
                                      {"f1", &Evaluation::f1}}) {
    std::vector<std::optional<double>> values;
    values.reserve(model.class_count);
    for (size_t k = 0; k < model.class_count; ++k) values.push_back((evaluation.*measure)(k));
    json.Field(name, values);
  }
  if (evaluation.log_loss()) json.Field("log_loss", evaluation.log_loss());
  if (model.class_count > 2) return;
  json.Field("roc_auc", result.roc ? std::optional(result.roc->area) : std::nullopt);
  json.Field("ks", result.roc ? std::optional(result.roc->ks) : std::nullopt);
  if (result.roc && !result.roc->deciles.empty()) WriteProbabilityTables(json, *result.roc);
}

std::string TrainingJson(const TrainingRun& run) {
  return JsonObjectOf([&](JsonWriter& json) { WriteTraining(json, run); });
}

std::string EvalJson(const EvalResult& result, const Model& model) {
  return JsonObjectOf([&](JsonWriter& json) { WriteEval(json, result, model); });
}

std::string ScorecardJson(const Model& model) {
  return JsonObjectOf([&](JsonWriter& json) { WriteScorecard(json, model); });
}

std::string ExplanationJson(const Explanation& explanation, const Model& model, size_t row) {
  return JsonObjectOf([&](JsonWriter& json) { WriteExplanation(json, explanation, model, row); });
}

std::string SeparabilityJson(const SeparabilityRun& run) {
  return JsonObjectOf([&](JsonWriter& json) { WriteSeparabilityRun(json, run); });
}

std::string VerificationJson(const Verification& verification, const Certificate& certificate) {
  return JsonObjectOf([&](JsonWriter& json) {
    json.Field("verified", verification.fault.empty());
    json.Field("left_out", ColumnsLeftOut(certificate.schema));
    if (!verification.fault.empty()) return json.Field("reason", verification.fault);
    if (certificate.errors) {
      json.Field("has_bias", certificate.errors->has_bias);
      json.Field("zero_is_positive", certificate.errors->zero_is_positive);
      json.Field("weight_column", certificate.weight_column);
      json.Field("class_weights", certificate.class_weights);
      json.Field("errors", certificate.errors->errors);
      return json.Field("lower_bound", certificate.errors->lower_bound);
    }
    json.Field("has_bias", std::ranges::all_of(certificate.results, &Separability::has_bias));
    std::vector<std::optional<bool>> verdicts;
    verdicts.reserve(certificate.results.size());
    for (const Separability& result : certificate.results) verdicts.push_back(result.separable);
    verdicts.size() == 1 ? json.Field("separable", verdicts[0]) : json.Field("per_class", verdicts);
  });
}

}  // namespace novikoff
