#include "harness/axes.hpp"
#include "harness/measure/stopping_rules.hpp"
#include "harness/options/flag_actions.hpp"
#include "support/axis_spec.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

namespace photofinish::harness {
namespace {
/// In the API these are ratios.
bool takes_percent(flag_text criterion, flag_text parameter) {
  return parameter == "max-noise" ||
         (criterion == default_stopping_rule && parameter == "max-error");
}

float single_value(flag_text value) { return static_cast<float>(real_value(value)); }

void set_criterion_parameter(benchmark_base& benchmark, flag_text name, flag_text value) {
  benchmark.get_settings().imply_criterion(name);
  const auto& criterion = benchmark.get_stopping_criterion();
  if (!benchmark.has_criterion_param(name)) {
    throw bad_input(formatted("the stopping criterion '{}' has no such parameter", criterion));
  }
  using enum nvbench::named_values::type;
  const auto type = benchmark.get_criterion_params().get_type(name);
  const double unit = takes_percent(criterion, name) ? 0.01 : 1;
  if (type == int64) benchmark.set_criterion_param_int64(name, integer_value(value));
  if (type == float64) benchmark.set_criterion_param_float64(name, real_value(value) * unit);
  if (type == string) benchmark.set_criterion_param_string(name, value);
  if (name == "target-samples" && type == int64 && integer_value(value) <= 0) {
    throw bad_input("it must be positive");
  }
}

void choose_criterion(command_line& line, flag_text typed, flag_text name) {
  // It resets the parameters, which would quietly undo the flags before it.
  if (line.benchmarks.mention_criterion()) {
    throw bad_input(typed + ": give it once for each -b, and before the criterion's parameters");
  }
  sets(&benchmark_base::set_stopping_criterion, std::identity{})(line, typed, name);
}

flag parameter_flag(const nvbench::stopping_criterion_base& criterion, flag_text name) {
  const bool percent = takes_percent(criterion.get_name(), name);
  const auto& usual = criterion.get_default_params().get_value(name);
  const auto* ratio = percent ? std::get_if<double>(&usual) : nullptr;
  return {{"--" + name},
          percent ? "PERCENT" : "VALUE",
          formatted("A parameter of the '{}' criterion ({}).", criterion.get_name(),
                    ratio != nullptr ? formatted("{:g}", *ratio * 100) : exact_text(usual)),
          [name](command_line& line, flag_text typed, flag_text value) {
            line.benchmarks.mention_criterion();
            line.benchmarks.adjust(typed, [=](benchmark_base& benchmark) {
              set_criterion_parameter(benchmark, name, value);
            });
          }};
}
}  // namespace

std::vector<flag> criterion_flags() {
  std::vector<flag> flags;
  for (const auto& criterion : nvbench::criterion_manager::get().get_criteria()) {
    for (const auto& name : criterion->get_default_params().get_names()) {
      flags.push_back(parameter_flag(*criterion, name));
    }
  }
  return flags;
}

std::vector<flag> measuring_flags() {
  return {
      {{"--min-samples"},
       "COUNT",
       "Take at least this many samples (10).",
       sets(&benchmark_base::set_min_samples, integer_value)},
      {{"--timeout"},
       "SECONDS",
       "End each measurement after this wall time (15).",
       sets(&benchmark_base::set_timeout, real_value)},
      {{"--skip-time"},
       "SECONDS",
       "Skip states whose warm-up is shorter than this.",
       sets(&benchmark_base::set_skip_time, real_value)},
      {{"--cold-warmup-runs"},
       "COUNT",
       "Unrecorded runs before the samples (1).",
       sets(&benchmark_base::set_cold_warmup_runs, integer_value)},
      {{"--cold-max-warmup-walltime"},
       "SECONDS",
       "End the warm-up after this wall time.",
       sets(&benchmark_base::set_cold_max_warmup_walltime, real_value)},
      {{"--batch-target-time"},
       "SECONDS",
       "GPU time to spend on a batch measurement (0.02 with the default criterion, else 0.5).",
       sets(&benchmark_base::set_batch_target_time, real_value)},
      {{"--no-batch"}, "", "Take cold samples only.", turns_on(&benchmark_base::set_skip_batched)},
      {{"--throttle-threshold"},
       "PERCENT",
       "Retry samples taken below this share of the default SM clock (75); 0 keeps them all.",
       sets(&benchmark_base::set_throttle_threshold,
            [](flag_text value) { return single_value(value) / 100; })},
      {{"--throttle-recovery-delay"},
       "SECONDS",
       "Let the GPU rest this long before a retry (0.05).",
       sets(&benchmark_base::set_throttle_recovery_delay, single_value)},
      {{"--timer"},
       "NAME",
       "What times the GPU: events (the default), cupti for the kernels alone, or graph for "
       "replays of a CUDA graph with a warm cache.",
       sets(&benchmark_base::set_timer, std::identity{})},
      {{"--peak-memory"},
       "",
       "Report the most device memory that each state holds at once.",
       turns_on(&benchmark_base::set_collects_peak_memory)},
      {{"--deadline"},
       "SECONDS",
       "Fail a state that goes this long without a launch or an end (600); 0 for no limit.",
       sets(&benchmark_base::set_deadline, real_value)},
      // The supervisor has seen this flag and --profile before main began.
      {{"--no-isolation"},
       "",
       "Run in one process, which a crash then ends.",
       [](command_line&, flag_text, flag_text) {}},
      {{"--profile"},
       "",
       "Launch each state once, in one process, for a profiler.",
       adjusts([](benchmark_base& benchmark, flag_text) {
         benchmark.set_run_once(true).set_disable_blocking_kernel(true);
       })},
      {{"--stopping-criterion"},
       "NAME",
       "The rule that ends sampling: precise (the default), stdrel, entropy or sample-count. Its "
       "parameters follow it; without this flag, a parameter chooses its own criterion.",
       choose_criterion},
  };
}
}  // namespace photofinish::harness
