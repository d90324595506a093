#include "bindings.hpp"

namespace photofinish::python {
namespace {
using benchmark = nvbench::benchmark_base;

template <typename Owner, typename... Arguments>
auto before_running(benchmark& (Owner::*change)(Arguments...)) {
  return [change](benchmark& self, Arguments... arguments) -> benchmark& {
    require_no_run_yet();
    return (self.*change)(std::forward<Arguments>(arguments)...);
  };
}
}  // namespace

void bind_benchmark(nb::module_& module) {
  nb::class_<benchmark> type(module, "Benchmark", "A function with axes. Its setters chain.");
  const auto chain = [&type](const char* name, auto change, auto... arguments) {
    type.def(name, change, nb::arg(arguments)..., nb::rv_policy::reference);
  };
  const auto setter = [&chain](const char* name, auto member, auto... arguments) {
    chain(name, before_running(member), arguments...);
  };
  const auto add_int64_axis = [](benchmark& self, std::string name,
                                 const std::vector<std::int64_t>& values) -> benchmark& {
    require_no_run_yet();
    return self.add_int64_axis(std::move(name), values);
  };

  type.def("get_name", &benchmark::get_name);
  chain("add_int64_axis", add_int64_axis, "name", "values");
  setter("add_int64_power_of_two_axis", &benchmark::add_int64_power_of_two_axis, "name", "values");
  setter("add_float64_axis", &benchmark::add_float64_axis, "name", "values");
  setter("add_string_axis", &benchmark::add_string_axis, "name", "values");
  setter("set_criterion_param_int64", &benchmark::set_criterion_param_int64, "name", "value");
  setter("set_criterion_param_float64", &benchmark::set_criterion_param_float64, "name", "value");
  setter("set_criterion_param_string", &benchmark::set_criterion_param_string, "name", "value");
  setter("set_name", &benchmark::set_name, "name");
  setter("set_is_cpu_only", &benchmark::set_is_cpu_only, "is_cpu_only");
  setter("set_run_once", &benchmark::set_run_once, "run_once");
  setter("set_skip_time", &benchmark::set_skip_time, "duration_seconds");
  setter("set_timeout", &benchmark::set_timeout, "duration_seconds");
  setter("set_batch_target_time", &benchmark::set_batch_target_time, "duration_seconds");
  setter("set_throttle_threshold", &benchmark::set_throttle_threshold, "threshold");
  setter("set_throttle_recovery_delay", &benchmark::set_throttle_recovery_delay, "delay_seconds");
  setter("set_stopping_criterion", &benchmark::set_stopping_criterion, "criterion");
  setter("set_min_samples", &benchmark::set_min_samples, "count");
  setter("set_cold_warmup_runs", &benchmark::set_cold_warmup_runs, "count");
  setter("set_cold_max_warmup_walltime", &benchmark::set_cold_max_warmup_walltime,
         "duration_seconds");
}
}  // namespace photofinish::python
