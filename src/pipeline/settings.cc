#include "novikoff/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/whole_option.h"
#include "novikoff/error.h"
#include "novikoff/names.h"

namespace novikoff {
namespace {

constexpr std::string_view kSeparators = ",;|\t ";
constexpr std::string_view kDecimalMarks = ".,";

// One option's text.
class Given {
 public:
  Given(Option option, std::string_view text) : option_(option), text_(text) {}

  std::string Text() const {
    if (text_.empty()) Fail("must not be empty");
    return std::string(text_);
  }

  double Number() const {
    const std::optional<double> number = ParsePlainNumber(text_);
    if (!number) Fail("needs a number, not " + Quoted(text_));
    return *number;
  }

  template <class Integer>
  Integer Whole(Integer least, Integer most) const {
    return ParseWhole(Mention(option_), text_, least, most);
  }

  // The text's place among the option's choices. `signs` has a character that may stand for each.
  size_t Choice(std::string_view signs = {}) const {
    if (text_.size() == 1 && signs.contains(text_)) return signs.find(text_);
    const std::vector<std::string_view> words = ChoicesOf(option_);
    const auto found = std::ranges::find(words, text_);
    if (found == words.end())
      Fail(fmt::format("must be one of {}, not {}", fmt::join(words, "|"), Quoted(text_)));
    return static_cast<size_t>(found - words.begin());
  }

  template <class Enum>
  Enum Named() const {
    return static_cast<Enum>(Choice());
  }
  bool Yes() const { return Choice() == 0; }

  [[noreturn]] void Fail(const std::string& cause) const {
    throw OptionError(Mention(option_) + " " + cause);
  }

 private:
  Option option_;
  std::string_view text_;
};

void SetInit(const Given& given, RunOptions& run) {
  const std::string text = given.Text();
  run.init.clear();
  for (const std::string_view item : SplitAtCommas(text)) {
    const std::optional<double> number = ParsePlainNumber(item);
    if (!number) {
      run.init.clear();
      run.warm_start = LoadModel(text);
      return;
    }
    run.init.push_back(*number);
  }
}

void SetHidden(const Given& given, NetworkOptions& network) {
  const std::string text = given.Text();
  network.hidden.clear();
  for (const std::string_view item : SplitAtCommas(text))
    network.hidden.push_back(Given(Option::kHidden, item).Whole<uint32_t>(1, 1'000'000));
}

void AddByLabel(const Given& given, std::string_view form,
                std::vector<std::pair<std::string, double>>& values) {
  const std::string text = given.Text();
  for (const std::string_view item : SplitAtCommas(text)) {
    const size_t mark = std::min(item.find_last_of("=:"), item.size());
    const std::optional<double> value =
        ParsePlainNumber(Trim(item.substr(std::min(mark + 1, item.size()))));
    if (!value) given.Fail(fmt::format("needs {}, not {}", form, Quoted(item)));
    values.emplace_back(item.substr(0, mark), *value);
  }
}

void SetClassWeights(const Given& given, RunOptions& run) {
  run.balanced = given.Text() == "balanced";
  if (!run.balanced) AddByLabel(given, "balanced, or LABEL=WEIGHT", run.class_weights);
}

bool MeansAveraged(Option option, std::string_view text) {
  constexpr std::array kOptions = {Option::kKernel, Option::kMargin,    Option::kEta,
                                   Option::kScale,  Option::kInit,      Option::kNoBias,
                                   Option::kOrder,  Option::kZeroScore, Option::kTrace};
  return std::ranges::contains(kOptions, option) && text != "no";
}

// What a line without `--algorithm` means, once it has this option too.
Algorithm ImpliedAlgorithm(Option option, std::string_view text, Algorithm so_far) {
  if (option == Option::kC) return Algorithm::kSvm;
  if (option == Option::kHidden) return Algorithm::kNetwork;
  return so_far == Algorithm::kScorecard && MeansAveraged(option, text) ? Algorithm::kAveraged
                                                                        : so_far;
}

void AddMissing(std::string_view text, TableOptions& table) {
  if (!IsText(text)) Given(Option::kMissing, text).Fail("must be UTF-8 text");
  std::vector<std::string>& words = table.missing ? *table.missing : table.missing.emplace();
  for (const std::string_view word : SplitAtCommas(text)) {
    if (!word.empty()) words.emplace_back(word);
  }
}

template <class Enum>
std::vector<std::string_view> NamesOf(size_t count = kNames<Enum>.size()) {
  return {kNames<Enum>.begin(), kNames<Enum>.begin() + count};
}

}  // namespace

std::vector<std::string_view> ChoicesOf(Option option) {
  switch (option) {
    case Option::kSeparator:
      return {"comma", "semicolon", "bar", "tab", "space"};
    case Option::kDecimal:
      return {"point", "comma"};
    case Option::kHeader:
    case Option::kKeepCase:
    case Option::kStream:
    case Option::kSequences:
    case Option::kSegments:
    case Option::kNoBias:
    case Option::kBands:
    case Option::kEarlyStopping:
    case Option::kTrace:
      return {"yes", "no"};
    case Option::kAlgorithm:
      return NamesOf<Algorithm>();
    case Option::kKernel:
      // A table is never a precomputed kernel.
      return NamesOf<KernelType>(static_cast<size_t>(KernelType::kPrecomputed));
    case Option::kOrder:
      return NamesOf<Order>();
    case Option::kZeroScore:
      return NamesOf<ZeroScore>();
    case Option::kScale:
      return NamesOf<Scale>();
    case Option::kActivation:
      return NamesOf<Activation>();
    case Option::kSolver:
      return NamesOf<Solver>();
    case Option::kDevice:
      return NamesOf<Device>();
    default:
      return {};
  }
}

void CheckFitsTagger(const Settings& settings) {
  const Option own =
      settings.tokens == TokenKind::kCharacters ? Option::kSegments : Option::kSequences;
  const std::array fitting = {own,           Option::kEncoding,  Option::kLabel, Option::kMargin,
                              Option::kSeed, Option::kMaxEpochs, Option::kCv};
  for (const Option option : settings.given) {
    if (!std::ranges::contains(fitting, option))
      throw OptionError(fmt::format("{} does not go with {}", Mention(option),
                                    settings.tokens ? Mention(own) : "a model of sequences"));
  }
}

void SetOption(Settings& settings, Option option, std::string_view text) {
  const Given given(option, text);
  auto& [file, table, run, device, names_algorithm, tokens, all_given] = settings;
  if (text != "no") all_given.push_back(option);
  TrainOptions& train = run.train;
  names_algorithm = names_algorithm || option == Option::kAlgorithm;
  if (!names_algorithm) train.algorithm = ImpliedAlgorithm(option, text, train.algorithm);
  // clang-format off
  switch (option) {
    case Option::kSequences: if (given.Yes()) tokens = TokenKind::kWords; break;
    case Option::kSegments: if (given.Yes()) tokens = TokenKind::kCharacters; break;
    case Option::kEncoding: file.encoding = given.Text(); break;
    case Option::kSeparator: file.separator = kSeparators[given.Choice(kSeparators)]; break;
    case Option::kHeader: file.header = given.Yes(); break;
    case Option::kDecimal: file.decimal = static_cast<DecimalMark>(given.Choice(kDecimalMarks) + 1); break;
    case Option::kSheet: file.sheet = given.Text(); break;
    case Option::kLabel: table.label = given.Text(); break;
    case Option::kPositive: table.positive.push_back(given.Text()); break;
    case Option::kWeight: table.weight = given.Text(); break;
    case Option::kIgnore: table.ignore.emplace_back(text); break;
    case Option::kText: table.text.emplace_back(text); break;
    case Option::kCategorical: table.categorical.emplace_back(text); break;
    case Option::kNumeric: table.numeric.emplace_back(text); break;
    case Option::kMissing: AddMissing(text, table); break;
    case Option::kKeepCase: table.keep_case = given.Yes(); break;
    case Option::kStream: table.on_disk = given.Yes(); break;
    case Option::kAlgorithm: train.algorithm = given.Named<Algorithm>(); break;
    case Option::kKernel: train.kernel = given.Named<KernelType>(); break;
    case Option::kGamma: train.gamma = given.Number(); break;
    case Option::kDegree: train.degree = given.Whole(0, 1000); break;
    case Option::kCoef0: train.coef0 = given.Number(); break;
    case Option::kOrder: train.order = given.Named<Order>(); break;
    case Option::kZeroScore: train.zero_score = given.Named<ZeroScore>(); break;
    case Option::kEta: train.learning_rate = train.eta = given.Number(); break;
    case Option::kMargin: train.margin = given.Number(); break;
    case Option::kScale: train.scale = given.Named<Scale>(); break;
    case Option::kNoBias: train.bias = !given.Yes(); break;
    case Option::kInit: SetInit(given, run); break;
    case Option::kClassWeight: SetClassWeights(given, run); break;
    case Option::kSeed: train.seed = given.Whole<uint64_t>(0, kMostCount); break;
    case Option::kMaxEpochs: train.max_epochs = given.Whole<uint64_t>(1, kMostCount); break;
    case Option::kMaxUpdates: train.max_updates = given.Whole<uint64_t>(0, kMostCount); break;
    case Option::kBudget: train.budget = given.Number(); break;
    case Option::kIncreasing: run.increasing.emplace_back(text); break;
    case Option::kDecreasing: run.decreasing.emplace_back(text); break;
    case Option::kBands: train.scorecard.bands = given.Yes(); break;
    case Option::kThreshold: run.cut_off.threshold = given.Number(); break;
    case Option::kCost: AddByLabel(given, "LABEL=COST", run.cut_off.costs); break;
    case Option::kC: train.c = given.Number(); break;
    case Option::kTolerance: train.tolerance = given.Number(); break;
    case Option::kHidden: SetHidden(given, train.network); break;
    case Option::kActivation: train.network.activation = given.Named<Activation>(); break;
    case Option::kSolver: train.network.solver = given.Named<Solver>(); break;
    case Option::kBatchSize: train.network.batch_size = given.Whole<uint32_t>(1, INT32_MAX); break;
    case Option::kL2: train.network.l2 = given.Number(); break;
    case Option::kEarlyStopping: train.network.early_stopping = given.Yes(); break;
    case Option::kCv: run.folds = given.Whole<uint32_t>(2, 100'000); break;
    case Option::kRepeat: run.repeats = given.Whole<uint32_t>(1, 10'000'000); break;
    case Option::kTrace: run.trace = given.Yes(); break;
    case Option::kTraceLimit: run.trace_limit = given.Whole<uint64_t>(1, 10'000'000); break;
    case Option::kDevice: device = given.Named<Device>(); break;
    case Option::kRow:
    case Option::kReasons:
    case Option::kKeep:
    case Option::kReport:
    case Option::kJson:
    case Option::kCommand: given.Fail("is not one of the settings");
  }
  // clang-format on
}

}  // namespace novikoff
