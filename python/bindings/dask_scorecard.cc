// The steps of a scorecard's training, which novikoff.dask takes over partitions.
#include "pickling.h"
#include "train/scorecard/partitions.h"

namespace novikoff::python {
namespace {

// A worker's task has one thread, and its notes would reach nobody.
template <class Work>
auto OnWorker(const Work& work) {
  return Released({.threads = 1}, work);
}

void BindSummary(nb::module_& module) {
  nb::class_<ColumnTally> tally(module, "ColumnTally");
  BindPickling(tally, [](ColumnTally& t) {
    return std::tie(t.nonzeros, t.gaps, t.least, t.most, t.level, t.sample);
  });
  nb::class_<CardSummary> summary(module, "CardSummary");
  summary
      .def("merged",
           [](CardSummary self, const CardSummary& other) {
             self.Merge(other);
             return self;
           })
      .def("start", [](const CardSummary& self, const nb::dict& given) {
        const TrainOptions options = OptionsOf(given);
        return OnWorker([&](const Context& context) {
          Job job(context);
          return StartCard(self, options, job);
        });
      });
  BindPickling(summary, [](CardSummary& s) {
    return std::tie(s.rows, s.class_totals, s.total_square, s.has_whole_weights, s.columns);
  });
  module.def("summarize_card", [](const nb::tuple& rows, const nb::dict& given) {
    const Dataset data = DatasetOf(rows);
    const TrainOptions options = OptionsOf(given);
    return OnWorker([&](const Context& context) { return SummarizeCard(data, options, context); });
  });
}

void BindSurvey(nb::module_& module) {
  nb::class_<Survey>(module, "Survey").def("masses", [](const Survey& self) {
    return ToNumpy(std::vector(self.masses.begin(), self.masses.end()));
  });
}

void BindState(nb::module_& module) {
  nb::class_<CardState> state(module, "CardState");
  state.def_prop_ro("has_rounds_left", &HasRoundsLeft)
      .def_prop_ro("visits_due", &VisitsDue)
      .def("survey_sums",
           [](const CardState& self, const nb::tuple& rows) {
             const Dataset data = DatasetOf(rows);
             return ToNumpy(OnWorker(
                 [&](const Context& context) { return SurveyPartition(data, self, context); }));
           })
      .def("survey",
           [](const CardState& self, const nb::handle& values) {
             SurveySums sums;
             sums.Merge(VectorOf<double>(values));
             return std::move(sums).Finish(self);
           })
      .def("begin_round",
           [](CardState self, const Survey& survey, const nb::dict& given) {
             const Context context;
             Job job(context);
             BeginRound(survey, OptionsOf(given), self, job);
             return self;
           })
      .def("visit",
           [](CardState self, const nb::tuple& rows, uint64_t visits, const nb::dict& given) {
             const Dataset data = DatasetOf(rows);
             const TrainOptions options = OptionsOf(given);
             OnWorker([&](const Context& context) {
               VisitPartition(data, visits, options, self, context);
             });
             return self;
           })
      .def("result", [](const CardState& self, const Survey& survey, const nb::dict& given) {
        const TrainOptions options = OptionsOf(given);
        return ResultOf(WithNotes({}, [&](const Context& context) {
          Job job(context);
          return ResultOfCard(self, survey, options, job);
        }));
      });
  BindPickling(state, [](CardState& s) {
    return std::tie(s.layout.starts, s.layout.knots, s.layout.is_category, s.typical, s.anchors,
                    s.directions, s.rows, s.weight_factor, s.effective_planes, s.is_wide, s.lengths,
                    s.log_lengths, s.is_logarithmic, s.is_bent, s.variances, s.bend_variances,
                    s.slope_variances, s.typical_variance, s.bent_share, s.weights, s.rates,
                    s.warm_up, s.visits_left, s.pull_interval, s.since_pull, s.sums, s.summed,
                    s.rounds, s.visits, s.shuffles, s.giveaways);
  });
}

}  // namespace

void BindDaskScorecard(nb::module_& module) {
  BindSummary(module);
  BindSurvey(module);
  BindState(module);
  module.def("cells_for", [](const Model& model, const HeldSource& held) {
    const EncodedRows rows = OnWorker(
        [&](const Context& context) { return Encoder(model).Encode(held.source, false, context); });
    return ToPython(rows.data.features);
  });
}

}  // namespace novikoff::python
