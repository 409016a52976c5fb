// What the pages have in common.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "novikoff/pipeline.h"
#include "pipeline/row_sample.h"

namespace novikoff {

// page/page.html with its style and scripts put in. The build makes it.
extern const char* const kPageTemplate;

// Without its folders, which are no business of whoever gets the page.
std::string BareName(const std::string& path);

struct PageHeading {
  std::string file;
  // The result in a sentence or two.
  std::string headline;
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<std::string> classes;
  std::vector<std::string> notes = {};

  // `paths` are those of the files that the notes may name, which lose their folders.
  void AddNotes(const std::vector<Message>& messages, const std::vector<std::string>& paths,
                const Spelling& spell);
};

std::string MakePage(const PageHeading& heading,
                     const std::function<void(JsonWriter&)>& write_fields);

// `rows_name` says which rows were measured.
void WriteQuality(JsonWriter& json, const EvalResult& result, const Model& model,
                  std::string_view rows_name);
// Without a sample it shows no effects.
void WritePageScorecard(JsonWriter& json, const Model& model, const RowSample* sample);

// The plane that a picture of this model measures distances from, or null.
const LinearModel* SinglePlane(const Model& model);

}  // namespace novikoff
