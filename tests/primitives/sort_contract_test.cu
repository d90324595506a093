// The sorts as a program written for CUB calls them.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/util_type.cuh>
#include <photofinish/radix_sort.cuh>
#include <photofinish/segmented_radix_sort.cuh>

#include "primitive_test.cuh"

namespace {
using namespace photofinish;
using key = std::int16_t;

class SortContract : public primitive_test {
 protected:
  void SetUp() override {
    primitive_test::SetUp();
    if (IsSkipped()) return;
    m_keys = random_items<key>(count);
    m_in = upload(m_keys);
    m_out = upload(std::vector<key>(count));
  }

  std::vector<key> sorted_in_runs_of(int run) const {
    auto keys = m_keys;
    for (auto at = keys.begin(); at != keys.end(); at += run) std::sort(at, at + run);
    return keys;
  }

  static constexpr int count = 40'000;
  std::vector<key> m_keys;
  device_memory<key> m_in{0}, m_out{0};
};

struct multiple_of {
  int factor;
  __host__ __device__ int operator()(int index) const { return index * factor; }
};

auto every(int items) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), multiple_of{items});
}

TEST_F(SortContract, TakesCubsDoubleBufferAndAStreamWrittenAsZero) {
  cub::DoubleBuffer<key> keys(m_in.data(), m_out.data());
  run([&](void* temp, std::size_t& bytes) {
    const auto status = DeviceRadixSort::SortKeys(temp, bytes, keys, count, 0, sizeof(key) * 8, 0);
    throw_if_failed(cudaDeviceSynchronize());
    return status;
  });
  EXPECT_TRUE(same_items(download(keys.Current(), count, stream()), sorted_in_runs_of(count)));
}

TEST_F(SortContract, BothSortsReplayInAGraph) {
  const device_memory<char> temp(1 << 20);
  const auto segmented = upload(m_keys);
  auto bytes = temp.size();
  EXPECT_EQ(cudaSuccess, replay_twice([&] {
              throw_if_failed(DeviceRadixSort::SortKeys(temp.data(), bytes, m_in.data(),
                                                        m_out.data(), count, 0, 16, stream()));
              return DeviceSegmentedRadixSort::SortKeys(temp.data(), bytes, m_in.data(),
                                                        segmented.data(), count, 4, every(10'000),
                                                        every(10'000) + 1, 0, 16, stream());
            }));
  EXPECT_TRUE(same_items(contents(m_out), sorted_in_runs_of(count)));
  EXPECT_TRUE(same_items(contents(segmented), sorted_in_runs_of(10'000)));
}

TEST_F(SortContract, RefusesBadArgumentsAndWritesNothing) {
  std::size_t needed = 0;
  throw_if_failed(DeviceRadixSort::SortKeys<key>(nullptr, needed, nullptr, nullptr, count));
  const device_memory<char> temp(needed);
  const auto sort = [&](std::size_t bytes, auto... rest) {
    return DeviceRadixSort::SortKeys(temp.data(), bytes, m_in.data(), m_out.data(), rest...);
  };
  const auto sort_segments = [&](std::size_t bytes, int segments) {
    return DeviceSegmentedRadixSort::SortKeys(temp.data(), bytes, m_in.data(), m_out.data(), count,
                                              segments, every(10), every(10) + 1);
  };
  for (const auto status :
       {sort(needed - 1, count), sort(needed, -1), sort(needed, count, -1, 8),
        sort(needed, count, 9, 8), sort(needed, count, 0, 17), sort(needed, count, 0, 16, 1),
        sort_segments(needed, -1), sort_segments(count, 1)}) {
    EXPECT_EQ(status, cudaErrorInvalidValue);
  }
  throw_if_failed(cudaDeviceSynchronize());
  EXPECT_TRUE(same_items(contents(m_out), std::vector<key>(count)));
}

TEST_F(SortContract, ScratchForMoreItemsAndBitsServesFewer) {
  const auto scratch_for = [](std::size_t items, int bits) {
    std::size_t bytes = 0;
    DoubleBuffer<key> keys;
    throw_if_failed(DeviceRadixSort::SortKeys(nullptr, bytes, keys, items, 0, bits));
    return bytes;
  };
  for (int draw = 0; draw < 2000; ++draw) {
    const auto items = of_any_scale(36);
    ASSERT_LE(scratch_for(up_to(items), static_cast<int>(up_to(16))), scratch_for(items, 16));
  }
}
}  // namespace
