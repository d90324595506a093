#include "store/phrases.hpp"

#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace photofinish::store {
std::string platform_phrase(const platform& on) {
  auto text = on.processor().empty() ? "Unknown machine" : on.processor();
  if (!on.driver.empty()) text += ", driver " + on.driver;
  if (!on.cuda.empty()) text += " (CUDA " + on.cuda + ")";
  if (!on.toolkit.empty()) text += ", toolkit " + on.toolkit;
  return text;
}

std::string revision_phrase(const revision& raced) {
  if (raced.side.sha.empty()) return shortened(raced.side.label, 24);
  const auto sha = abbreviated(raced.side.sha);
  if (raced.pull_request != 0) return formatted("{} (PR {})", sha, raced.pull_request);
  return raced.is_commit() ? sha : sha + " + edits";
}

std::string step_phrase(const step& one) {
  return (one.delta ? format_change(*one.delta) + " " : "") + report::status_phrase(one.status) +
         (one.accepted ? " (accepted)" : "");
}

std::string name_of(const trend& one) {
  return report::state_phrase(one.state.suite, one.state.name, false);
}
}  // namespace photofinish::store
