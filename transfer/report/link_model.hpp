#pragma once

#include "transfer/report/critical_paths.hpp"

#include <optional>

namespace photofinish::transfer {
enum class schedule { serial, pipelined };

/// How long an exchange would take over a link of another speed, from what it took here.
struct link_model {
  double raw_bytes = 0;
  double wire_bytes = 0;
  double codec_seconds = 0;    // compress, then decompress
  double overlap_seconds = 0;  // both at once
  double last_steps = 1;       // the codecs' last output is one part in this many
  std::vector<std::vector<pipeline_path>> paths;  // of each exchange that was measured

  double seconds(schedule how, double link_rate) const;

  /// Below this speed compressing wins. Nothing if the data does not shrink.
  std::optional<double> break_even(schedule how) const;
};
}  // namespace photofinish::transfer
