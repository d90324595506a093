#pragma once

#include "stats/precision.hpp"

#include <nvbench/criterion_manager.cuh>

namespace photofinish::harness {
inline constexpr const char* default_stopping_rule = "precise";

/// Stops once the mean is known well enough, or when more samples would cost too much. It goes by
/// wall time, since a tiny kernel's samples cost far more than they measure.
class precise_rule final : public nvbench::stopping_criterion_base {
 public:
  precise_rule();

  void set_wall_seconds(double seconds) { m_wall_seconds = seconds; }
  bool is_precise() const;
  bool has_most_samples() const;

 private:
  void do_initialize() override;
  void do_add_measurement(double seconds) override;
  bool do_is_finished() override;

  stats::mean_precision m_precision;
  double m_wall_seconds = 0;
};

nvbench::criterion_manager::criterion_list built_in_stopping_rules();
}  // namespace photofinish::harness
