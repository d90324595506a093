#include "transfer/report/link_model.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::transfer {
double link_model::seconds(schedule how, double link_rate) const {
  const double on_wire = wire_bytes / link_rate;
  const double in_turn = codec_seconds + on_wire;
  if (how == schedule::serial) return in_turn;
  // Either the link is always busy but for the first wave's coding, or the codecs are but for the
  // way of their last output.
  const double overlap = std::min(overlap_seconds, codec_seconds);
  return std::max(on_wire + codec_seconds / std::max(waves, 1.0),
                  overlap + (in_turn - overlap) / std::max(last_steps, 1.0));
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
