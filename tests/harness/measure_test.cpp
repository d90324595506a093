// The measuring code, against a scripted stream and clock.
#include "expectations.hpp"
#include "harness/measure/loops.hpp"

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
};

class Measuring : public testing::Test {
 protected:
  gpu_sampler sampler_with(blocking blocker = {}) {
    return {launcher_ref::to(m_launcher), m_view, [this] { return m_gpu.clock; }, m_gpu, blocker};
  }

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

TEST_F(Measuring, WarmUpsAndSyncLaunchersAreNotHeld) {
  sampler_with().warm_up();
  sampler_with({.enabled = false}).take();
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

TEST_F(Measuring, StdrelStopsOnceItHasMeasuredEnoughQuietTime) {
  m_settings.choose_criterion("stdrel");
  m_settings.criterion_parameters.set_float64("min-time", 0.0505);
  auto source = sampler_with();
  EXPECT_EQ(collect(source, m_settings).gpu.size(), 51);
}

TEST_F(Measuring, StdrelStopsWhenTheNoiseSettlesAboveItsGoal) {
  int launches = 0;
  m_work = [&] { m_gpu.launch(++launches % 2 == 0 ? 0.01 : 0.02); };
  m_settings.choose_criterion("stdrel");
  auto source = sampler_with();
  EXPECT_EQ(collect(source, m_settings).gpu.size(), 80);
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
  EXPECT_EQ(samples_with(1).gpu.size(), 10);
  EXPECT_EQ(samples_with(50).gpu.size(), 340);  // from a direct evaluation of the definition
  EXPECT_TRUE(samples_with(1'000'000).gpu.size() > 1800);
}

TEST_F(Measuring, MinSamplesAndTheTimeoutBoundEveryCriterion) {
  m_settings.choose_criterion("sample-count");
  m_settings.criterion_parameters.set_int64("target-samples", 3);
  auto source = sampler_with();
  EXPECT_EQ(collect(source, m_settings).gpu.size(), 10);

  m_settings.timeout = 4.5e-3;
  const auto cut_short = collect(source, m_settings);
  EXPECT_EQ(cut_short.gpu.size(), 5);
  EXPECT_TRUE(cut_short.timed_out);
}

TEST_F(Measuring, ABatchHoldsTwoLaunchesAndNeverEvicts) {
  auto source = sampler_with();
  EXPECT_DOUBLE_EQ(source.take_batch(3), 3e-3);
  EXPECT_EQ(m_gpu.calls, "hold start launch launch release launch stop sync ");
  const auto batch = run_batches(source, m_settings, 10);
  EXPECT_NEAR(static_cast<double>(batch.launches), 500, 1);
  EXPECT_GE(batch.gpu_seconds, 0.5);
}
}  // namespace
}  // namespace photofinish::harness
