#pragma once

#include "review/benchmark/program.hpp"
#include "review/benchmark/timed_stream.hpp"

#include <memory>

namespace photofinish::review {
/// A launcher's body, or that of a helper which it calls.
struct frame {
  stretch body;
  name_set streams;  // the names that hold the timed stream
  name_set timers;
};

/// A call that a launcher makes, itself or through helpers.
struct step : call {
  std::shared_ptr<const frame> in;
  bool is_timed = false;
  bool is_followed = false;  // its own steps come next
  bool is_direct = false;    // not made by a helper

  bool starts_timer() const { return name == "start" && in->timers.contains(object); }
  bool stops_timer() const { return name == "stop" && in->timers.contains(object); }
};

/// What is given to one `state.exec`.
struct launcher {
  position at = 0;  // of `exec`
  const declaration* owner = nullptr;
  stretch body;
  name_set tags;
  bool are_tags_known = true;
  timed_stream stream;
  std::vector<step> steps;

  bool has_tag(std::string_view tag) const { return tags.contains(tag); }
};

/// Those that are lambdas, functions or function objects of the program.
std::vector<launcher> launchers_in(const program& source);
}  // namespace photofinish::review
