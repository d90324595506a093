#pragma once

#include <nvbench/named_values.cuh>

#include <initializer_list>
#include <string>
#include <utility>

namespace nvbench {
struct criterion_params : named_values {
  criterion_params() = default;
  criterion_params(std::initializer_list<std::pair<std::string, value_type>> values);

  /// Takes the values of those of its own parameters that `other` has.
  /// @throws std::runtime_error if their types differ.
  void set_from(const criterion_params& other);
};

/// Decides when a state has enough samples. It is asked only once `min_samples` are taken, and one
/// instance serves every state.
class stopping_criterion_base {
 public:
  stopping_criterion_base(std::string name, criterion_params params)
      : m_name(std::move(name)), m_params(params), m_defaults(std::move(params)) {}
  virtual ~stopping_criterion_base() = default;

  const std::string& get_name() const { return m_name; }
  const criterion_params& get_params() const { return m_params; }
  const criterion_params& get_default_params() const { return m_defaults; }

  void initialize(const criterion_params& params);
  void add_measurement(float64_t seconds) { do_add_measurement(seconds); }
  bool is_finished() { return do_is_finished(); }

 protected:
  virtual void do_initialize() = 0;
  virtual void do_add_measurement(float64_t seconds) = 0;
  virtual bool do_is_finished() = 0;

  std::string m_name;
  criterion_params m_params;

 private:
  criterion_params m_defaults;
};
}  // namespace nvbench
