#pragma once

#include "transfer/inputs/synthetic.hpp"
#include "transfer/library/block.hpp"
#include "transfer/memory/workplace.hpp"

#include <gmock/gmock.h>

#include <random>

namespace photofinish::transfer {
using bytes = std::vector<std::byte>;

inline bytes sample(const std::string& kind, std::size_t size, std::uint64_t seed = 1) {
  const auto table = synthetic_table({kind}, size, seed, 0);
  const auto data = table.columns[0].leaves[0].bytes;
  return {data.begin(), data.end()};
}

/// Runs on the CPU, and on a GPU where there is one.
class on_each_processor : public testing::TestWithParam<processor> {
 protected:
  void SetUp() override {
    if (GetParam() == processor::cpu) {
      place = host_workplace();
    } else if (const auto chosen = choose_gpu(0); chosen.gpu) {
      place = gpu_workplace({.allocator = allocator_kind::cuda});
    } else {
      GTEST_SKIP() << chosen.why_none;
    }
  }

  placement where() const { return {GetParam(), &place->memory()}; }

  static std::vector<algorithm> algorithms() {
    using enum algorithm;
    if (GetParam() == processor::cpu) return {lz4, zstd};
    return {lz4, snappy, zstd, cascaded, ans};
  }

  /// Filled with a pattern.
  block<> room(std::size_t size) const {
    block<> made(place->memory(), size);
    place->fill(made.data(), size, 0x5a);
    return made;
  }

  block<> uploaded(const bytes& data) const {
    auto made = room(data.size());
    if (!data.empty()) place->copy(std::array{copy_order{made.data(), data.data(), data.size()}});
    return made;
  }

  bytes downloaded(const block<>& data, std::size_t size) const {
    bytes copy(size);
    if (size > 0) place->copy(std::array{copy_order{copy.data(), data.data(), size}});
    return copy;
  }

  /// Of any kind and awkward size, with noise in its middle so that some chunks are stored.
  bytes any_data(std::size_t most_bytes) {
    constexpr std::array kinds{"integers", "timestamps", "text", "entropy:3", "repeats:4", "zeros"};
    const auto size = random() % (1 + (most_bytes >> random() % 4 * 5));
    auto data = sample(kinds[random() % kinds.size()], size, random());
    if (random() % 2 == 0) std::ranges::copy(sample("random", size / 3), data.data() + size / 3);
    return data;
  }

  codec any_codec(algorithm kind) {
    constexpr std::array<std::size_t, 5> chunk_sizes{512, 1000, 4096, 65536, 1 << 20};
    return {.kind = kind,
            .chunk_bytes = chunk_sizes[random() % chunk_sizes.size()],
            .level = static_cast<int>(random() % 6) - 2,
            .element_bytes = 1 << random() % 4,
            .rle_passes = static_cast<int>(random() % 3),
            .delta_passes = static_cast<int>(random() % 2),  // nvCOMP is wrong with more
            .bitpack = random() % 4 != 0};
  }

  std::unique_ptr<workplace> place;
  std::mt19937_64 random{7};
};

inline std::string processor_name(const testing::TestParamInfo<processor>& tested) {
  return tested.param == processor::cpu ? "cpu" : "gpu";
}

inline const auto both_processors = testing::Values(processor::cpu, processor::gpu);
}  // namespace photofinish::transfer
