#pragma once

#include "tune/gaussian_process.hpp"
#include "tune/search.hpp"
#include "tune/untried.hpp"

#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace photofinish::tune {
/// Chooses the variant with the most to promise for one group, taking the groups in turn.
class guide {
 public:
  guide(const space& variants, std::mt19937_64& random);

  void learn(const variant& tried, const scores& result);
  void await(const variant& proposed) { m_awaited.insert(proposed); }
  std::optional<variant> choose(untried& left);

 private:
  struct evidence {
    std::vector<variant> variants;  // those that worked, best first; then those that failed
    std::vector<double> scores;     // of those that worked
  };
  struct group_models {
    gaussian_process speed;
    gaussian_process success;
  };

  evidence evidence_of(const std::string& group);
  std::vector<variant> candidates_near(const evidence& seen, untried& left);
  variant most_novel(const std::vector<variant>& candidates) const;
  std::vector<double> promise_of(const std::vector<variant>& candidates, const evidence& seen,
                                 group_models& models);

  const space& m_space;
  std::mt19937_64& m_random;
  std::vector<feature> m_features;
  std::map<variant, scores> m_results;
  std::set<variant> m_awaited;
  std::map<std::string, group_models> m_groups;
  std::size_t m_turn = 0;
};
}  // namespace photofinish::tune
