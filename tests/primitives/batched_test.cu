#include <thrust/device_ptr.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "batched_buffers.cuh"

namespace {
using namespace photofinish;
using byte = std::uint8_t;

template <typename Entry>
class BatchedPolicy : public batched_test {};
TYPED_TEST_SUITE(BatchedPolicy, every_entry<tuning::batched_copy_entries>);

TYPED_TEST(BatchedPolicy, CopiesBytesAndKeepsTheGuards) {
  this->template expect_any_mix<DeviceMemcpyWith<TypeParam>, byte, byte>(TypeParam::choose(0, 0),
                                                                         16);
}

TYPED_TEST(BatchedPolicy, ConvertsItemsAndKeepsTheGuards) {
  this->template expect_any_mix<DeviceCopyWith<TypeParam>, byte, float>(TypeParam::choose(0, 0), 1);
}

using BatchedContract = batched_test;

struct least_policies {
  static constexpr tuning::batched_copy_policy choose(int /*sm*/, int /*piece_bytes*/) {
    return {32, 1, 1, 0, 0, 64, 1, 1};
  }
};

TEST_F(BatchedContract, ACallersPolicyMayHaveTheLeastOfEverything) {
  expect_any_mix<DeviceMemcpyWith<least_policies>, byte, byte>(least_policies::choose(0, 0), 16);
}

// For memcheck, which sees a read past the end only where an allocation ends.
TEST_F(BatchedContract, EachSourceMayEndItsOwnAllocation) {
  for (const std::size_t least : {1, 250, 5000}) {
    std::vector<device_memory<byte>> allocations;
    std::vector<byte*> sources, destinations;
    std::vector<std::size_t> sizes;
    std::vector<byte> expected;
    const device_memory<byte> out(100 * (least + 100));
    out.fill(0);
    for (std::size_t size = least; size < least + 100; ++size) {
      const auto shift = up_to(3);
      const auto items = random_items<byte>(shift + size);
      sources.push_back(allocations.emplace_back(upload(items)).data() + shift);
      destinations.push_back(out.data() + expected.size());
      sizes.push_back(size);
      expected.insert(expected.end(), items.begin() + shift, items.end());
    }
    const auto from = upload(sources), to = upload(destinations);
    const auto counts = upload(sizes);
    run([&](void* temp, std::size_t& bytes) {
      return DeviceMemcpy::Batched(temp, bytes, from.data(), to.data(), counts.data(), 100,
                                   stream());
    });
    expected.resize(out.size());
    EXPECT_TRUE(same_items(contents(out), expected));
  }
}

struct colour {
  colour() = default;
  explicit colour(std::uint64_t seed) : red(seed), green(seed >> 8), blue(seed >> 16) {}
  bool operator==(const colour& other) const {
    return red == other.red && green == other.green && blue == other.blue;
  }
  byte red, green, blue;
};

TEST_F(BatchedContract, ATypedCopyCountsItems) {
  expect_copies<DeviceCopy, colour, colour>({0, 1, 7, 100, 33'333}, 1);
}

struct run_of_value {
  const int* values;
  __host__ __device__ auto operator()(int run) const {
    return thrust::constant_iterator<int>(values[run]);
  }
};

struct place_in {
  thrust::device_ptr<int> items;
  __host__ __device__ auto operator()(int place) const { return items + place; }
};

TEST_F(BatchedContract, GeneratedRangesDecodeRunLengths) {
  const std::vector<int> values{4, 9, 2, 7}, lengths{2, 0, 50'000, 3}, places{0, 2, 2, 50'002};
  std::vector<int> expected;
  for (int at = 0; at < 4; ++at) expected.insert(expected.end(), lengths[at], values[at]);
  const auto of_runs = upload(values), sizes = upload(lengths), starts = upload(places);
  const device_memory<int> out(expected.size());
  run([&](void* temp, std::size_t& bytes) {
    return DeviceCopy::Batched(temp, bytes,
                               thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                               run_of_value{of_runs.data()}),
                               thrust::make_transform_iterator(
                                   starts.data(), place_in{thrust::device_ptr<int>(out.data())}),
                               thrust::device_ptr<int>(sizes.data()), 4, stream());
  });
  EXPECT_TRUE(same_items(contents(out), expected));
}

/// One buffer, through untyped pointers.
struct BatchedVoidPointers : primitive_test {
  cudaError_t copy(void* temp, std::size_t& bytes, const device_memory<byte>& in,
                   const device_memory<byte>& out, std::int64_t count) const {
    return DeviceMemcpy::Batched(temp, bytes, thrust::constant_iterator<const void*>(in.data()),
                                 thrust::constant_iterator<void*>(out.data()),
                                 thrust::constant_iterator<std::size_t>(in.size()), count,
                                 stream());
  }
};

TEST_F(BatchedVoidPointers, RefusesANegativeCountAndTooLittleScratch) {
  const device_memory<byte> in(8), out(8), temp(1);
  std::size_t bytes = 1;
  EXPECT_EQ(copy(temp.data(), bytes, in, out, -1), cudaErrorInvalidValue);
  EXPECT_EQ(copy(temp.data(), bytes, in, out, 1), cudaErrorInvalidValue);
}

TEST_F(BatchedVoidPointers, CanBeCapturedInAGraphAndReplayed) {
  const auto items = random_items<byte>(1'000'003);
  const auto in = upload(items);
  const device_memory<byte> out(items.size());
  run([&](void* temp, std::size_t& bytes) {
    const auto call = [&] { return copy(temp, bytes, in, out, 1); };
    return temp == nullptr ? call() : replay_twice(call);
  });
  EXPECT_TRUE(same_items(contents(out), items));
}
}  // namespace
