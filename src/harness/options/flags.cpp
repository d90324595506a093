#include "harness/options/flags.hpp"

#include "harness/axes.hpp"
#include "harness/options/flag_actions.hpp"
#include "harness/options/state_filter.hpp"
#include "harness/output/json.hpp"
#include "harness/output/markdown.hpp"
#include "protocol/messages.hpp"
#include "support/axis_spec.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace photofinish::harness {
namespace {
constexpr const char* axis_help = R"(-a NAME=VALUES replaces the values of an axis:

  -a N=1024              one value; 1e6 and 2^20 work too
  -a N=[1,2,4]           a list
  -a N=[0:100:10]        start, stop (inclusive) and stride, on a numeric axis
  -a N[pow2]=[16:24:4]   exponents of 2, on an int64 axis
  -a T=[I32,F32]         some of the types that a type axis declares

Before the first -b it applies to every benchmark that runs, and each must have
that axis. After a -b it applies to that benchmark alone.

--zip rows,columns pairs the first values of those axes, then the second, and
so on. --filter keeps some of the states that the axes make:

  --filter 'N>=2^20'               = != < <= > >= with a value or another axis
  --filter 'T~F(32|64)'            a regular expression for the whole value
  --filter 'T=I8 || rows<columns'  && binds more tightly than ||
)";

const nvbench::benchmark_vector& registered() {
  return nvbench::benchmark_manager::get().get_benchmarks();
}

std::string examples_for(const std::string& program) {
  const auto example = [name = shell_word(printable(program))](const char* purpose,
                                                               const char* flags) {
    return formatted("\n  # {}\n  {} {}\n", purpose, name, flags);
  };
  // Such as nvbench-ctl.
  if (registered().empty()) {
    return example("The GPUs", "--list") +
           example("As root, lock every GPU's clocks, for steadier times", "--lgc base") +
           example("Unlock them", "--lgc reset");
  }
  return example("The GPUs, the benchmarks and their axes", "--list") +
         example("Run everything, and save it for `photofinish compare`", "--json main.json") +
         example("Only the first benchmark, with a second's timeout for each state",
                 "-b 0 --timeout 1");
}

std::string help_text(const std::string& program) {
  std::string help = std::string(protocol::help_opening) +
                     " Flags that adjust benchmarks apply to all of\n"
                     "them before the first -b, and afterwards to the latest -b alone.\n\n";
  for (const auto& known : all_flags()) {
    help += "  " + std::string(trimmed(join(known.names, ", ") + " " + known.value_name)) + "\n";
    for (const auto& line : wrapped(known.help, 72)) help += "      " + line + "\n";
  }
  return help + "\nExamples:" + examples_for(program);
}

action answers(std::string (*make)()) {
  return [make](command_line& line, flag_text, flag_text) { line.answer = make(); };
}

action adds_output(output_format format) {
  return [format](command_line& line, flag_text, flag_text destination) {
    line.outputs.requested.push_back({.format = format, .destination = destination});
  };
}

void set_axis(benchmark_base& benchmark, flag_text value) {
  const auto spec = axis_spec::parse(value);
  auto& axes = benchmark.get_axes();
  replace_values(axes[position_of_axis(axes, spec.name)], spec);
}

void zip_axes(benchmark_base& benchmark, flag_text list) {
  const auto names = string_values(list.starts_with('[') ? list : "[" + list + "]");
  if (names.size() < 2) throw bad_input("expected two axes or more, such as rows,columns");
  benchmark.zip_axes(names);
}

void add_filter(benchmark_base& benchmark, flag_text condition) {
  benchmark.add_state_filter(parse_state_filter(condition, benchmark.get_axes()));
}

std::vector<flag> general_flags() {
  return {
      {{"-h", "--help"},
       "",
       "Print this and exit.",
       [](command_line& line, flag_text, flag_text) { line.answer = help_text(line.program); }},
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
       [](command_line& line, flag_text, flag_text name) { line.benchmarks.select(name); }},
      {{"-a", "--axis"},
       "NAME=VALUES",
       "Replace an axis's values: see --help-axes.",
       adjusts(set_axis)},
      {{"--zip"},
       "AXIS,AXIS",
       "Step these axes together instead of combining them.",
       adjusts(zip_axes)},
      {{"--filter"},
       "CONDITION",
       "Run only the states for which this holds, such as 'N>=2^20 && T!=F64': see --help-axes.",
       adjusts(add_filter)},
      {{"--md", "--markdown"},
       "FILE",
       "Write Markdown to a file, stdout or stderr.",
       adds_output(output_format::markdown)},
      {{"--json"},
       "FILE",
       "Write JSON to a file, stdout or stderr.",
       adds_output(output_format::json)},
      {{"--jsonbin"},
       "FILE",
       "Write JSON to a file, and the samples to binary files beside it.",
       adds_output(output_format::json_with_sidecars)},
      {{"--csv"},
       "FILE",
       "Write CSV to a file, stdout or stderr.",
       adds_output(output_format::csv)},
      {{"-q", "--quiet"},
       "",
       "Leave out the Markdown that goes to stdout by default.",
       [](command_line& line, flag_text, flag_text) { line.outputs.quiet = true; }},
      {{"--color"},
       "",
       "Colour the Markdown on stdout, as NVBENCH_COLOR=1 does.",
       [](command_line& line, flag_text, flag_text) { line.outputs.color = true; }},
  };
}
}  // namespace

std::vector<flag> all_flags() {
  std::vector<flag> flags;
  for (const auto& group :
       {general_flags(), device_flags(), measuring_flags(), criterion_flags()}) {
    flags.insert(flags.end(), group.begin(), group.end());
  }
  return flags;
}
}  // namespace photofinish::harness
