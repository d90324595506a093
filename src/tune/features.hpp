#pragma once

#include "tune/space.hpp"

#include <cstddef>
#include <functional>
#include <vector>

namespace photofinish::tune {
/// One respect in which two variants can be alike.
struct feature {
  enum class effect {
    smooth,     // grows with the square of the difference
    rough,      // grows with the difference
    unordered,  // any difference counts the same
  };

  std::function<double(const variant&)> of;  // about 0 to 1
  effect kind = effect::smooth;
  double usual_weight = 1;  // before anything is measured
};

/// Each knob's place among its values, its value itself, and whether that is a power of two; and
/// the products of pairs, since a tile's size often matters more than its shape.
std::vector<feature> features_of(const space& variants);
}  // namespace photofinish::tune
