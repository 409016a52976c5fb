// What a model remembers of its training file, so that it can score a raw file and explain itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace novikoff {

enum class Source { kArray, kTable, kLibsvm };

// A number is one feature and a category column is one 0/1 feature per category, but see
// Schema::keeps_cells. Text is one feature per term. The rest give none.
enum class Role { kNumber, kCategory, kId, kIgnored, kLabel, kText };

struct Column {
  std::string name;
  Role role = Role::kNumber;
  // The empty string is the category of missing cells. In a Table, a column of text has its
  // different texts here.
  std::vector<std::string> categories = {};
  // The currency or percent sign that its numbers had, if any.
  std::string unit = {};
  // Of a column of text: its words and pairs of words, how many training rows had each, and how
  // many there were in all.
  std::vector<std::string> terms = {};
  std::vector<uint64_t> term_rows = {};
  uint64_t text_rows = 0;

  bool operator==(const Column&) const = default;
};

struct Schema {
  Source source = Source::kArray;
  // Every column of a table, in file order. Empty for LIBSVM and for arrays without names.
  std::vector<Column> columns;
  bool has_header = false;
  bool decimal_comma = false;
  // The LIBSVM index of each feature, ascending.
  std::vector<int64_t> indices;
  // Each feature's mean over the training rows: the typical row, and a missing number's value.
  // Empty if it was not measured.
  std::vector<double> means;
  // Each class as the training file spells it.
  std::vector<std::string> classes;
  // The labels that class 0 stands for, when one class was trained against the rest.
  std::vector<std::string> rest;
  // The NumPy type of the labels, for a model fitted in Python.
  std::string label_type;
  // The labels that class 1 stands for, if there are several.
  std::vector<std::string> positives = {};
  // The words for a missing value, if they are not the usual ones.
  std::optional<std::vector<std::string>> missing = {};
  // For a scorecard. Each column is one feature: its number, or its category's place. NaN stands
  // for a missing number and for an unseen category, so no means are needed.
  bool keeps_cells = false;

  bool operator==(const Schema&) const = default;
};

// The schema's class names, or numbers if it has none.
std::vector<std::string> ClassNames(const Schema& schema, size_t count);

// Two spellings are one label if their keys are equal: " YES " and "yes", "+1" and "1.0".
std::string LabelKey(std::string_view label);

// The class that each label stands for, as `Evaluate` would read it in a table, or -1.
std::vector<int32_t> FindClasses(const Schema& schema, const std::vector<std::string>& labels);

// "income", "home=rent", "x3" and so on, for the first `count` features.
std::vector<std::string> FeatureNames(const Schema& schema, size_t count);

}  // namespace novikoff
