#pragma once

#include "compare/comparison.hpp"
#include "support/progress.hpp"

#include <optional>
#include <string>

/// Wording that the views share. All of it is plain text, for each view to escape.
namespace photofinish::report {
/// Its status shows no change, but another of its metrics has one.
bool moved_otherwise(const compare::state_comparison& state);

/// "3 slower, 4 faster, 17 same"
std::string tally_phrase(const compare::comparison& result);

/// "main (1a2b3c4d)", with "+ edits" for uncommitted work.
std::string side_phrase(const compare::side_description& side);

std::string status_phrase(compare::status kind);
std::string metric_phrase(const compare::measure& metric);

/// "GPU time, CPU time; lower is better"
std::string metrics_phrase(const std::vector<const compare::state_comparison*>& states,
                           bool with_direction = true);

/// "3.648 µs", "2.95 TB/s", "64.0 MiB"
std::string value_phrase(std::optional<double> value, const std::string& unit);

/// The GPU if any state could have used it, else the CPU.
std::string machine_phrase(const results::machine& hardware);

/// These give "" for a figure that is missing.
std::string change_phrase(const compare::state_comparison& state);
std::string interval_phrase(const compare::state_comparison& state);
std::string tail_phrase(const compare::state_comparison& state);
/// Leaves out what only follows the state's own time.
/// "also peak memory 1.00 MiB to 2.00 MiB (+100.0%, worse)"
std::string others_phrase(const compare::state_comparison& state);
std::string hidden_phrase(const compare::comparison& result);

/// The suite comes first unless it is the only one, or the benchmark has its name.
std::string state_phrase(const std::string& suite, const results::state_id& id, bool one_suite);

/// Gives the states of one comparison names that are short and still tell them apart.
class state_namer {
 public:
  explicit state_namer(const compare::comparison& result);

  std::string operator()(const compare::state_comparison& state) const;
  /// With "Device" among them if the comparison has several.
  results::state_id id_to_show(const compare::state_comparison& state) const;

 private:
  bool m_one_suite;
  bool m_one_device = true;
};

results::state_id with_device_as_axis(results::state_id id);

/// Text after a label, wrapped to the screen under its own first word. It ends with a newline.
std::string paragraph(const std::string& label, const std::string& text, const terminal& screen);

enum class tone { bad, good, doubtful, plain };

/// In bold and colour, on a terminal that has them.
std::string emphasised(const std::string& text, tone mood, const terminal& screen);
}  // namespace photofinish::report
