// Races two callables in this process, with the rounds and the test of `photofinish ab`.
#include "bindings.hpp"
#include "harness/run/session.hpp"
#include "stats/blocks.hpp"
#include "stats/estimators.hpp"
#include "stats/sequential_test.hpp"

#include <nvbench/device_manager.cuh>

#include <array>
#include <cmath>

namespace photofinish::python {
namespace {
using namespace nb::literals;
using harness::sampler;

struct duel_result {
  std::string status;
  bool is_on_gpu = false;
  double base = 0;
  double target = 0;
  double delta = 0;
  std::pair<double, double> interval;
  std::size_t rounds = 0;
  std::vector<std::string> warnings;
};

struct side {
  sampler* source = nullptr;
  std::vector<stats::block> round;
  std::vector<double> all;

  void take_block(const stats::block_plan& plan) {
    for (int i = 0; i < plan.discarded; ++i) source->take();
    auto& block = round.emplace_back();
    for (int i = 0; i < plan.kept; ++i) block.push_back(source->take().seconds());
    all.insert(all.end(), block.begin(), block.end());
  }

  double warm_up_and_cost() const {
    source->warm_up();
    const double started = source->now();
    source->take();
    return source->now() - started;
  }
};

class duel final : private nvbench::printer_base, private nvbench::detail::session {
 public:
  duel(std::array<nb::callable, 2> callables, double threshold, double budget)
      : session(static_cast<printer_base&>(*this)),
        m_callables(std::move(callables)),
        m_threshold(threshold),
        m_budget(budget) {}

  duel_result settle(std::optional<nvbench::device_info> gpu,
                     std::optional<std::uintptr_t> stream) {
    nvbench::benchmark_base both([&](nvbench::state& state) {
      if (stream) time_on_stream(state, *stream);
      try {
        exec_side(state);
      } catch (const nb::python_error&) {
        m_raised = std::current_exception();
      }
    });
    m_result.is_on_gpu = gpu.has_value();
    nvbench::state state(both.set_name("race").set_is_cpu_only(!gpu), {}, gpu, 0);
    run(state);
    if (m_raised) std::rethrow_exception(m_raised);
    if (state.is_skipped()) throw misuse(state.get_skip_reason());
    return m_result;
  }

 private:
  void log(nvbench::log_level level, const std::string& message) override {
    if (level == nvbench::log_level::warn) m_result.warnings.push_back(message);
  }

  void exec_side(nvbench::state& state) {
    state.exec([&callable = m_callables.at(m_entered)](nvbench::launch& /*where*/) {
      callable();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
  }

  /// A sampler lives only inside `exec`, so the target's `exec` is called inside base's.
  void measure(nvbench::state& state, unsigned /*flags*/, sampler& source) override {
    m_sides.at(m_entered++).source = &source;
    if (m_entered == 1) return exec_side(state);
    const auto plan =
        stats::plan_blocks(std::max(m_sides[0].warm_up_and_cost(), m_sides[1].warm_up_and_cost()));
    const double deadline = source.now() + m_budget;
    std::vector<double> observations;
    for (bool is_over = false; !is_over;) {
      for (const int lead : {0, 1}) observations.push_back(take_round(plan, lead));
      const auto rounds = observations.size();
      const bool is_last = rounds == stats::most_rounds ||
                           (rounds >= stats::fewest_rounds && source.now() > deadline);
      is_over = (is_last || stats::is_look(rounds)) && (judge(observations) || is_last);
    }
  }

  double take_round(const stats::block_plan& plan, int lead) {
    for (auto& one : m_sides) one.round.clear();
    for (int turn = 0; turn < 2 * plan.blocks; ++turn) {
      m_sides.at(stats::is_leads_turn(turn) ? lead : 1 - lead).take_block(plan);
    }
    return stats::paired_log_ratio(m_sides[0].round, m_sides[1].round);
  }

  /// Whether that settles it.
  bool judge(const std::vector<double>& observations) {
    const double base = stats::median(m_sides[0].all);
    const auto found = stats::judge(
        observations,
        {.states = 1,
         .threshold =
             m_result.is_on_gpu ? stats::threshold_for_events(m_threshold, base) : m_threshold,
         .tick = stats::timer_step(m_sides[0].all) / base});
    m_result.status = std::array{"slower", "faster", "same", "unresolved"}.at(
        static_cast<std::size_t>(found.outcome));
    m_result.base = base;
    m_result.target = base * std::exp(found.estimate);
    m_result.delta = std::expm1(found.estimate);
    m_result.interval = {std::expm1(found.estimate - found.half_width),
                         std::expm1(found.estimate + found.half_width)};
    m_result.rounds = observations.size();
    return found.outcome != stats::finding::unresolved;
  }

  std::array<nb::callable, 2> m_callables;
  double m_threshold;
  double m_budget;
  std::array<side, 2> m_sides;
  std::size_t m_entered = 0;
  std::exception_ptr m_raised;
  duel_result m_result;
};

std::optional<nvbench::device_info> current_gpu() {
  int id = 0;
  if (nvbench::device_manager::get().get_devices().empty() || cudaGetDevice(&id) != cudaSuccess)
    return std::nullopt;
  return nvbench::device_info(id);
}

using runner = nb::typed<nb::callable, nb::object()>;

duel_result race(const runner& base, const runner& target, bool on_cpu, const nb::object& stream,
                 double threshold, double budget) {
  const auto address = stream.is_none() ? std::nullopt : std::optional(address_of_stream(stream));
  return duel({base, target}, threshold, budget)
      .settle(on_cpu ? std::nullopt : current_gpu(), address);
}
}  // namespace

void bind_duel(nb::module_& module) {
  nb::class_<duel_result>(module, "Duel")
      .def_ro("status", &duel_result::status)
      .def_ro("is_on_gpu", &duel_result::is_on_gpu)
      .def_ro("base", &duel_result::base)
      .def_ro("target", &duel_result::target)
      .def_ro("delta", &duel_result::delta)
      .def_ro("interval", &duel_result::interval)
      .def_ro("rounds", &duel_result::rounds)
      .def_ro("warnings", &duel_result::warnings);
  module.def("race", race, "base"_a, "target"_a, "on_cpu"_a, "stream"_a.none(), "threshold"_a,
             "budget"_a);
}
}  // namespace photofinish::python
