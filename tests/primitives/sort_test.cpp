// Seeded trials of each sort against the host's, bit for bit.
#include "primitive_test.cuh"
#include "sort_reference.hpp"

namespace {
constexpr unsigned char guard_value = 0x5C;

/// Bytes that start off a 16-byte boundary where their type allows, after some that must not
/// change.
class guarded_bytes {
 public:
  guarded_bytes(const byte_string& bytes, std::size_t guard)
      : m_guard(guard), m_memory(guard + bytes.size()) {
    m_memory.fill(guard_value);
    m_memory.write(guard, bytes.data(), bytes.size());
  }

  void* data() const { return m_memory.data() + m_guard; }

  testing::AssertionResult holds(byte_string expected, cudaStream_t stream) const {
    expected.insert(expected.begin(), m_guard, guard_value);
    return same_items(download(m_memory.data(), m_memory.size(), stream), expected);
  }

 private:
  std::size_t m_guard;
  device_memory<unsigned char> m_memory;
};

class sort_test : public primitive_test, public testing::WithParamInterface<sort_subject> {
 protected:
  static const sort_subject& subject() { return GetParam(); }

  static std::int64_t multiprocessors() {
    int count = 0;
    throw_if_failed(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
    return count;
  }

  std::int64_t count_up_to(std::int64_t most) { return static_cast<std::int64_t>(up_to(most)); }
  sort_order all_bits() { return {up_to(1) == 1, 0, subject().key_bits()}; }

  sort_order any_bits() {
    auto order = all_bits();
    order.end_bit = static_cast<int>(up_to(order.end_bit));
    order.begin_bit = static_cast<int>(up_to(order.end_bit));
    return order;
  }

  sort_order any_order() { return up_to(2) == 0 ? any_bits() : all_bits(); }
  key_pattern any_pattern() { return static_cast<key_pattern>(up_to(key_patterns - 1)); }

  void expect_sorted(std::int64_t count, key_pattern pattern, const sort_order& order) {
    expect_sorted(count, pattern, order, {{0, count}});
  }

  /// A sort that is not segmented ignores `ranges`, so they must then be one range of everything.
  void expect_sorted(std::int64_t count, key_pattern pattern, const sort_order& order,
                     const std::vector<item_range>& ranges) {
    const bool overwrites = up_to(1) == 1;
    SCOPED_TRACE(testing::Message()
                 << count << " items of pattern " << static_cast<int>(pattern) << ", bits "
                 << order.begin_bit << " to " << order.end_bit
                 << (order.descends ? ", descending" : "") << (overwrites ? ", overwriting" : ""));
    const int first = static_cast<int>(up_to(1));
    host_items before[2];
    before[first] = draw_items(subject(), count, pattern, m_random);
    before[first ^ 1] = draw_items(subject(), count, key_pattern::uniform, m_random);
    const auto guarded = [&](const byte_string& bytes, int item_bytes) {
      return guarded_bytes(bytes, up_to(17) * item_bytes);
    };
    const guarded_bytes keys[] = {guarded(before[0].keys, subject().key_bytes),
                                  guarded(before[1].keys, subject().key_bytes)};
    const guarded_bytes values[] = {guarded(before[0].values, subject().value_bytes),
                                    guarded(before[1].values, subject().value_bytes)};
    std::vector<std::int32_t> begins;
    std::vector<std::int64_t> ends;
    for (const auto& range : ranges) {
      begins.push_back(static_cast<std::int32_t>(range.begin));
      ends.push_back(range.end);
    }
    const auto begins_there = upload(begins);
    const auto ends_there = upload(ends);

    sort_call call{{keys[0].data(), keys[1].data()},
                   {values[0].data(), values[1].data()},
                   overwrites,
                   first,
                   count,
                   order,
                   static_cast<std::int64_t>(ranges.size()),
                   begins_there.data(),
                   ends_there.data(),
                   stream()};
    run([&](void* temp, std::size_t& bytes) { return subject().sort(temp, bytes, call); });

    const auto expect_in = [&](int arrays, const host_items& expected) {
      EXPECT_TRUE(keys[arrays].holds(expected.keys, stream()));
      EXPECT_TRUE(values[arrays].holds(expected.values, stream()));
    };
    auto sorted = before[call.current];
    sort_on_host(subject(), order, ranges, before[first], sorted);
    expect_in(call.current, sorted);
    if (!overwrites) expect_in(first, before[first]);
  }

  /// Out of order, with gaps, and with some that are empty or end before they begin.
  void expect_sorted_segments(const std::vector<std::int64_t>& sizes, key_pattern pattern,
                              const sort_order& order) {
    std::vector<item_range> ranges;
    std::int64_t count = 0;
    for (const auto size : sizes) {
      if (up_to(3) == 0) count += count_up_to(5);
      if (up_to(15) == 0) ranges.push_back({count, count_up_to(count)});
      ranges.push_back({count, count + size});
      count += size;
    }
    if (up_to(1) == 1) std::shuffle(ranges.begin(), ranges.end(), m_random);
    expect_sorted(count + count_up_to(3), pattern, order, ranges);
  }

  static std::vector<std::int64_t> around(std::initializer_list<std::int64_t> edges) {
    std::vector<std::int64_t> counts;
    for (const auto edge : edges) counts.insert(counts.end(), {edge - 1, edge, edge + 1});
    return counts;
  }
};

class SortTypes : public sort_test {};
class SortEdges : public sort_test {};
class SortAtScale : public sort_test {};
class SortSegments : public sort_test {};
class SortManySegments : public sort_test {};

TEST_P(SortEdges, AgreesWithTheHostAroundATile) {
  const std::int64_t tile = subject().tile;
  for (const auto count : around({1, 32, subject().threads, tile, tile + subject().threads})) {
    expect_sorted(count, any_pattern(), any_order());
  }
}

TEST_P(SortTypes, AgreesWithTheHostOnEveryPattern) {
  for (int pattern = 0; pattern < key_patterns; ++pattern) {
    for (const auto count : {count_up_to(subject().tile), subject().tile + count_up_to(2000)}) {
      expect_sorted(count, static_cast<key_pattern>(pattern), all_bits());
    }
  }
}

TEST_P(SortTypes, ComparesOnlyTheChosenBits) {
  const int bits = subject().key_bits();
  for (const auto count : {subject().tile / 2, subject().tile * 2 + 7}) {
    for (const auto& order :
         {any_bits(), any_bits(), sort_order{true, 3, 3}, sort_order{false, bits, bits},
          sort_order{true, bits - 1, bits}, sort_order{false, 1, bits}}) {
      expect_sorted(count, key_pattern::uniform, order);
    }
  }
}

/// Tiles are full once there is one for each multiprocessor.
TEST_P(SortTypes, MovesFullTilesInSeveralLaunches) {
  expect_sorted(multiprocessors() * subject().tile + 77, key_pattern::some_bytes_constant,
                all_bits());
}

TEST_P(SortAtScale, AgreesWithTheHostAroundFullTiles) {
  const auto full = multiprocessors() * subject().tile;
  int pattern = 0;
  for (const auto count : around({full - multiprocessors() * subject().threads + 1, full})) {
    expect_sorted(count, static_cast<key_pattern>(pattern++), any_order());
  }
}

TEST_P(SortAtScale, AgreesWithTheHostOnALargeInput) {
  const int item_bytes = subject().key_bytes + subject().value_bytes;
  // Short keys are counted only if there are millions.
  const int fewest = std::max(subject().large_bytes / item_bytes, item_bytes <= 2 ? 1 << 21 : 0);
  for (const auto pattern : {key_pattern::uniform, key_pattern::low_entropy}) {
    auto order = all_bits();
    order.descends = pattern == key_pattern::uniform;
    expect_sorted(fewest + count_up_to(100'000), pattern, order);
  }
}

TEST_P(SortSegments, AgreesWithTheHostAroundEachSizeClass) {
  const std::int64_t tile = subject().tile;
  const auto rows = tile / subject().threads;
  const auto sizes = around({1, 32, 32 * std::min<std::int64_t>(rows, 8),
                             128 * std::min<std::int64_t>(rows, 16), tile, 2 * tile});
  for (int pattern = 0; pattern < key_patterns; ++pattern) {
    expect_sorted_segments(sizes, static_cast<key_pattern>(pattern), any_order());
  }
}

TEST_P(SortSegments, AgreesWithTheHostOnAnyMixOfSizes) {
  for (const int most_bits : {1, 3, 5, 7, 11}) {
    std::vector<std::int64_t> sizes(up_to(300));
    for (auto& size : sizes) size = static_cast<std::int64_t>(of_any_scale(most_bits));
    expect_sorted_segments(sizes, key_pattern::uniform, any_order());
  }
  expect_sorted(100, key_pattern::uniform, all_bits(), {});
}

TEST_P(SortManySegments, FindsTheLargeAmongMillions) {
  std::vector<std::int64_t> sizes(4'500'000);
  for (auto& size : sizes)
    size = up_to(9999) == 0 ? static_cast<std::int64_t>(of_any_scale(15)) : count_up_to(1);
  expect_sorted_segments(sizes, key_pattern::uniform, all_bits());
}

auto joined(std::vector<sort_subject> first, const std::vector<sort_subject>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return testing::ValuesIn(first);
}

std::string name_of(const testing::TestParamInfo<sort_subject>& test) { return test.param.name; }

INSTANTIATE_TEST_SUITE_P(, SortTypes, testing::ValuesIn(sorts_by_type()), name_of);
INSTANTIATE_TEST_SUITE_P(, SortEdges, joined(sorts_by_type(), sorts_by_policy()), name_of);
INSTANTIATE_TEST_SUITE_P(, SortAtScale, joined(sorts_by_type(), sorts_by_policy()), name_of);
INSTANTIATE_TEST_SUITE_P(, SortSegments,
                         joined(segmented_sorts_by_type(), segmented_sorts_by_policy()), name_of);
INSTANTIATE_TEST_SUITE_P(, SortManySegments, testing::Values(segmented_sorts_by_type().front()),
                         name_of);
}  // namespace
