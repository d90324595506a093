#include "transfer/report/link_model.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::transfer {
double link_model::seconds(schedule how, double link_rate) const {
  const double on_wire = wire_bytes / link_rate;
  const double in_turn = codec_seconds + on_wire;
  if (how == schedule::serial) return in_turn;
  // The slower of the codecs and the link is always busy. Of the rest, one wave's share shows,
  // while the pipeline fills and drains.
  const double slowest = std::max(std::min(overlap_seconds, codec_seconds), on_wire);
  return slowest + (in_turn - slowest) / std::max(waves, 1.0);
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
