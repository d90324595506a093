#include "harness/run/standalone.hpp"

#include "harness/grid.hpp"
#include "harness/measure/summaries.hpp"
#include "harness/run/session.hpp"
#include "stats/estimators.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::harness {
namespace {
using nvbench::log_level;

std::string pass_text(const sample_set& samples) {
  const double cpu_ms = stats::mean(samples.cpu) * 1e3;
  if (samples.gpu.empty()) {
    return formatted("CpuOnly: {:.6f}ms mean CPU, {:.2f}s total CPU, {:.2f}s total wall, {}x ",
                     cpu_ms, stats::sum(samples.cpu), samples.wall_seconds, samples.cpu.size());
  }
  return formatted("Cold: {:.6f}ms GPU, {:.6f}ms CPU, {:.2f}s total GPU, {:.2f}s total wall, {}x ",
                   stats::mean(samples.gpu) * 1e3, cpu_ms, stats::sum(samples.gpu),
                   samples.wall_seconds, samples.gpu.size());
}

std::string pass_text(const batch_result& batch) {
  return formatted("Batch: {:.6f}ms GPU, {:.2f}s total GPU, {:.2f}s total wall, {}x",
                   batch.gpu_seconds / static_cast<double>(batch.launches) * 1e3, batch.gpu_seconds,
                   batch.wall_seconds, batch.launches);
}

class standalone_session final : public nvbench::detail::session {
 public:
  using session::session;

 private:
  void measure(nvbench::state& state, unsigned flags, sampler& source) override {
    const auto& settings = state.get_settings();
    if (settings.run_once) {
      record(state, single_sample(source));
      return;
    }
    if (const double seconds = warm_up(source, settings).seconds(); seconds < settings.skip_time) {
      state.skip(formatted("The warm-up took {:.3g} s, under the skip time of {:.3g} s", seconds,
                           settings.skip_time));
      throw state_abandoned{};
    }
    const sample_set samples = collect(source, settings);
    record(state, samples);

    auto* const gpu = dynamic_cast<gpu_sampler*>(&source);
    const bool batches = (flags & nvbench::exec_tag::flag::no_batch) == 0 && !settings.skip_batched;
    if (gpu != nullptr && batches && !gpu->found_hidden_sync()) {
      const auto fewest = std::max<std::int64_t>(settings.min_samples, std::ssize(samples.gpu));
      record(state, run_batches(*gpu, settings, fewest));
    }
  }

  static sample_set single_sample(sampler& source) {
    sample_set samples;
    const double started = source.now();
    samples.add(source.warm_up());
    samples.wall_seconds = source.now() - started;
    return samples;
  }

  void record(nvbench::state& state, const auto& result) {
    if (result.timed_out) {
      warn(formatted("The measurement reached its timeout of {:.3g} s, and keeps what it has",
                     state.get_timeout()));
    }
    summarize(state, result);
    log(log_level::pass, pass_text(result));
  }
};
}  // namespace

void run_standalone(const nvbench::benchmark_vector& benchmarks, nvbench::printer_base& printer) {
  std::size_t total = 0;
  for (const auto& benchmark : benchmarks) total += benchmark->get_config_count();

  standalone_session session(printer);
  std::size_t begun = 0;
  for (const auto& benchmark : benchmarks) {
    const auto& devices = benchmark->get_devices();
    const auto per_device = grid_size(*benchmark);
    bool go_on = true;
    for (std::size_t index = 0; index < benchmark->get_config_count(); ++index) {
      const auto device =
          devices.empty() ? std::nullopt : std::optional(devices[index / per_device]);
      auto& state =
          benchmark->get_states().emplace_back(state_at(*benchmark, index % per_device, device));
      printer.log(log_level::run,
                  formatted("[{}/{}] {}", ++begun, total, state.get_short_description()));
      if (go_on) {
        go_on = session.run(state);
      } else {
        state.skip("An earlier state stopped this benchmark");
        printer.log(log_level::skip, state.get_skip_reason());
      }
    }
  }
}
}  // namespace photofinish::harness
