#pragma once

#include "harness/options/flags.hpp"

/// What the files that define flags share.
namespace photofinish::harness {
using nvbench::benchmark_base;
using flag_text = const std::string&;
using action = decltype(flag::apply);

inline action adjusts(const std::function<void(benchmark_base&, flag_text value)>& change) {
  return [change](command_line& line, flag_text typed, flag_text value) {
    line.benchmarks.adjust(typed, [=](benchmark_base& benchmark) { change(benchmark, value); });
  };
}

template <typename Setter, typename Parser>
action sets(Setter setter, Parser parse) {
  return adjusts(
      [=](benchmark_base& benchmark, flag_text value) { (benchmark.*setter)(parse(value)); });
}

template <typename Setter>
action turns_on(Setter setter) {
  return sets(setter, [](flag_text) { return true; });
}

std::vector<flag> device_flags();
std::vector<flag> measuring_flags();
/// One for each parameter of each stopping criterion.
std::vector<flag> criterion_flags();
}  // namespace photofinish::harness
