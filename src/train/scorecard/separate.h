// The prior would leave errors on a handful of rows that a straight line separates, as in a
// textbook's example, and nobody expects that of a perceptron.
#pragma once

#include "base/rows.h"
#include "train/scorecard/card_state.h"

namespace novikoff {

// If the rows are linearly separable and the weights get some wrong, this adds as much of the best
// separator as puts them right. It is meant for a few rows, whose values lie within the knots.
void SeparateFewRows(const Dataset& data, RowList rows, CardState& state, const Context& context);

}  // namespace novikoff
