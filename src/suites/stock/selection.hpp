#pragma once

#include "support/axis_spec.hpp"

#include <string>
#include <vector>

namespace photofinish::suites {
/// A command line, with its `-b` and `-a` taken apart. A stock program is told state by state what
/// to run, so they are applied here, with the meaning that NVBench gives them.
struct selection {
  struct scope {
    std::string benchmark;  // a name or an index
    std::vector<axis_spec> axes;
    std::vector<std::string> others;
  };

  scope global;               // up to the first -b; its `others` begin with the program
  std::vector<scope> chosen;  // one for each -b

  /// @throws bad_input for an `-a` that is malformed.
  static selection parse(const std::vector<std::string>& arguments);
};

/// Whether `value` is one of the whole numbers that an `-a` asks for.
bool asks_for_integer(const axis_spec& spec, const std::string& value);

/// The arguments without any `-b` and `-a`, whatever their values.
std::vector<std::string> without_selection(const std::vector<std::string>& arguments);
}  // namespace photofinish::suites
