#include "tuner/tuning.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::tuner {
const char* name(group_status of) {
  return std::array{"confirmed", "kept", "refused", "unconfirmed",
                    "failed"}[static_cast<std::size_t>(of)];
}

double candidate::mean_speedup() const {
  double sum_of_logs = 0;
  for (const auto& cell : cells) sum_of_logs += std::log(cell.speedup);
  return std::exp(sum_of_logs / static_cast<double>(cells.size()));
}

const raced_cell& candidate::worst_cell() const {
  return *std::ranges::min_element(cells, {}, &raced_cell::speedup);
}

std::size_t candidate::unseen_cells() const {
  return std::ranges::count(cells, true, &raced_cell::is_unseen);
}

std::size_t tuning::count(group_status wanted) const {
  return std::ranges::count(groups, wanted, &group_result::status);
}
}  // namespace photofinish::tuner
