#include "tune/landscapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace photofinish::tune {
namespace {
/// A variant's time, or 0 if it fails. `luck` holds numbers from 0 to 1, one set for each
/// landscape.
using time_model = double (*)(const std::vector<double>& knobs, const std::vector<double>& luck);

double bowl(double value, double best, double depth) {
  const double octaves = std::log2(value / best);
  return 1 + depth * octaves * octaves;
}

double resident_threads(double threads, double registers) {
  const double allotted = std::ceil(registers / 8) * 8;
  return threads * std::floor(std::min(2048.0, 65536 / allotted) / threads);
}

/// Occupancy falls in steps as registers run out, and even counts of items clash in shared memory.
double scan_time(const std::vector<double>& knobs, const std::vector<double>& luck) {
  const double threads = knobs[0], items = knobs[1], transposed = knobs[2], delay = knobs[4];
  const double resident = resident_threads(threads, 20 + items * (1 + 2 * luck[0]));
  if (resident == 0 || (transposed > 0 && threads * items > 12288)) return 0;
  const double conflicts = std::fmod(items, 2) == 0 ? 0.08 * luck[1] : 0;
  return (1 + (500 + 2000 * luck[2]) / (resident * items)) * (1 + 300 / resident) *
         bowl(threads * items, 1500 + 5000 * luck[3], 0.04) *
         (transposed > 0 ? 1.03 + conflicts : 1 + 0.02 * luck[4] * items) *
         (1 + knobs[3] * 0.08 * (luck[5] - transposed * luck[6])) *
         bowl(delay, (50 + 400 * luck[7]) * std::sqrt(threads / 256), 0.015);
}

/// Six short knobs, with a ridge along a product and a cliff where registers spill.
double copy_time(const std::vector<double>& knobs, const std::vector<double>& luck) {
  const double threads = knobs[0], pieces = knobs[1], words = knobs[2], tile = knobs[4];
  const bool spills = (pieces * 4 + words * 2) * threads > 8000 + 16000 * luck[0];
  return bowl(threads, 64 + 400 * luck[1], 0.02) * bowl(pieces * words, 3 + 25 * luck[2], 0.03) *
         (1 + 0.3 * luck[3] / pieces) * bowl(knobs[3], words * (4 + 20 * luck[4]), 0.02) *
         bowl(tile, pieces * (64 + 200 * luck[5]), 0.025) * (tile < 64 * pieces ? 1.3 : 1) *
         bowl(knobs[5], 32 + 96 * luck[6], 0.02) * (spills ? 1.5 : 1);
}

/// Two peaks far apart, one for each algorithm, and a sawtooth from the last wave of blocks.
double tiled_time(const std::vector<double>& knobs, const std::vector<double>& luck) {
  const double rows = knobs[0], width = knobs[1], stages = knobs[2], unroll = knobs[3];
  const bool is_direct = knobs[4] > 0;
  if (!is_direct && (rows + width) * stages > 1300) return 0;
  const double waves = (1.5e7 + 2e7 * luck[0]) / (rows * width * 132);
  const double shape = is_direct ? bowl(rows * width, 1500 + 3000 * luck[1], 0.06) *
                                       bowl(stages, 1, 0.03) * (0.95 + 0.15 * luck[2])
                                 : bowl(rows * width, 8000 + 12000 * luck[3], 0.06) *
                                       bowl(stages, 2 + 2 * luck[4], 0.08);
  return shape * std::ceil(waves) / waves * bowl(rows / width, 0.5 + 2 * luck[5], 0.02) *
         bowl(unroll, (is_direct ? 4 : 1) * (1 + luck[6]), 0.025);
}

struct kernel_model {
  const char* knobs;
  time_model time;
};

constexpr std::array<kernel_model, landscape_kinds> kernel_models{{
    {"// %VALUES% T threads 128,256,384,512,768,1024\n// %VALUES% I items 4,7,8,11,12,15,16\n"
     "// %RANGE% X transposed 0:1:1\n// %RANGE% C cached 0:1:1\n// %VALUES% D delay 50,200,800\n",
     scan_time},
    {"// %VALUES% T threads 64,128,256,512\n// %VALUES% P pieces 1,2,4,8\n"
     "// %VALUES% W words 2,8\n// %VALUES% S short 24,96\n// %VALUES% L tile 128,256,512,1024\n"
     "// %VALUES% R warps 32,128\n",
     copy_time},
    {"// %VALUES% R rows 32,64,96,128,256\n// %VALUES% W width 32,64,128,256\n"
     "// %RANGE% S stages 1:4:1\n// %VALUES% U unroll 1,2,8\n// %RANGE% D direct 0:1:1\n",
     tiled_time},
}};
}  // namespace

record landscape(int kind, std::uint64_t seed) {
  const auto& model = kernel_models.at(kind);
  const auto variants = read_space(model.knobs, "landscape");
  std::mt19937_64 random(seed);
  std::vector<double> luck(8);
  for (auto& each : luck) each = std::uniform_real_distribution<>()(random);
  std::normal_distribution<> noise(1, 0.003);

  record measured;
  for (const auto& each : variants.knobs) measured.knob_names.push_back(each.name);
  for (const auto& values : variants.list(1000).value_or(std::vector<variant>())) {
    const double time = model.time({values.begin(), values.end()}, luck) * noise(random);
    measured.trials.push_back(time > 0 ? recorded_trial{values, "ok", 1 / time}
                                       : recorded_trial{values, "crashed", std::nullopt});
  }
  return measured;
}
}  // namespace photofinish::tune
