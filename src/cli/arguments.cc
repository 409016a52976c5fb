#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/whole_option.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "novikoff/error.h"
#include "novikoff/names.h"

namespace novikoff {
namespace {

constexpr const char* kExample = R"(Example:
  printf 'x1,x2,label\n3,3,yes\n4,3,yes\n1,1,no\n' > points.csv
  novikoff train points.csv --algorithm pla --trace -o model.json
  novikoff predict model.json points.csv

DATA is a table (CSV and the like) or a LIBSVM file, which may be compressed; - is standard input.
Exit status: 0 done, 1 bad data or a failed write, 2 bad usage, 130 interrupted.)";

// Declares one group of a subcommand's options.
class Group {
 public:
  Group(CLI::App& app, std::string name, Arguments& arguments)
      : app_(app), name_(std::move(name)), settings_(arguments.settings) {}

  // One of the library's settings. Without a kind, the help lists its choices.
  CLI::Option* Setting(Option option, const std::string& kind, const std::string& help) {
    return Parsed(AsFlag(option),
                  kind.empty() ? fmt::format("{}", fmt::join(ChoicesOf(option), "|")) : kind, help,
                  [&settings = settings_, option](const std::string& text) {
                    SetOption(settings, option, text);
                  });
  }

  void Switch(Option option, const std::string& help, const char* value = "yes") {
    Flag(AsFlag(option, value == std::string_view("no") ? value : ""), help,
         [&settings = settings_, option, value] { SetOption(settings, option, value); });
  }

  void List(Option option, const std::string& kind, const std::string& help) {
    List(option, kind, help,
         [&settings = settings_, option](const std::vector<std::string>& items) {
           for (const std::string& item : items) SetOption(settings, option, item);
         });
  }

  void List(Option option, const std::string& kind, const std::string& help,
            const std::function<void(const std::vector<std::string>&)>& take) {
    app_.add_option_function(AsFlag(option), take, help)
        ->type_name(kind)
        ->allow_extra_args(false)
        ->group(name_);
  }

  void Path(const std::string& flags, const std::string& kind, std::string& target,
            const std::string& help) {
    Parsed(flags, kind, help, [&target, flags](const std::string& text) {
      if (text.empty()) throw OptionError(fmt::format("{} must not be empty", flags));
      target = text;
    });
  }

  void Flag(const std::string& flags, const std::string& help, const std::function<void()>& take) {
    app_.add_flag_callback(flags, take, help)->group(name_);
  }

  template <class Integer, class Target>
  void Count(const std::string& flags, Target& target, Integer most, const std::string& help) {
    Parsed(flags, "N", help, [&target, flags, most](const std::string& text) {
      target = ParseWhole<Integer>(flags, text, 1, most);
    });
  }

  CLI::Option* Parsed(const std::string& flags, const std::string& kind, const std::string& help,
                      const std::function<void(const std::string&)>& take) {
    return app_.add_option_function<std::string>(flags, take, help)->type_name(kind)->group(name_);
  }

 private:
  CLI::App& app_;
  std::string name_;
  Settings& settings_;
};

void AddFileOptions(Group data) {
  data.Setting(Option::kEncoding, "NAME",
               "The text's encoding, such as cp1252, gbk or utf-16 [UTF-8]");
  data.Setting(Option::kSeparator, "", "What stands between cells [found from the file]");
  data.Setting(Option::kHeader, "", "Whether the first row has the names [found from the file]");
  data.Setting(Option::kDecimal, "", "The decimal mark [found from the file]");
  data.Setting(Option::kSheet, "NAME", "A workbook's sheet [the first with a table]");
}

void AddColumnOptions(Group data) {
  data.Setting(Option::kLabel, "COLUMN",
               "The label's column: a name, or a position from 1 [label, target or the last]");
  data.List(Option::kPositive, "LABELS", "Tell these classes from the rest");
  data.List(Option::kIgnore, "COLUMNS", "Columns to leave out, with commas between");
  data.List(Option::kCategorical, "COLUMNS",
            "Columns to read as categories, though they hold numbers or IDs");
  data.List(Option::kNumeric, "COLUMNS",
            "Columns to read as numbers, though they look like codes or IDs");
  data.List(Option::kText, "COLUMNS",
            "Columns of text, whose words and word pairs become features");
  data.List(
      Option::kMissing, "VALUES",
      "What stands for a missing value, besides an empty cell [?,NA,N/A,NaN,null and the like]");
  data.Switch(Option::kKeepCase, "Words that differ only by letter case are different");
  data.Switch(Option::kKeepCase, "They are the same, even if they are short codes", "no");
}

void AddCutOffOptions(Group group) {
  group.Setting(Option::kThreshold, "P", "Predict the positive class from this probability on");
  group.Setting(Option::kCost, "LABEL=X,...",
                "Or choose the cut-off by what a wrong row of each class costs");
}

void AddMethodOptions(CLI::App& app, Arguments& arguments) {
  Group method(app, "Method", arguments);
  method.Setting(Option::kAlgorithm, "", "pla, pocket and dual are the textbook's [scorecard]");
  method.Setting(Option::kClassWeight, "balanced|LABEL=X,...", "Weigh the classes [all 1]");
  method.Setting(Option::kSeed, "N", "For the random orders and folds [0]");

  Group card(app, "Scorecard", arguments);
  card.List(Option::kIncreasing, "COLUMNS",
            "The positive class's probability may only rise with these");
  card.List(Option::kDecreasing, "COLUMNS", "It may only fall with these");
  card.Switch(Option::kBands, "The classic card, of steps and whole points");
  AddCutOffOptions(card);

  Group group(app, "Hyperplanes and kernels (without --algorithm, these mean averaged)", arguments);
  group.Setting(Option::kKernel, "", "For dual, averaged, voted and svm [linear]");
  group.Setting(Option::kGamma, "X",
                "In exp(-gamma |x - z|^2) and (gamma x.z + coef0)^degree [from the data]");
  group.Setting(Option::kDegree, "N", "Of the polynomial kernel [3]");
  group.Setting(Option::kCoef0, "X", "Of the polynomial kernel [1]");
  group.Setting(Option::kOrder, "",
                "Which row is examined next [shuffle; cyclic for pla and dual; random for pocket]");
  group.Setting(Option::kZeroScore, "",
                "A score of 0 is always a mistake (Li Hang), or is negative (Lin) [mistake]");
  group.Setting(Option::kEta, "X",
                "The learning rate [1; a safe one for adaline; 0.001 for Adam, 0.01 for SGD]");
  group.Setting(Option::kMargin, "X",
                "Update while y * score <= X [from the data; 0 for the textbook's]");
  group.Setting(Option::kScale, "", "Standardise the features [standard; none for the textbook's]");
  group.Switch(Option::kNoBias, "Keep the bias at 0");
  group.Setting(Option::kInit, "MODEL|w1,...,wd,b", "The starting weights [0]")
      ->each([&](const std::string& text) { arguments.init = text; });

  Group svm(app, "Support vector machine (without --algorithm, --c means svm)", arguments);
  svm.Setting(Option::kC, "X", "The cost of a row's falling short of the margin [1]");
  svm.Setting(
      Option::kTolerance, "X",
      "The relative duality gap to stop at [0.001]; for a network, the least gain [0.0001]");

  Group network(app, "Network (without --algorithm, --hidden means network)", arguments);
  network.Setting(Option::kHidden, "N,...", "The units of each hidden layer [100]");
  network.Setting(Option::kActivation, "", "Of the hidden units [relu]");
  network.Setting(Option::kSolver, "", "sgd has Nesterov's momentum [adam]");
  network.Setting(Option::kBatchSize, "N", "The rows of each update [200]");
  network.Setting(Option::kL2, "X", "The penalty on the squared weights [0.0001]");
  network.Setting(Option::kEarlyStopping, "",
                  "Stop by the loss on a tenth of the rows [from 500 rows, without a limit]");
}

void AddStudyOptions(CLI::App& app, Arguments& arguments) {
  Group budget(app, "Budget", arguments);
  budget.Setting(Option::kMaxEpochs, "N", "Stop after N times as many visits as there are rows");
  budget.Setting(Option::kMaxUpdates, "N",
                 "Stop after N updates. Either limit replaces the default budget");
  budget.Setting(Option::kBudget, "X",
                 "For fewest-errors, the work to spend on the lower bound [2e9]");
  budget.Switch(Option::kStream, "Keep the rows on disk, in TMPDIR, for data larger than memory");
  Group study(app, "Study", arguments);
  study.Path("--test", "DATA", arguments.test, "Measure the model on other rows");
  study.Setting(Option::kCv, "N", "Cross-validate in N stratified folds");
  study.Setting(Option::kRepeat, "N", "Train with N seeds, and show the spread");
  study.Switch(Option::kTrace, "Show the table of updates");
  study.Setting(Option::kTraceLimit, "N", "The most updates in that table [10000]");
}

CLI::App& AddCommand(CLI::App& app, Arguments& arguments, const std::string& name,
                     const std::string& help, void (*command)(const Arguments&),
                     const std::string& stored = "") {
  CLI::App& sub = *app.add_subcommand(name, help);
  sub.callback([&arguments, command] { arguments.command = command; });
  if (!stored.empty())
    sub.add_option(stored, arguments.stored,
                   stored == "MODEL" ? "Written by `train -o` or `separable --model`"
                                     : "Written by `separable -o`")
        ->required()
        ->type_name("");
  sub.add_option("DATA", arguments.data, "A table or a LIBSVM file; - is standard input")
      ->required(name != "explain")
      ->type_name("");
  Group group(sub, "Options", arguments);
  group.Flag("--json", "Print one JSON object instead of text", [&] { arguments.json = true; });
  group.Count("--threads", arguments.threads, 1024, "The result never depends on it [all cores]");
  if (name == "train" || name == "predict" || name == "eval")
    group.Setting(Option::kDevice, "", "Where pocket and kernels make their matrix products [cpu]");
  if (stored == "MODEL") AddCutOffOptions({sub, "A scorecard's cut-off, for this run", arguments});
  if (stored.empty()) AddColumnOptions({sub, "Data", arguments});
  AddFileOptions({sub, "Data", arguments});
  return sub;
}

void AddReport(CLI::App& app, Arguments& arguments) {
  Group(app, "Options", arguments)
      .Path("--report", "FILE.html", arguments.report,
            "Write an interactive page that opens offline");
}

void AddExport(CLI::App& app, Arguments& arguments) {
  CLI::App& sub =
      *app.add_subcommand("export", "Write a linear model or a scorecard as SQL or as C");
  sub.callback([&arguments] { arguments.command = RunOnStored<RunExport, RunExport>; });
  sub.add_option("MODEL", arguments.stored, "Written by `train -o`")->required()->type_name("");
  Group group(sub, "Options", arguments);
  group
      .Parsed("--to", "sql|c", "One SELECT, or one C99 header",
              [&](const std::string& text) {
                if (text != "sql" && text != "c")
                  throw OptionError("--to must be sql or c; the Python package writes ONNX");
                arguments.language = text;
              })
      ->required();
  group.Path("-o,--output", "FILE", arguments.output, "Save it [print it]");
  group.Path("--table", "NAME", arguments.table, "For SQL, the table to score [data]");
  group.List(Option::kKeep, "COLUMNS", "For SQL, columns to copy to the result",
             [&](const std::vector<std::string>& items) { arguments.keep = items; });
  group.Path("--prefix", "NAME", arguments.prefix, "For C, how each name begins [novikoff]");
  AddCutOffOptions({sub, "A scorecard's cut-off, for this export", arguments});
}

void AddCommands(CLI::App& app, Arguments& arguments) {
  CLI::App& train =
      AddCommand(app, arguments, "train", "Learn a model from labelled rows", RunTrain);
  Group(train, "Options", arguments)
      .Path("-o,--output", "MODEL", arguments.output, "Save the model");
  Group(train, "Options", arguments)
      .Path("--certificate", "FILE", arguments.certificate,
            "For fewest-errors, save the proof, for `novikoff verify`");
  Group(train, "Data", arguments)
      .Setting(Option::kWeight, "COLUMN", "The column of each row's weight");
  Group text(train, "Text", arguments);
  text.Switch(Option::kSequences, "Learn to tag: a token and its tag on each line, as in CoNLL");
  text.Switch(Option::kSegments,
              "Learn to find words: a sentence on each line, blanks between words");
  AddReport(train, arguments);
  AddMethodOptions(train, arguments);
  AddStudyOptions(train, arguments);

  Group predict(
      AddCommand(app, arguments, "predict", "Print each row's class, score and probability, as CSV",
                 RunOnStored<RunPredict, RunPredict>, "MODEL"),
      "Options", arguments);
  predict.Count("--reasons", arguments.reasons, kMaxFeatures,
                "Add the N columns or words that push hardest towards each decision");
  predict.List(Option::kKeep, "COLUMNS", "Columns of DATA to copy to the output",
               [&](const std::vector<std::string>& items) { arguments.keep = items; });

  CLI::App& eval = AddCommand(app, arguments, "eval", "Measure a model on labelled rows",
                              RunOnStored<RunEval, RunEval>, "MODEL");
  Group(eval, "Data", arguments)
      .Setting(Option::kLabel, "COLUMN", "The label's column [as in training]");
  AddReport(eval, arguments);

  CLI::App& explain = AddCommand(app, arguments, "explain",
                                 "Show a model's scorecard, or the reasons for one decision",
                                 RunOnStored<RunExplain, RunExplain>, "MODEL");
  Group(explain, "Options", arguments)
      .Count("--row", arguments.row, kMostCount, "The row of DATA to explain, from 1 [1]");

  AddExport(app, arguments);

  CLI::App& separable =
      AddCommand(app, arguments, "separable", "Prove whether a hyperplane separates the classes",
                 RunSeparable);
  Group options(separable, "Options", arguments);
  options.Path("-o,--output", "CERTIFICATE", arguments.output,
               "Save the proof, for `novikoff verify`");
  options.Path("--model", "MODEL", arguments.separator_output, "Save the separator as a model");
  options.Setting(Option::kBudget, "X",
                  fmt::format("The most multiply-adds to spend on a class [{:.0e}]",
                              SeparabilityOptions().budget));
  options.Switch(Option::kNoBias, "The hyperplane must pass through the origin");
  AddReport(separable, arguments);

  AddCommand(app, arguments, "verify", "Check a certificate against its data", RunVerify,
             "CERTIFICATE");
}

}  // namespace

std::string AsFlag(Option option, std::string_view value) {
  if (option == Option::kKeepCase) return value == "no" ? "--ignore-case" : "--keep-case";
  std::string text = option == Option::kCommand ? "novikoff" : fmt::format("--{}", NameOf(option));
  std::ranges::replace(text, '_', '-');
  return value.empty() ? text : fmt::format("{} {}", text, value);
}

std::optional<Arguments> ParseArguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app("A fast, exact perceptron toolkit.", "novikoff");
  app.footer(kExample);
  app.get_formatter()->column_width(32);
  app.set_help_all_flag("--help-all", "Print the options of every subcommand");
  app.set_version_flag("--version",
                       [] { return fmt::format("novikoff {} ({})", Version(), InstructionSet()); });
  app.require_subcommand(0, 1);
  AddCommands(app, arguments);
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    Print(text.str());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw OptionError(error.what());
  }
  if (arguments.command == nullptr)
    throw OptionError(
        "name a subcommand: train, predict, eval, explain, export, separable or verify");

  return arguments;
}

}  // namespace novikoff
