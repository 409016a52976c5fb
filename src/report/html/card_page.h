// The page of a scorecard. It is drawn from counts alone, and holds no row of the data.
#pragma once

#include "report/html/page_parts.h"

namespace novikoff {

// `measured` may be null. `rows_name` says which rows it is of: "test", "held-out" and so on.
std::string CardPage(PageHeading heading, const Model& model, const EvalResult* measured,
                     std::string_view rows_name);

}  // namespace novikoff
