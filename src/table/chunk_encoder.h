// Turns the chunks of a source that is being scored into a model's features.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "base/parallel.h"
#include "novikoff/schema.h"
#include "table/source.h"
#include "table/text_terms.h"

namespace novikoff {

// What the encoding met that the user should hear of.
struct Surprises {
  uint64_t missing = 0;
  uint64_t unseen = 0;
  std::string unseen_example;
  // A note for each column whose missing cells may have been a word. See Layout::lost_words.
  std::map<size_t, std::string> lost_words;

  void Add(Surprises other);
  void Tell(const SourceReader& source, Job& job) const;
};

class ChunkEncoder {
 public:
  ChunkEncoder() = default;
  ChunkEncoder(const ChunkEncoder&) = delete;
  ChunkEncoder& operator=(const ChunkEncoder&) = delete;
  virtual ~ChunkEncoder() = default;

  // Any number of threads may call it. The result may be a view of the chunk.
  virtual OwnedMatrix Encode(CellReader& chunk, Surprises& surprises, Job& job) const = 0;
};

// `positions` are those of the schema's feature columns in the source. The first four arguments
// must outlive the encoder. See CellMap for the last.
std::unique_ptr<ChunkEncoder> MakeChunkEncoder(const Schema& schema,
                                               std::span<const TermFinder> term_finders,
                                               const ReadPlan& plan,
                                               const std::vector<size_t>& positions,
                                               bool keeps_gaps);

}  // namespace novikoff
