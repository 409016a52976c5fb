// The public way from a table to a model.
#include <gtest/gtest.h>

#include <array>
#include <thread>

#include "base/files.h"
#include "cases.h"

namespace novikoff::test {
namespace {

TableSource SourceOf(const std::string& text) {
  static int count = 0;
  const std::string path = testing::TempDir() +
                           testing::UnitTest::GetInstance()->current_test_info()->name() +
                           std::to_string(++count);
  WriteFileAtomically(path, text);
  return FileSource(path);
}

// Two batches of x, with a gap, and y. It counts what has yet to be released.
class TwoBatches {
 public:
  ArrowArrayStream Stream() {
    ++unreleased;
    return {GetSchema, GetNext, nullptr, Release<ArrowArrayStream>, this};
  }

  int unreleased = 0;

 private:
  template <class Struct>
  static void Release(Struct* released) {
    --static_cast<TwoBatches*>(released->private_data)->unreleased;
    released->release = nullptr;
  }

  static int GetSchema(ArrowArrayStream* stream, ArrowSchema* out) {
    auto& self = *static_cast<TwoBatches*>(stream->private_data);
    ++self.unreleased;
    *out = {"+s", "", nullptr, 0, 2, self.schemas_.data(), nullptr, Release<ArrowSchema>, &self};
    return 0;
  }

  static int GetNext(ArrowArrayStream* stream, ArrowArray* out) {
    auto& self = *static_cast<TwoBatches*>(stream->private_data);
    *out = {};
    if (self.offset_ == 4) return 0;
    ++self.unreleased;
    *out = {2,    0, self.offset_, 0, 2, nullptr, self.arrays_.data(), nullptr, Release<ArrowArray>,
            &self};
    self.offset_ += 2;
    return 0;
  }

  std::array<double, 4> x_ = {1, 1e9, 8, 9};
  uint8_t x_is_present_ = 0b1101;
  std::array<int8_t, 4> y_ = {0, 0, 1, 1};
  std::array<const void*, 4> buffers_ = {&x_is_present_, x_.data(), nullptr, y_.data()};
  std::array<ArrowSchema, 2> fields_ = {{{"g", "x"}, {"c", "y"}}};
  std::array<ArrowArray, 2> columns_ = {
      {{4, 1, 0, 2, 0, buffers_.data()}, {4, 0, 0, 2, 0, &buffers_[2]}}};
  std::array<ArrowSchema*, 2> schemas_ = {fields_.data(), &fields_[1]};
  std::array<ArrowArray*, 2> arrays_ = {columns_.data(), &columns_[1]};
  int64_t offset_ = 0;
};

TEST(Tables, AnArrowStreamGivesTheFilesModelAndIsReleased) {
  TwoBatches batches;
  ArrowArrayStream stream = batches.Stream();
  const TableSource source = ArrowSource(&stream);
  const Model model = Train(ReadTable(source)).result.model;
  EXPECT_EQ(batches.unreleased, 0);
  EXPECT_EQ(ModelToJson(model),
            ModelToJson(Train(ReadTable(SourceOf("x,y\n1,0\n,0\n8,1\n9,1\n"))).result.model));
  EXPECT_THROW(ReadTable(source), DataError);
}

TEST(Tables, APreparedModelPredictsAsTheModelDoesOnManyThreads) {
  const TableSource source = SourceOf(
      "x,c,note,y\n1,a,so good,1\n3,b,so bad,0\n?,a,good,1\n9,b,bad too,0\n2,a,too good,1\n");
  TableOptions text;
  text.text = {"note"};
  for (const TrainOptions& options : {TrainOptions{.algorithm = Algorithm::kScorecard},
                                      TrainOptions{}, TrainOptions{.kernel = KernelType::kRbf}}) {
    const Model model = Train(ReadTable(source, text), {.train = options}).result.model;
    const Predictions expected = Predict(model, source);
    const EncodedRows rows = Encoder(model).Encode(source, false);
    const PreparedModel prepared(model);
    std::vector<std::jthread> threads;
    while (threads.size() < 3) {
      threads.emplace_back([&] {
        EXPECT_EQ(prepared.Predict(source).scores, expected.scores);
        std::vector<int32_t> classes(5);
        prepared.PredictInto(rows.data.features, classes, {});
        EXPECT_EQ(classes, expected.classes);
      });
    }
  }
}

TEST(Tables, AnEncoderLearnsOnlyFromItsRows) {
  const TableSource source = SourceOf("x,c,y\n1,a,0\n3,b,1\n100,z,0\n?,a,1\n");
  const Table table = ReadTable(source);
  const Encoder encoder = Encoder::Fit(table, std::vector<uint32_t>{0, 1, 3});
  EXPECT_EQ(FeatureNames(encoder.schema(), 3), (std::vector<std::string>{"x", "c=a", "c=b"}));
  // The unseen category is the average of the others.
  const std::vector<double> expected = {1, 1, 0, 3, 0, 1, 100, 2.0 / 3, 1.0 / 3, 2, 1, 0};
  for (const EncodedRows& rows :
       {encoder.Encode(table), encoder.Encode(table), encoder.Encode(source, true)}) {
    const auto* values = static_cast<const double*>(rows.data.features.values);
    EXPECT_EQ(std::vector(values, values + rows.data.features.stored_values()), expected);
    EXPECT_EQ(rows.data.labels[3], 1);
  }
  EXPECT_THROW(encoder.Encode(ReadTable(source)), DataError);
  EXPECT_THROW(Train(ReadTable(source, {.has_label = false})), DataError);
}

TEST(Tables, MessagesCarryTheirCodePlaceAndOptions) {
  std::vector<Message> notes;
  ReadTable(SourceOf("x,z,y\n1,2,a\n3,4,b\n"), {.ignore = {"z"}},
            {.note = [&](const Message& note) { notes.push_back(note); }});
  ASSERT_EQ(notes.size(), 1);
  EXPECT_EQ(notes[0].code, Code::kLeftOut);
  EXPECT_EQ(notes[0].place.column, 2);
  EXPECT_EQ(notes[0].Text(), "left out column 2 ('z'), as the option ignore says");
  try {
    ReadTable(SourceOf("x;y\n1;a\n1,234;b\n"));
    FAIL();
  } catch (const DataError& error) {
    EXPECT_EQ(error.message().code, Code::kBadCell);
    EXPECT_EQ(error.message().place.line, 3);
    EXPECT_EQ(error.message().options(), std::vector(2, Option::kDecimal));
  }
}

TEST(Tables, ShortDecimalsReadAsAllOthersDo) {
  Random random(1);
  std::string table;
  std::string libsvm;
  for (int row = 0; row < 2000; ++row) {
    libsvm += std::to_string(row % 2);
    for (int column = 1; column < 9; ++column) {
      const std::string number = std::to_string(1000 * random.Bell());
      table += number + ",";
      libsvm += " " + std::to_string(column) + ":" + number;
    }
    table += std::to_string(row % 2) + "\n";
    libsvm += "\n";
  }
  for (const TableSource& source : {SourceOf(table), SourceOf(libsvm)}) {
    std::vector<std::string> models;
    EXPECT_TRUE(WithAndWithout(FastPath::kShortDecimals, [&] {
      models.push_back(ModelToJson(Train(ReadTable(source)).result.model));
    }));
    EXPECT_EQ(models[0], models[1]);
  }
}

}  // namespace
}  // namespace novikoff::test
