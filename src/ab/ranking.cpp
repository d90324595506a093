#include "ab/ranking.hpp"

#include "ab/likeness.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace photofinish::ab {
namespace {
/// A suite is raced for a file if it is at least this like it, beside the suite that is most so.
constexpr double share_of_best = 0.6;

/// The strongest case that any one changed file makes for a suite.
struct claim {
  bool is_singled_out = false;
  reach how = reach::none;
  double score = 0;
  std::size_t file = 0;
  bool is_by_likeness = false;

  bool outweighs(const claim& other) const {
    return std::tie(is_singled_out, how, score) >
           std::tie(other.is_singled_out, other.how, other.score);
  }
};

/// What one file says of each suite.
std::vector<claim> claims_of(std::size_t file, const std::vector<candidate>& suites,
                             const std::vector<likeness::measure>& alike) {
  std::vector<claim> claims(suites.size());
  std::size_t users = 0;
  bool has_owner = false;
  double best = 0;
  for (std::size_t suite = 0; suite < suites.size(); ++suite) {
    const auto how = suites[suite].reached[file];
    if (how == reach::none) continue;
    claims[suite] = {.how = how, .score = alike[suite].score, .file = file};
    has_owner |= how == reach::own;
    if (how == reach::unknown) continue;
    ++users;
    if (alike[suite].is_telling) best = std::max(best, alike[suite].score);
  }
  for (auto& one : claims) {
    if (one.how < reach::used) continue;
    const bool is_certain = one.how == reach::own || users <= few_suites;
    one.is_by_likeness = !is_certain && !has_owner && best > 0 && one.score >= share_of_best * best;
    one.is_singled_out = is_certain || one.is_by_likeness;
  }
  return claims;
}

std::string reason_for(const claim& strongest, const std::string& file) {
  if (strongest.how == reach::own) return formatted("its source {} changed", file);
  if (strongest.how == reach::unknown) return formatted("{} changed, which may affect it", file);
  if (strongest.is_by_likeness) return formatted("{} changed, whose path is like its own", file);
  return formatted("{} changed, which its build can use", file);
}
}  // namespace

ranking rank(const std::vector<candidate>& suites, const std::vector<std::string>& changed) {
  likeness alike;
  for (const auto& suite : suites) alike.add_suite(suite.name, suite.sources);

  ranking ranked;
  std::vector<claim> strongest(suites.size());
  std::size_t placed_files = 0;
  for (std::size_t file = 0; file < changed.size(); ++file) {
    const auto claims = claims_of(file, suites, alike.to(changed[file]));
    for (std::size_t suite = 0; suite < suites.size(); ++suite) {
      if (claims[suite].outweighs(strongest[suite])) strongest[suite] = claims[suite];
    }
    if (std::ranges::any_of(claims, &claim::is_singled_out)) {
      ++placed_files;
    } else if (std::ranges::count(claims, reach::used, &claim::how) > 0) {
      ranked.stray_files.push_back(changed[file]);
    }
  }

  const auto reached = suites.size() - std::ranges::count(strongest, reach::none, &claim::how);
  // A change that is as much to shared code as to any one subject can show anywhere.
  const bool narrows = reached > few_suites && placed_files > ranked.stray_files.size();
  if (!narrows) ranked.stray_files.clear();

  std::vector<std::size_t> order(suites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order,
                           [&](auto a, auto b) { return strongest[a].outweighs(strongest[b]); });
  for (const auto suite : order) {
    const auto& one = strongest[suite];
    const auto& name = suites[suite].name;
    if (one.how == reach::none) {
      ranked.unreached.push_back(name);
    } else if (narrows && !one.is_singled_out) {
      ranked.unlike.push_back(name);
    } else {
      ranked.picks.push_back({.name = name, .reason = reason_for(one, changed[one.file])});
    }
  }
  return ranked;
}
}  // namespace photofinish::ab
