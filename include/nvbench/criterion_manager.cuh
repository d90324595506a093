#pragma once

#include <nvbench/callable.cuh>
#include <nvbench/stopping_criterion.cuh>

#include <memory>
#include <string>
#include <vector>

namespace nvbench {
struct criterion_manager {
  using criterion_list = std::vector<std::unique_ptr<stopping_criterion_base>>;

  static criterion_manager& get();

  /// @throws std::runtime_error if the name is taken.
  stopping_criterion_base& add(std::unique_ptr<stopping_criterion_base> criterion);
  /// @throws std::runtime_error if there is none of that name.
  stopping_criterion_base& get_criterion(const std::string& name) const;
  const criterion_list& get_criteria() const { return m_criteria; }

 private:
  criterion_manager();

  criterion_list m_criteria;
};
}  // namespace nvbench

/// Each of the criterion's parameters becomes a flag, `--<name> <value>`.
#define NVBENCH_REGISTER_CRITERION(Type)                                           \
  [[maybe_unused]] static ::nvbench::stopping_criterion_base& NVBENCH_DETAIL_JOIN( \
      nvbench_criterion_, __COUNTER__) =                                           \
      ::nvbench::criterion_manager::get().add(std::make_unique<Type>())
