// The axes along which the space of hyperplanes is cut into boxes. Any that span it are sound, but
// good ones save most of the work.
#pragma once

#include <span>
#include <vector>

#include "lower_bound/merged_rows.h"

namespace novikoff {

// Each is a hyperplane, with a value for each column of z.
using Axes = std::vector<std::vector<double>>;

// As many axes as the rows' exact rank. The first is near `best`, unless that is empty.
Axes ChooseAxes(const MergedRows& merged, RowList places, std::span<const double> best, Job& job);

// Writes a row's lead on each axis, scaled so that their sizes add up to 1, and right to 2^-32.
void Project(const MergedRows& merged, size_t place, const Axes& axes, double* leads);

// The hyperplane at these coordinates, with a bias of 0 if there is none.
std::vector<double> PlaneAt(const MergedRows& merged, const Axes& axes,
                            std::span<const double> coordinates);

// A hyperplane that seems to get all these rows right, or nothing. It adds to `work`.
std::vector<double> FindPlaneFor(const MergedRows& merged, std::vector<uint32_t> places, Axes axes,
                                 double& work, Job& job);

}  // namespace novikoff
