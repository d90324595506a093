#include "store/history.hpp"

#include "repo/git.hpp"
#include "saved/saved.hpp"
#include "store/history_file.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::store {
namespace {
using access = history_file::access;
constexpr const char* turned_off = "off";

std::string choice_or_variable(const std::string& choice) {
  return choice.empty() ? environment_variable("PHOTOFINISH_HISTORY") : choice;
}

/// FNV-1a, since std::hash may differ between releases.
std::uint64_t lasting_hash(const std::string& text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

/// A clone's worktrees share it.
fs::path usual_file() {
  const auto common = repo::git{.directory = "."}.attempt({"rev-parse", "--git-common-dir"});
  if (!common) throw bad_input("this is no git repository, so name a file with --history");
  const auto clone = fs::canonical(*common);
  return data_folder("--history") / "history" /
         formatted("{}-{:016x}.sqlite", file_name_for(clone.parent_path().filename().string()),
                   lasting_hash(clone.string()));
}

/// Empty if it belongs in a history.
std::string objection_to(const compare::comparison& race) {
  if (race.kind != compare::source::race) return "it compares saved files, and is no race";
  if (race.shard) return "it is one shard of a race; import the merged race";
  if (!race.unfinished.empty() && !race.lacks_only_confirmation()) return "it did not finish";
  if (race.states.empty()) return "it has no states";
  return "";
}

std::size_t write(batch& races, const fs::path& file) {
  history_file history(file, access::write);
  const auto added = history.add(races);
  history.commit();
  return added;
}

std::vector<fs::path> comparisons_at(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> found;
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    if (entry.path().filename() == "comparison.json") found.push_back(entry.path());
  }
  if (found.empty()) throw bad_input("there is no comparison.json in or under " + path.string());
  std::ranges::sort(found);
  return found;
}
}  // namespace

fs::path chosen_file(const std::string& choice) {
  const auto chosen = choice_or_variable(choice);
  if (chosen == turned_off) throw bad_input("the history is off; name a file with --history");
  return chosen.empty() ? usual_file() : fs::path(chosen);
}

void record(const compare::comparison& race, const std::string& choice) {
  const auto chosen = choice_or_variable(choice);
  const bool has_a_file = !chosen.empty() || !race.sides.target.sha.empty();
  if (chosen == turned_off || !has_a_file || !objection_to(race).empty()) return;
  try {
    batch one;
    one.add(race);
    write(one, chosen_file(chosen));
  } catch (const std::exception& error) {
    progress::warn(formatted("the race was not recorded in the history: {}", error.what()));
  }
}

std::string import_races(const std::vector<std::string>& paths, const fs::path& file) {
  batch races;
  std::size_t left_out = 0;
  for (const auto& path : paths) {
    for (const auto& found : comparisons_at(path)) {
      const auto content = saved::open(found, {}, formats::samples::leave, {});
      const auto* race = std::get_if<compare::comparison>(&content);
      if (race == nullptr) throw bad_input(found.string() + " is a run, not a saved comparison");
      if (const auto objection = objection_to(*race); !objection.empty()) {
        progress::warn(formatted("{} is left out: {}", found.string(), objection));
        ++left_out;
      } else {
        races.add(*race);
      }
    }
  }
  if (races.size() == 0) throw bad_input("there is no finished race to import");
  const auto added = write(races, file);
  return formatted("Imported {} into {}; {} already there, {} left out.", counted(added, "race"),
                   file.string(), races.size() - added, left_out);
}

trends read_trends(const fs::path& file, const saved::state_filter& filter) {
  const auto nothing = formatted(
      "there is no race in {} yet. `photofinish ab` records its races, and --import "
      "adds saved ones",
      file.string());
  if (!fs::exists(file)) throw bad_input(nothing);
  history_file history(file, access::read);
  auto states = history.states();
  if (states.empty()) throw bad_input(nothing);
  filter.apply(states, &state_record::name);
  auto found = trends_in(history, history.races(), states);
  if (found.series.empty())
    throw bad_input("no race in " + file.string() + " measured these states");
  return found;
}

std::string last_raced(const fs::path& file) {
  return fs::exists(file) ? last_raced_commit(history_file(file, access::read).races()) : "";
}
}  // namespace photofinish::store
