#pragma once

#include "tune/search.hpp"
#include "tuner/search/baseline.hpp"

namespace photofinish::tuner {
/// How a variant did in one group. The figures are speed-ups over base.
struct standing {
  variant values;
  double mean = 1;
  double worst = 1;
  /// The mean, less what the worst cell loses beyond the tolerance.
  double merit = 1;
  bool is_whole = true;  // else it was dropped, and the figures are rough
  std::size_t final_looks = 0;

  bool is_within_tolerance() const { return merit >= mean; }
};

/// All that is known of a variant.
struct variant_record {
  std::vector<look> looks;
  std::optional<cell_look> failure;
  std::map<std::string, standing> standings;  // by group; none where it cannot win
  bool has_every_cell = false;

  /// To its end. One that failed has no standings.
  bool was_tried() const { return failure || has_every_cell; }

  /// The worst that happened to it in that group, or in any.
  tuner::outcome outcome_in(const group* only) const;
};

class scoreboard {
 public:
  /// Both outlive it.
  scoreboard(const grid& states, const baseline& base, double tolerance)
      : m_grid(&states), m_base(&base), m_tolerance(tolerance) {}

  /// A final look is one of this run's closer looks at the best.
  void add(const variant& values, const look& seen, bool is_final);

  const std::map<variant, variant_record>& records() const { return m_records; }
  tune::scores scores_of(const variant& values) const;

  /// Those that could win it, by merit.
  std::vector<standing> ranking(const group& one) const;

  /// The median of its looks at a cell; nothing if none measured it.
  std::optional<double> seconds_of(const variant& values, const std::string& key) const;

 private:
  std::optional<standing> standing_of(const variant& values, const group& one) const;

  const grid* m_grid;
  const baseline* m_base;
  double m_tolerance;
  std::map<variant, variant_record> m_records;
};
}  // namespace photofinish::tuner
