#include "tuner/worker/survey.hpp"

#include "race/host.hpp"
#include "suites/stock/nvbench_listing.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::tuner {
namespace {
using suites::program_kind;

/// Empty if the program does not answer as NVBench does.
std::map<std::string, std::string> axis_types_of(const survey_order& ordered,
                                                 const suites::conditions& under) {
  const auto spec = spec_of(ordered.program, {"--jsonlist-benches"});
  const auto scratch = suites::scratch_folder_for(spec);
  const auto listing = scratch.path() / "listing";
  const auto output = open_for_appending(listing);
  child_process(command_for(spec, results::side::target, under), {.output = output.get()})
      .wait_until(step_deadline(under));
  std::map<std::string, std::string> types;
  try {
    for (const auto& benchmark : suites::read_nvbench_listing({read_file(listing, 256 << 20)})) {
      for (const auto& axis : benchmark.axes) types[axis.name] = axis.type;
    }
  } catch (const suites::side_failure&) {
    return {};
  }
  return types;
}

listed_cell cell_for(const results::state_id& id, program_kind kind) {
  listed_cell cell{.key = key_of(id), .label = describe(id), .benchmark = id.benchmark};
  const auto named =
      kind == program_kind::google_benchmark ? suites::with_arguments_as_axes(id) : id;
  for (const auto& axis : named.axes) cell.axes[axis.name] = axis.value;
  return cell;
}

void list_cells(const survey_order& ordered, const suites::conditions& under, survey& found) {
  const auto met = meet(spec_of(ordered.program, ordered.arguments), results::side::target, under);
  if (met.failure) {
    found.obstacle = met.failure->what();
    return;
  }
  found.kind = met.kind.value_or(program_kind::plain);
  const auto catalog =
      met.catalog.value_or(protocol::catalog{.states = {{.benchmark = ordered.program.name}}});
  if (!catalog.unmatched.empty()) {
    throw bad_input(formatted("-b {}: {} has no such benchmark", shell_word(catalog.unmatched[0]),
                              ordered.program.name));
  }
  found.uses_cuda_already = catalog.uses_cuda_already;
  found.may_use_gpu = found.kind != program_kind::linked;
  for (const auto& id : with_repeats_numbered(catalog.states)) {
    found.cells.push_back(cell_for(id, found.kind));
    found.may_use_gpu |= id.device.has_value();
    found.times_the_host |= !id.device;
  }
  if (found.kind == program_kind::linked || found.kind == program_kind::nvbench) {
    found.axis_types = axis_types_of(ordered, under);
  }
}
}  // namespace

survey take_survey(const survey_order& ordered, const race::gpu_guard& guard) {
  survey found{.gpu = guard.gpu().value_or(results::gpu_description{}),
               .cpu = race::describe_host().cpu_name};
  if (!ordered.program.executable.empty()) {
    list_cells(ordered,
               {.timeout = ordered.timeout,
                .environment = guard.environment(),
                .note = [](const std::string&) {}},
               found);
  } else if (guard.gpu()) {
    found.sm = nvml::library().compute_capability(found.gpu.index);
  }
  return found;
}
}  // namespace photofinish::tuner
