// A scorecard's part of the model file, and the check that its parts fit each other.
#pragma once

#include "base/json.h"
#include "novikoff/model.h"

namespace novikoff {

void WriteCard(JsonWriter& json, const ScorecardModel& card);
Predictor ReadCard(const JsonValue& root, size_t columns);

// What is wrong with it, or null if using it is safe.
const char* FaultOfCard(const Model& model, const ScorecardModel& card);

}  // namespace novikoff
