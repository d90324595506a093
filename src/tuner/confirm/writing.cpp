#include "tuner/confirm/writing.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::tuner {
namespace {
std::string provenance(const study& subject, const candidate& winner) {
  strings setting{subject.gpu.empty() ? subject.cpu : subject.gpu};
  if (!subject.driver.empty()) setting.push_back("driver " + subject.driver);
  setting.push_back(subject.toolkit);
  std::erase(setting, "");
  return formatted(
      "photofinish tune {}, on {}. Speed-up over the policy before, in {} ({} unseen): mean "
      "{:.3f}, worst {:.3f}.",
      subject.benchmark, join(setting, ", "), counted(winner.cells.size(), "cell"),
      winner.unseen_cells(), winner.mean_speedup(), winner.worst_cell().speedup);
}
}  // namespace

void write_header(tuning& result, const tune::policy_header& as_raced, const fs::path& file,
                  const strings& axis_names) {
  tune::policy_header header(read_file(file, most_source_bytes), result.header, result.variants,
                             axis_names);
  const bool was_edited = header.text() != as_raced.text();
  for (const auto& one : result.groups) {
    if (one.status() != group_status::confirmed) continue;
    if (header.find(one.group.key) != as_raced.find(one.group.key)) {
      throw bad_input(formatted(
          "its entry for {} was edited meanwhile. Run it again to race the winner against that",
          one.group.name));
    }
    const auto& winner = one.candidates.front();
    header.set(one.group.key, winner.searched.values, provenance(result.study, winner));
  }
  write_file(file, header.text());
  if (was_edited) {
    result.notes.emplace_back(
        "The header was edited meanwhile. The edits stay, but were not raced.");
  }
}

std::string filled_in(const tune::user_template& form, const group_result& one, int sm) {
  if (one.status() != group_status::confirmed) return "";
  const auto& winner = one.candidates.front();
  std::string text;
  for (const auto& axes : one.group.combinations) {
    text += form.render({.sm = sm,
                         .axes = axes,
                         .values = winner.searched.values,
                         .mean_speedup = winner.mean_speedup(),
                         .worst_speedup = winner.worst_cell().speedup});
  }
  return text;
}
}  // namespace photofinish::tuner
