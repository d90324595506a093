#pragma once
#include <photofinish/batched_copy.cuh>

#include <numeric>

#include "primitive_test.cuh"

class batched_test : public primitive_test {
 protected:
  /// Sources lie anywhere in one array, its two ends included, and overlap. Destinations lie in
  /// another in a random order, between guards. Every place is a multiple of `alignment` items.
  template <typename Device, typename From, typename To>
  void expect_copies(const std::vector<std::size_t>& sizes, std::size_t alignment) {
    SCOPED_TRACE(testing::Message() << sizes.size() << " buffers, aligned to " << alignment);
    const auto largest = sizes.empty() ? 0 : *std::max_element(sizes.begin(), sizes.end());
    const auto input = random_items<From>(largest + up_to(100) * alignment);
    std::vector<std::size_t> order(sizes.size()), source_places(order), places(order);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), m_random);
    std::size_t end = 0;
    for (const auto buffer : order) {
      const auto slack = input.size() - sizes[buffer];
      source_places[buffer] =
          (up_to(2) == 0 ? up_to(1) * slack : up_to(slack)) / alignment * alignment;
      places[buffer] = (end / alignment + 1 + up_to(3)) * alignment;
      end = places[buffer] + sizes[buffer];
    }

    auto expected = random_items<To>(end + 32);
    const auto in = upload(input);
    const auto out = upload(expected);
    std::vector<const From*> sources;
    std::vector<To*> destinations;
    for (std::size_t buffer = 0; buffer < sizes.size(); ++buffer) {
      const bool is_null = sizes[buffer] == 0 && buffer % 2 == 0;
      sources.push_back(is_null ? nullptr : in.data() + source_places[buffer]);
      destinations.push_back(is_null ? nullptr : out.data() + places[buffer]);
      std::copy_n(input.begin() + source_places[buffer], sizes[buffer],
                  expected.begin() + places[buffer]);
    }
    const auto from = upload(sources);
    const auto to = upload(destinations);
    const auto counts = upload(sizes);
    run([&](void* temp, std::size_t& bytes) {
      return Device::Batched(temp, bytes, from.data(), to.data(), counts.data(),
                             static_cast<std::int64_t>(sizes.size()), stream());
    });
    ASSERT_TRUE(same_items(contents(out), expected));
  }

  /// `unit` is the items of a piece.
  template <typename Device, typename From, typename To>
  void expect_any_mix(const photofinish::tuning::batched_copy_policy& policy, std::size_t unit) {
    const std::size_t tile = policy.tile_pieces * unit;
    std::vector<std::vector<std::size_t>> mixes{{}, {0}, {1}, {5 * tile + 3}};
    auto& around_limits = mixes.emplace_back();
    for (const std::size_t limit : {std::size_t{40}, policy.short_words * std::size_t{4}, tile}) {
      for (auto size = std::max<std::size_t>(limit, 40) - 40; size < limit + 60; ++size) {
        around_limits.push_back(size);
      }
    }
    // So many fill every lane of a warp, and so many large ones make the list three levels deep.
    const std::pair<int, int> draws[]{{33, 18}, {1000, 12}, {40'000, 8}, {600'000, 3}};
    for (const auto& [count, most_bits] : draws) {
      auto& drawn = mixes.emplace_back(count);
      for (auto& size : drawn) size = of_any_scale(most_bits);
    }
    mixes.emplace_back(1100, tile + 2 * unit + 8);

    for (auto& sizes : mixes) {
      for (const std::size_t alignment : {1, 4, 16}) {
        if (alignment > unit) break;
        for (auto& size : sizes) size -= size % std::min<std::size_t>(alignment, 4);
        expect_copies<Device, From, To>(sizes, alignment);
        if (HasFailure()) return;
      }
    }
  }
};
