#include "compare/files/suite.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace photofinish::compare {
namespace {
using results::both_sides;
using results::result_file;

/// Tools and spreadsheets write one float in many ways, and keep 15 digits at best.
std::string comparable(const std::string& value) {
  const auto number = parse_integer(value) ? std::nullopt : parse_number(value);
  return number ? formatted("{:.14g}", *number) : value;
}

std::string key_of(const results::state_id& id, bool by_device) {
  std::vector<std::string> axes;
  axes.reserve(id.axes.size());
  for (const auto& axis : id.axes) axes.push_back(axis.name + '\0' + comparable(axis.value));
  std::ranges::sort(axes);
  axes.push_back(id.benchmark);
  axes.push_back(by_device && id.device ? std::to_string(*id.device) : "");
  return join(axes, std::string_view("\0", 1));
}

bool uses_several_devices(const result_file& file) {
  std::set<int> used;
  for (const auto& state : file.states) {
    if (state.id.device) used.insert(*state.id.device);
  }
  return used.size() > 1;
}

/// Drivers added the maker's name to the same cards.
std::string gpus_of(const result_file& file) {
  std::vector<std::string> names;
  names.reserve(file.gpus.size());
  for (const auto& [index, gpu] : file.gpus)
    names.push_back(gpu.starts_with("NVIDIA ") ? gpu.substr(7) : gpu);
  return join(names, ", ");
}

void add_differences(const result_file& first, const result_file& other, const char* where,
                     std::vector<std::string>& found) {
  const auto compare = [&](const std::string& kind, const std::string& one,
                           const std::string& two) {
    if (one.empty() || two.empty() || one == two) return;
    found.push_back(formatted("The {} differs {}: {}, against {}.", kind, where, one, two));
  };
  compare("GPU", gpus_of(first), gpus_of(other));
  if (first.gpus.size() == 1 && other.gpus.size() == 1) {
    compare("device index", std::to_string(first.gpus.begin()->first),
            std::to_string(other.gpus.begin()->first));
  }
  for (const auto& [kind, value] : first.environment) {
    if (other.environment.contains(kind)) compare(kind, value, other.environment.at(kind));
  }
}
}  // namespace

std::vector<matched_state> match_states(const file_suite& suite) {
  const bool by_device = std::ranges::any_of(suite.runs.base, uses_several_devices) ||
                         std::ranges::any_of(suite.runs.target, uses_several_devices);
  std::vector<matched_state> matched;
  std::unordered_map<std::string, std::size_t> places;
  for (const auto one : both_sides) {
    for (const auto& file : suite.runs[one]) {
      places.reserve(file.states.size());
      matched.reserve(file.states.size());
      for (const auto& state : file.states) {
        auto key = key_of(state.id, by_device);
        auto place = places.try_emplace(key, matched.size()).first->second;
        // Two states of one file may share a key, as 1 and 1.0 do.
        if (place < matched.size() && !matched[place][one].empty() &&
            matched[place][one].back().file == &file) {
          key += '\0' + describe(state.id) + (state.id.device ? " GPU" : " CPU");
          place = places.try_emplace(key, matched.size()).first->second;
        }
        if (place == matched.size()) matched.emplace_back();
        matched[place][one].push_back({.file = &file, .state = &state});
      }
    }
  }
  return matched;
}

std::vector<std::string> machine_differences(const file_suite& suite) {
  std::vector<std::string> found;
  const auto& [base, target] = suite.runs;
  if (!base.empty() && !target.empty()) {
    add_differences(base.front(), target.front(), "between base and target", found);
  }
  for (const auto& file : base) add_differences(base.front(), file, "among base's files", found);
  for (const auto& file : target)
    add_differences(target.front(), file, "among the target's files", found);
  return found;
}
}  // namespace photofinish::compare
