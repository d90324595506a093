#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <numeric>

#include "difference_forms.cuh"

namespace {
using photofinish::DeviceAdjacentDifference;
using DifferenceContract = difference_test;
using ints = std::vector<int>;

TEST_F(DifferenceContract, SubtractsOnTheDefaultStreamUnlessToldOtherwise) {
  const auto in = upload(ints{3, 10, 4});
  const device_memory<int> out(3);
  run([&](void* temp, std::size_t& bytes) {
    return DeviceAdjacentDifference::SubtractLeftCopy(temp, bytes, in.data(), out.data(), 3);
  });
  throw_if_failed(cudaDeviceSynchronize());
  EXPECT_EQ(contents(out), (ints{3, 7, -6}));
  run([&](void* temp, std::size_t& bytes) {
    return DeviceAdjacentDifference::SubtractRight(temp, bytes, thrust::device_ptr<int>(in.data()),
                                                   3U);
  });
  throw_if_failed(cudaDeviceSynchronize());
  EXPECT_EQ(contents(in), (ints{-7, 6, 4}));
}

TEST_F(DifferenceContract, RefusesANegativeCountAndTooLittleScratch) {
  const auto items = random_items<int>(1 << 16);
  const auto data = upload(items);
  const device_memory<char> temp(1);
  std::size_t bytes = 1;
  for (const int count : {-1, 1 << 16}) {
    EXPECT_EQ(DeviceAdjacentDifference::SubtractRight(temp.data(), bytes, data.data(), count),
              cudaErrorInvalidValue);
  }
  throw_if_failed(cudaDeviceSynchronize());
  EXPECT_TRUE(same_items(contents(data), items));
}

struct widest_policies {
  static constexpr photofinish::tuning::difference_policy choose(int /*sm*/, int /*item_bytes*/) {
    return {1024, 3};
  }
};

TEST_F(DifferenceContract, ACallersPolicyMayHaveTheLargestBlock) {
  using device = photofinish::DeviceAdjacentDifferenceWith<widest_policies>;
  for (const int count : {1, 12'289, 100'003}) expect_all_forms<device, unsigned>(count, 1, 2);
}

/// Has a size that is no power of two, and is not trivially copyable.
struct point {
  point() = default;
  __host__ __device__ explicit point(std::uint64_t seed) : x(seed), y(seed >> 8), z(seed >> 16) {}
  __host__ __device__ point(const point& other) : x(other.x), y(other.y), z(other.z) {}
  point& operator=(const point&) = default;

  __host__ __device__ point operator*(unsigned by) const { return of(x * by, y * by, z * by); }
  __host__ __device__ point operator-(const point& by) const {
    return of(x - by.x, y - by.y, z - by.z);
  }
  bool operator==(const point& other) const { return x == other.x && y == other.y && z == other.z; }

  __host__ __device__ static point of(unsigned x, unsigned y, unsigned z) {
    point made;
    made.x = x, made.y = y, made.z = z;
    return made;
  }
  unsigned x, y, z;
};

TEST_F(DifferenceContract, TakesAUsersType) {
  for (const int count : {1, 2, 513, 40'000}) {
    expect_all_forms<DeviceAdjacentDifference, point>(count, 1, 3);
  }
}

TEST_F(DifferenceContract, ConvertsResultsToAWiderOrNarrowerOutput) {
  const auto items = random_items<std::uint16_t>(30'001);
  const auto in = upload(items);
  const auto expect_as = [&](auto result) {
    const device_memory<decltype(result)> out(items.size());
    run([&](void* temp, std::size_t& bytes) {
      return DeviceAdjacentDifference::SubtractLeftCopy(
          temp, bytes, in.data(), out.data(), items.size(), cuda::std::minus<>{}, stream());
    });
    EXPECT_TRUE(
        same_items(contents(out), differences<decltype(result)>(items, true, std::minus<>{})));
  };
  expect_as(double{});
  expect_as(std::uint8_t{});
}

struct gap {
  __host__ __device__ gap(int size) : size(size) {}
  int size;
};

struct gap_between {
  __host__ __device__ gap operator()(int current, int beside) const { return current - beside; }
};

/// Can be given nothing but the operator's result.
struct gap_record {
  __host__ __device__ explicit gap_record(const gap& kept) : size(kept.size) {}
  __host__ __device__ gap_record& operator=(const gap& kept) { return *this = gap_record(kept); }
  gap_record& operator=(int) = delete;
  int size;
};

TEST_F(DifferenceContract, CopiesTheOuterItemThroughTheOperatorsTypeIfItMust) {
  const auto in = upload(ints{3, 10, 4});
  const device_memory<int> out(3);
  run([&](void* temp, std::size_t& bytes) {
    return DeviceAdjacentDifference::SubtractLeftCopy(temp, bytes, in.data(),
                                                      reinterpret_cast<gap_record*>(out.data()), 3,
                                                      gap_between{}, stream());
  });
  EXPECT_EQ(contents(out), (ints{3, 7, -6}));
}

TEST_F(DifferenceContract, TakesGeneratedInputAndTransformedOutput) {
  ints items(20'000);
  std::iota(items.begin(), items.end(), 7);
  const device_memory<int> out(items.size());
  run([&](void* temp, std::size_t& bytes) {
    return DeviceAdjacentDifference::SubtractRightCopy(
        temp, bytes, thrust::counting_iterator<int>(7),
        thrust::make_transform_output_iterator(out.data(), cuda::std::negate<>{}), items.size(),
        lopsided{}, stream());
  });
  auto expected = differences<int>(items, false, lopsided{});
  for (auto& item : expected) item = -item;
  EXPECT_TRUE(same_items(contents(out), expected));
}

TEST_F(DifferenceContract, WorksInPlaceThroughAnIterator) {
  const auto items = random_items<unsigned>(20'000);
  const auto data = upload(items);
  const auto backwards = thrust::make_reverse_iterator(data.data() + items.size());
  run([&](void* temp, std::size_t& bytes) {
    return DeviceAdjacentDifference::SubtractLeft(temp, bytes, backwards, items.size(), lopsided{},
                                                  stream());
  });
  EXPECT_TRUE(same_items(contents(data), differences<unsigned>(items, false, lopsided{})));
}

TEST_F(DifferenceContract, CanBeCapturedInAGraphAndReplayed) {
  auto items = random_items<unsigned>(100'000);
  const auto data = upload(items);
  run([&](void* temp, std::size_t& bytes) {
    const auto call = [&] {
      return DeviceAdjacentDifference::SubtractLeft(temp, bytes, data.data(), items.size(),
                                                    lopsided{}, stream());
    };
    return temp == nullptr ? call() : replay_twice(call);
  });
  for (int time = 0; time < 2; ++time) items = differences<unsigned>(items, true, lopsided{});
  EXPECT_TRUE(same_items(contents(data), items));
}
}  // namespace
