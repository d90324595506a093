// The measuring code, against a scripted stream and clock.
#include "expectations.hpp"
#include "harness/measure/loops.hpp"
#include "stats/estimators.hpp"

#include <random>

namespace photofinish::harness {
namespace {
using nvbench::detail::launcher_ref;
using nvbench::detail::region_timer;

struct scripted_stream final : device::timed_stream {
  std::string calls;
  double clock = 0;
  double queued = 0;
  bool held = false;
  double hold_limit = 0;
  bool timed_out = false;
  std::function<double()> hertz = [] { return 2e9; };
  double other_streams_busy = 0;
  int looks_at_other_streams = 0;

  void launch(double seconds) {
    calls += "launch ";
    queued += seconds;
  }
  void spend_on_host(double seconds) {
    clock += seconds;
    if (held && seconds > hold_limit) timed_out = true;
  }
  void wait_inside_launcher() { spend_on_host(held ? hold_limit * 1.01 : 0); }

  void evict_l2() override { calls += "evict "; }
  void synchronize() override {
    calls += "sync ";
    clock += 1e-5;
  }
  void hold(double timeout) override {
    calls += "hold ";
    held = true;
    hold_limit = timeout;
    timed_out = false;
  }
  void release() noexcept override {
    if (std::exchange(held, false)) calls += "release ";
  }
  bool hold_timed_out() const override { return timed_out; }
  void mark_start() override {
    calls += "start ";
    queued = 0;
  }
  void mark_stop() override {
    calls += "stop ";
    clock += queued;
  }
  double elapsed() const override { return queued; }
  void probe_clock_before() override { calls += "probe "; }
  void probe_clock_after() override { calls += "probe "; }
  std::optional<double> sm_clock() const override { return hertz(); }
  double wait_for_all_streams(double limit) override {
    ++looks_at_other_streams;
    return std::min(limit, other_streams_busy);
  }
};

class Measuring : public testing::Test {
 protected:
  gpu_sampler sampler_with(gpu_sampling how = {}) {
    return {launcher_ref::to(m_launcher), m_view, [this] { return m_gpu.clock; }, m_gpu,
            std::move(how)};
  }

  measurement collect_throttled() {
    auto source = sampler_with({.probes_clock = true});
    return collect(source, m_settings,
                   throttle_guard({.lowest_clock = 1.5e9,
                                   .recovery_delay = 0.05,
                                   .sleep =
                                       [this](double seconds) {
                                         m_rests.push_back(seconds);
                                         m_gpu.clock += seconds;
                                       },
                                   .warn = [this](const auto& text) { m_warning = text; }}));
  }

  /// With the default rule, on launches of that length and relative noise.
  measurement collect_noisy(double seconds, double noise) {
    std::normal_distribution<double> time(seconds, noise * seconds);
    m_work = [&] { m_gpu.launch(time(m_random)); };
    auto source = sampler_with();
    return collect(source, m_settings);
  }

  std::mt19937 m_random{1};
  std::vector<double> m_rests;
  std::string m_warning;
  scripted_stream m_gpu;
  std::function<void()> m_work = [this] { m_gpu.launch(1e-3); };
  std::function<void(nvbench::launch&, region_timer&)> m_launcher = [this](auto&, auto& timer) {
    timer.start();
    m_work();
    timer.stop();
  };
  nvbench::cuda_stream m_view = nvbench::make_cuda_stream_view(nullptr);
  nvbench::detail::settings m_settings;
};

TEST_F(Measuring, AColdSampleEvictsThenQueuesEverythingBehindTheBlocker) {
  EXPECT_EQ(sampler_with().take().gpu, 1e-3);
  EXPECT_EQ(m_gpu.calls, "evict sync hold start launch stop release sync ");
}

TEST_F(Measuring, ClockProbesStayOutsideTheTimedRegion) {
  EXPECT_EQ(sampler_with({.probes_clock = true}).take().sm_clock, 2e9);
  EXPECT_EQ(m_gpu.calls, "evict sync hold probe start launch stop probe release sync ");
}

TEST_F(Measuring, WarmUpsAndSyncLaunchersAreNotHeld) {
  sampler_with().warm_up();
  sampler_with({.holds = false}).take();
  EXPECT_EQ(m_gpu.calls, "evict sync start launch stop sync evict sync start launch stop sync ");
}

TEST_F(Measuring, WorkOutsideAManualTimerIsNeitherTimedNorHeld) {
  m_launcher = [this](auto&, auto& timer) {
    m_gpu.launch(5);
    timer.start();
    m_gpu.launch(1e-3);
    timer.stop();
  };
  EXPECT_EQ(sampler_with().take().gpu, 1e-3);
  EXPECT_TRUE(m_gpu.calls.starts_with("launch evict sync hold start"));
}

TEST_F(Measuring, AMisusedTimerIsNamedAndLeavesTheStreamFree) {
  const auto fails = [&](const char* words) {
    return throws_saying<std::runtime_error>(words, [&] { sampler_with().take(); });
  };
  m_launcher = [](auto&, auto&) {};
  EXPECT_TRUE(fails("never started"));
  m_launcher = [](auto&, auto& timer) { timer.stop(); };
  EXPECT_TRUE(fails("was not running"));
  m_launcher = [](auto&, auto& timer) { timer.start(); };
  EXPECT_TRUE(fails("never stopped"));
  EXPECT_FALSE(m_gpu.held);
}

TEST_F(Measuring, AHiddenSyncIsFoundWithinASecondAndMeasuredUnheld) {
  m_work = [this] {
    m_gpu.launch(1e-3);
    m_gpu.wait_inside_launcher();
  };
  auto source = sampler_with();
  EXPECT_LT(source.take().cpu, 2e-3);
  EXPECT_TRUE(source.found_hidden_sync());
  EXPECT_LT(m_gpu.clock, 1);
}

TEST_F(Measuring, ASlowLauncherIsNotMistakenForOneThatSyncs) {
  m_work = [this] { m_gpu.spend_on_host(2); };
  auto source = sampler_with();
  source.take();
  EXPECT_FALSE(source.found_hidden_sync());
}

TEST_F(Measuring, EscapedWorkIsFoundOnlyIfItShowsEveryTime) {
  const auto finds = [&](const std::vector<double>& busy) {
    m_gpu.looks_at_other_streams = 0;
    auto source = sampler_with();
    for (const double seconds : busy) {
      m_gpu.other_streams_busy = seconds;
      source.take();
    }
    return source.found_escaped_work();
  };
  EXPECT_TRUE(finds({1e-3, 1e-3, 1e-3, 0}));
  EXPECT_FALSE(finds({1e-3, 5e-6, 1e-3, 1e-3}));
  EXPECT_EQ(m_gpu.looks_at_other_streams, 2);
  EXPECT_TRUE(finds({1e9, 1e9, 1e9, 1e9, 1e9}));
  EXPECT_EQ(m_gpu.looks_at_other_streams, 3) << "a kernel that never ends is not waited for";
}

TEST_F(Measuring, TheDefaultRuleSpendsSamplesWhereTheNoiseIs) {
  const auto quiet = collect_noisy(10e-3, 0.001);
  EXPECT_EQ(quiet.samples.gpu.size(), 10);
  EXPECT_EQ(quiet.stopped_by, stop_reason::precise);

  const auto noisy = collect_noisy(1e-3, 0.03);
  EXPECT_GT(noisy.samples.gpu.size(), 100);
  EXPECT_LE(relative_error(noisy), 0.005);
  EXPECT_EQ(noisy.stopped_by, stop_reason::precise);
}

TEST_F(Measuring, TheDefaultRuleGoesByWallTimeAndSaysWhenItGivesUp) {
  EXPECT_LT(collect_noisy(3e-6, 0.03).wall_seconds, 0.06);

  const auto hopeless = collect_noisy(1e-3, 0.2);
  EXPECT_EQ(hopeless.stopped_by, stop_reason::max_wall_time);
  EXPECT_NEAR(hopeless.wall_seconds, 0.4, 0.01);
  EXPECT_EQ(collect_noisy(0.1, 0.2).samples.gpu.size(), 50);

  m_settings.criterion_parameters.set_int64("max-samples", 30);
  EXPECT_EQ(collect_noisy(1e-3, 0.2).stopped_by, stop_reason::max_samples);
}

TEST_F(Measuring, ThePrecisionThatIsReportedCoversTheTruth) {
  for (const double noise : {0.002, 0.01, 0.03}) {
    int covered = 0;
    for (int trial = 0; trial < 300; ++trial) {
      const auto measured = collect_noisy(3e-3, noise);
      m_gpu.calls.clear();
      covered += std::abs(stats::mean(measured.samples.gpu) / 3e-3 - 1) <= relative_error(measured);
    }
    EXPECT_GE(covered, 276) << noise;
  }
}

TEST_F(Measuring, ADriftIsNotMistakenForPrecision) {
  int launches = 0;
  m_work = [&] { m_gpu.launch(1e-4 * (1 + 1e-4 * ++launches)); };
  auto source = sampler_with();
  EXPECT_EQ(collect(source, m_settings).stopped_by, stop_reason::max_wall_time);
}

TEST_F(Measuring, ThrottledSamplesAreRetried) {
  int samples = 0;
  m_gpu.hertz = [&] { return ++samples == 3 ? 1e9 : 2e9; };
  EXPECT_THAT(collect_throttled().samples.sm_clock, testing::Each(2e9));
  EXPECT_EQ(m_rests, std::vector{0.05});
}

TEST_F(Measuring, ThrottlingThatLastsIsBoundedAndKeepsItsSamples) {
  m_gpu.hertz = [] { return 1e9; };
  EXPECT_GE(collect_throttled().samples.gpu.size(), 10);
  EXPECT_THAT(m_rests, testing::Pointwise(testing::DoubleEq(), {0.05, 0.05, 0.05, 0.125, 0.3125}));
  EXPECT_THAT(m_warning, testing::HasSubstr("include throttled samples"));

  m_rests.clear();
  int samples = 0;
  m_gpu.hertz = [&] { return ++samples % 2 == 0 ? 1e9 : 2e9; };
  collect_throttled();
  EXPECT_EQ(m_rests.size(), 20);

  m_gpu.hertz = [] { return 1e9; };
  m_settings.timeout = 0.01;
  EXPECT_EQ(collect_throttled().samples.gpu.size(), 1);
}

TEST_F(Measuring, StdrelStopsOnceItHasMeasuredEnoughQuietTime) {
  m_settings.choose_criterion("stdrel");
  m_settings.criterion_parameters.set_float64("min-time", 0.0505);
  auto source = sampler_with();
  EXPECT_EQ(collect(source, m_settings).samples.gpu.size(), 51);
}

TEST_F(Measuring, StdrelStopsWhenTheNoiseSettlesAboveItsGoal) {
  int launches = 0;
  m_work = [&] { m_gpu.launch(++launches % 2 == 0 ? 0.01 : 0.02); };
  m_settings.choose_criterion("stdrel");
  auto source = sampler_with();
  EXPECT_EQ(collect(source, m_settings).samples.gpu.size(), 80);
}

TEST_F(Measuring, EntropyStopsSoonerTheFewerValuesThereAre) {
  m_settings.choose_criterion("entropy");
  m_settings.timeout = 2;
  const auto samples_with = [&](int distinct_values) {
    int launches = 0;
    m_work = [&] { m_gpu.launch(1e-3 + 32e-9 * (++launches % distinct_values)); };
    auto source = sampler_with();
    return collect(source, m_settings);
  };
  EXPECT_EQ(samples_with(1).samples.gpu.size(), 10);
  EXPECT_EQ(samples_with(50).samples.gpu.size(),
            340);  // from a direct evaluation of the definition
  EXPECT_TRUE(samples_with(1'000'000).samples.gpu.size() > 1800);
}

TEST_F(Measuring, MinSamplesAndTheTimeoutBoundEveryCriterion) {
  m_settings.choose_criterion("sample-count");
  m_settings.criterion_parameters.set_int64("target-samples", 3);
  auto source = sampler_with();
  EXPECT_EQ(collect(source, m_settings).samples.gpu.size(), 10);

  m_settings.timeout = 4.5e-3;
  const auto cut_short = collect(source, m_settings);
  EXPECT_EQ(cut_short.samples.gpu.size(), 5);
  EXPECT_EQ(cut_short.stopped_by, stop_reason::timeout);
}

TEST_F(Measuring, ABatchHoldsTwoLaunchesAndNeverEvicts) {
  auto source = sampler_with();
  EXPECT_DOUBLE_EQ(source.take_batch(3), 3e-3);
  EXPECT_EQ(m_gpu.calls, "hold start launch launch release launch stop sync ");
  EXPECT_NEAR(static_cast<double>(run_batches(source, m_settings, 10).launches), 20, 1);
  m_settings.choose_criterion("stdrel");
  const auto batch = run_batches(source, m_settings, 10);
  EXPECT_NEAR(static_cast<double>(batch.launches), 500, 1);
  EXPECT_GE(batch.gpu_seconds, 0.5);
}
}  // namespace
}  // namespace photofinish::harness
