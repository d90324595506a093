#include "harness/options/flags.hpp"

#include "harness/options/axis_spec.hpp"
#include "harness/output/json.hpp"
#include "harness/output/markdown.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <nvbench/criterion_manager.cuh>
#include <nvbench/device_manager.cuh>

#include <algorithm>

namespace photofinish::harness {
namespace {
using nvbench::benchmark_base;
using text = const std::string&;
using action = decltype(flag::apply);

constexpr const char* axis_help = R"(-a NAME=VALUES replaces the values of an axis:

  -a N=1024              one value; 1e6 and 2^20 work too
  -a N=[1,2,4]           a list
  -a N=[0:100:10]        start, stop (inclusive) and stride, on a numeric axis
  -a N[pow2]=[16:24:4]   exponents of 2, on an int64 axis
  -a T=[I32,F32]         some of the types that a type axis declares

Before the first -b it applies to every benchmark that runs, and each must have
that axis. After a -b it applies to that benchmark alone.
)";

std::string help_text() {
  std::string help =
      "Runs this program's benchmarks. Flags that adjust benchmarks apply to all of\n"
      "them before the first -b, and afterwards to the latest -b alone.\n\n";
  for (const auto& known : all_flags()) {
    help += "  " + std::string(trimmed(join(known.names, ", ") + " " + known.value_name)) + "\n";
    for (const auto& line : wrapped(known.help, 72)) help += "      " + line + "\n";
  }
  return help;
}

action answers(std::string (*make)()) {
  return [make](command_line& line, text, text) { line.answer = make(); };
}

action adds_output(output_format format) {
  return [format](command_line& line, text, text destination) {
    line.outputs.requested.push_back({.format = format, .destination = destination});
  };
}

action adjusts(const std::function<void(benchmark_base&, text value)>& change) {
  return [change](command_line& line, text typed, text value) {
    line.benchmarks.adjust(typed, [=](benchmark_base& benchmark) { change(benchmark, value); });
  };
}

template <typename Setter, typename Parser>
action sets(Setter setter, Parser parse) {
  return adjusts([=](benchmark_base& benchmark, text value) { (benchmark.*setter)(parse(value)); });
}

void set_axis(benchmark_base& benchmark, text value) {
  const auto spec = axis_spec::parse(value);
  std::vector<std::string> names;
  for (auto& axis : benchmark.get_axes()) {
    if (axis.name == spec.name) return spec.apply(axis);
    names.push_back(axis.name);
  }
  throw bad_input(not_among("axis", spec.name, names));
}

void set_devices(benchmark_base& benchmark, text value) {
  const auto ids = value == "all" ? std::vector<std::int64_t>{} : integer_values(value);
  if (benchmark.get_is_cpu_only()) return;
  const auto& manager = nvbench::device_manager::get();
  benchmark.set_devices(value == "all" ? manager.get_devices()
                                       : std::vector<nvbench::device_info>{});
  for (const auto id : ids) {
    benchmark.add_device(manager.get_device(static_cast<int>(std::clamp<long>(id, -1, 1 << 30))));
  }
}

void set_criterion_parameter(benchmark_base& benchmark, text name, text value) {
  if (!benchmark.has_criterion_param(name)) {
    throw bad_input(formatted("the stopping criterion '{}' has no such parameter",
                              benchmark.get_stopping_criterion()));
  }
  using enum nvbench::named_values::type;
  const auto type = benchmark.get_criterion_params().get_type(name);
  const double unit = name == "max-noise" ? 0.01 : 1;
  if (type == int64) benchmark.set_criterion_param_int64(name, integer_value(value));
  if (type == float64) benchmark.set_criterion_param_float64(name, real_value(value) * unit);
  if (type == string) benchmark.set_criterion_param_string(name, value);
}

void choose_criterion(command_line& line, text typed, text name) {
  // It resets the parameters, which would quietly undo the flags before it.
  if (line.benchmarks.mention_criterion()) {
    throw bad_input(typed + ": give it once for each -b, and before the criterion's parameters");
  }
  sets(&benchmark_base::set_stopping_criterion, std::identity{})(line, typed, name);
}

void add_criterion_flags(std::vector<flag>& flags) {
  for (const auto& criterion : nvbench::criterion_manager::get().get_criteria()) {
    for (const auto& name : criterion->get_default_params().get_names()) {
      flags.push_back({{"--" + name},
                       name == "max-noise" ? "PERCENT" : "VALUE",
                       formatted("A parameter of the '{}' criterion.", criterion->get_name()),
                       [name](command_line& line, text typed, text value) {
                         line.benchmarks.mention_criterion();
                         line.benchmarks.adjust(typed, [=](benchmark_base& benchmark) {
                           set_criterion_parameter(benchmark, name, value);
                         });
                       }});
    }
  }
}

const nvbench::benchmark_vector& registered() {
  return nvbench::benchmark_manager::get().get_benchmarks();
}
}  // namespace

std::vector<flag> all_flags() {
  std::vector<flag> flags{
      {{"-h", "--help"}, "", "Print this and exit.", answers(help_text)},
      {{"--help-axes", "--help-axis"}, "", "Explain -a and exit.", answers([] {
         return std::string(axis_help);
       })},
      {{"--version"}, "", "Print the version and exit.", answers([] {
         return formatted("NVBench v0.1.0 (photofinish:{})\n", version());
       })},
      {{"-l", "--list"}, "", "List the devices and benchmarks, and exit.", answers([] {
         return markdown_listing(registered());
       })},
      {{"--jsonlist-benches"}, "", "List the benchmarks as JSON, and exit.", answers([] {
         return json_listing(registered());
       })},
      {{"--jsonlist-devices"},
       "",
       "List the devices as JSON, and exit.",
       answers(json_device_listing)},
      {{"-b", "--benchmark"},
       "NAME|INDEX",
       "Run this benchmark, or those whose whole name matches this regular expression. Repeatable; "
       "the default is all.",
       [](command_line& line, text, text name) { line.benchmarks.select(name); }},
      {{"-a", "--axis"},
       "NAME=VALUES",
       "Replace an axis's values: see --help-axes.",
       adjusts(set_axis)},
      {{"-d", "--devices", "--device"},
       "IDS",
       "0, 0,1, [0:3] or all (the default).",
       adjusts(set_devices)},
      {{"--md", "--markdown"},
       "FILE",
       "Write Markdown to a file, stdout or stderr.",
       adds_output(output_format::markdown)},
      {{"--json"},
       "FILE",
       "Write JSON to a file, stdout or stderr.",
       adds_output(output_format::json)},
      {{"--csv"},
       "FILE",
       "Write CSV to a file, stdout or stderr.",
       adds_output(output_format::csv)},
      {{"-q", "--quiet"},
       "",
       "Leave out the Markdown that goes to stdout by default.",
       [](command_line& line, text, text) { line.outputs.quiet = true; }},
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
       "GPU time to spend on a batch measurement (0.5).",
       sets(&benchmark_base::set_batch_target_time, real_value)},
      {{"--no-batch"},
       "",
       "Take cold samples only.",
       sets(&benchmark_base::set_skip_batched, [](text) { return true; })},
      {{"--stopping-criterion"},
       "NAME",
       "The rule that ends sampling. Its parameters follow it.",
       choose_criterion},
  };
  add_criterion_flags(flags);
  return flags;
}
}  // namespace photofinish::harness
