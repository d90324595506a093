#pragma once

#include "tune/record.hpp"
#include "tune/search.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

namespace photofinish::tune {
/// Runs searches on a record in place of a GPU. A variant that is not in the record is not allowed.
class replay {
 public:
  /// A variant is near the best if it takes at most this much longer.
  static constexpr double tolerance = 0.01;

  /// @throws bad_input if no variant has a score.
  explicit replay(const record& measured);

  std::size_t size() const { return m_scores.size(); }
  std::size_t near_best() const;

  /// The trials up to and including the first near the best, failed ones too, from no starting
  /// point. Results come back in order, with `outstanding` proposals out at a time.
  /// Nothing if it takes more than `most`.
  std::optional<std::size_t> trials_needed(strategy kind, std::uint64_t seed, std::size_t most,
                                           std::size_t outstanding = 1) const;

 private:
  space m_space;
  std::map<variant, double> m_scores;  // 0 if it failed
  double m_least_near_best = 0;
};
}  // namespace photofinish::tune
