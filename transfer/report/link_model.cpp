#include "transfer/report/link_model.hpp"

#include "stats/estimators.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::transfer {
double link_model::seconds(schedule how, double link_rate) const {
  const double in_turn = codec_seconds + wire_bytes / link_rate;
  if (how == schedule::serial) return in_turn;

  std::vector<double> longest(std::max<std::size_t>(paths.size(), 1));
  for (std::size_t at = 0; at < paths.size(); ++at) {
    for (const auto& path : paths[at]) longest[at] = std::max(longest[at], path.seconds(link_rate));
  }
  // The paths leave out that the two codecs may share a processor.
  const double overlap = std::min(overlap_seconds, codec_seconds);
  const double codecs_busy = overlap + (in_turn - overlap) / std::max(last_steps, 1.0);
  // Lanes on a GPU finish in a few different orders, between which a median would jump.
  return std::min(in_turn, std::max(stats::trimmed_mean(longest), codecs_busy));
}

std::optional<double> link_model::break_even(schedule how) const {
  if (wire_bytes >= raw_bytes) return std::nullopt;
  double pays = 1e-3;
  double loses = 1e18;
  for (int step = 0; step < 64; ++step) {
    const double rate = std::sqrt(pays * loses);
    (seconds(how, rate) < raw_bytes / rate ? pays : loses) = rate;
  }
  return pays;
}
}  // namespace photofinish::transfer
