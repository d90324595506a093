#pragma once

#include "compare/comparison.hpp"
#include "compare/files/estimate.hpp"

#include <optional>

namespace photofinish::compare {
enum class rule { drift, classic };

struct rule_settings {
  compare::rule rule = rule::drift;
  std::optional<double> threshold;
  std::optional<double> drift;  // replaces the default allowance

  double smallest_change() const { return threshold.value_or(rule == rule::classic ? 0.05 : 0.01); }
};

struct ruling {
  enum class outcome { rose, fell, same, borderline, too_noisy };

  ruling::outcome found = outcome::same;
  std::optional<double> delta;  // none from a base of 0
  std::optional<change> interval;
  double allowance = 0;
  double threshold = 0;  // below which it can be the same
};

/// Tells whether a value moved. All the states of one comparison share one judge.
class judge {
 public:
  explicit judge(const rule_settings& settings) : m_settings(settings) {}

  /// Show it every state's pair before asking about any.
  void learn(const estimate& base, const estimate& target);

  ruling operator()(const estimate& base, const estimate& target);

  /// The rule, as a sentence.
  std::string method() const;

 private:
  ruling by_drift(const estimate& base, const estimate& target, double size);
  estimate steadied(estimate one) const;
  double allowance(const estimate& base, const estimate& target);
  double shared_tail() const;

  rule_settings m_settings;
  std::size_t m_states = 0;
  double m_repeat_squares = 0;  // in units of each state's default
  std::size_t m_repeat_freedom = 0;
  double m_noise_squares = 0;  // of the estimates with few samples
  std::size_t m_with_few_samples = 0;
};
}  // namespace photofinish::compare
