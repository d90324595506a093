// More than 2^32 of everything. The data is made and checked on the GPU, from its places.
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <numeric>
#include <photofinish/batched_copy.cuh>
#include <photofinish/radix_sort.cuh>

#include "difference_forms.cuh"

namespace {
using namespace photofinish;
using byte = std::uint8_t;
constexpr std::int64_t count = (std::int64_t{1} << 32) + 100'003;
constexpr std::int64_t guard = 19;
constexpr byte guard_value = 0x5C;

/// Has no short period, so that an index cut to 32 bits shows.
struct original {
  __host__ __device__ byte operator()(std::int64_t at) const {
    return static_cast<std::uint64_t>(at) * 0x9E3779B97F4A7C15 >> 56;
  }
};

struct difference {
  int side;
  __device__ byte operator()(std::int64_t at) const {
    const original item;
    return at + side < 0 || at + side == count ? item(at) : lopsided{}(item(at), item(at + side));
  }
};

struct fill {
  byte* items;
  __device__ void operator()(std::int64_t at) const { items[at] = original{}(at); }
};

template <typename Expected>
struct find_fault {
  const byte* guarded;
  Expected expected;
  int* has_fault;
  __device__ void operator()(std::int64_t at) const {
    const bool is_guard = at < guard || at >= guard + count;
    if (guarded[at] != (is_guard ? guard_value : expected(at - guard))) *has_fault = 1;
  }
};

template <typename Work>
__global__ void for_each_index(std::int64_t count, Work work) {
  const auto step = std::int64_t{gridDim.x} * blockDim.x;
  for (auto at = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; at < count; at += step) {
    work(at);
  }
}

template <typename Work>
void for_all(std::int64_t indices, Work work) {
  for_each_index<<<4096, 256>>>(indices, work);
  throw_if_failed(cudaDeviceSynchronize());
}

class Huge : public primitive_test {
 protected:
  void SetUp() override {
    primitive_test::SetUp();
    if (IsSkipped()) return;
    m_in = device_memory<byte>(count);
    m_out = device_memory<byte>(count + 2 * guard);
    m_out.fill(guard_value);
    for_all(count, fill{in()});
  }

  byte* in() const { return m_in.data(); }
  byte* out() const { return m_out.data() + guard; }

  template <typename Expected>
  bool output_is(Expected expected) const {
    const auto has_fault = upload(std::vector<int>{0});
    for_all(count + 2 * guard, find_fault<Expected>{m_out.data(), expected, has_fault.data()});
    return contents(has_fault)[0] == 0;
  }

 private:
  device_memory<byte> m_in{0}, m_out{0};
};

TEST_F(Huge, DifferenceCopying) {
  run([&](void* temp, std::size_t& bytes) {
    return DeviceAdjacentDifference::SubtractLeftCopy(temp, bytes, in(), out(), count, lopsided{},
                                                      stream());
  });
  EXPECT_TRUE(output_is(difference{-1}));
}

TEST_F(Huge, DifferenceInPlace) {
  for_all(count, fill{out()});
  run([&](void* temp, std::size_t& bytes) {
    return DeviceAdjacentDifference::SubtractRight(temp, bytes, out(), count, lopsided{}, stream());
  });
  EXPECT_TRUE(output_is(difference{1}));
}

TEST_F(Huge, MemcpyOfOneBuffer) {
  run([&](void* temp, std::size_t& bytes) {
    return DeviceMemcpy::Batched(temp, bytes, thrust::make_constant_iterator(in()),
                                 thrust::make_constant_iterator(out()),
                                 thrust::make_constant_iterator(count), 1, stream());
  });
  EXPECT_TRUE(output_is(original{}));
}

struct address_in {
  byte* items;
  __host__ __device__ byte* operator()(std::int64_t at) const { return items + at; }
};

TEST_F(Huge, MemcpyOfABufferForEachByte) {
  const thrust::counting_iterator<std::int64_t> places(0);
  run([&](void* temp, std::size_t& bytes) {
    return DeviceMemcpy::Batched(temp, bytes,
                                 thrust::make_transform_iterator(places, address_in{in()}),
                                 thrust::make_transform_iterator(places, address_in{out()}),
                                 thrust::make_constant_iterator(1), count, stream());
  });
  EXPECT_TRUE(output_is(original{}));
}

TEST_F(Huge, CopyOfOneGeneratedRange) {
  const auto items =
      thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), original{});
  run([&](void* temp, std::size_t& bytes) {
    return DeviceCopy::Batched(temp, bytes, thrust::make_constant_iterator(items),
                               thrust::make_constant_iterator(out()),
                               thrust::make_constant_iterator(count), 1, stream());
  });
  EXPECT_TRUE(output_is(original{}));
}

/// Whether `out` holds the keys of `in`, in the order of their bits under `mask`. A value is the
/// top byte of its key's first place, so that values rise among equal keys if the sort is stable.
struct audit_sort {
  const byte* in;
  const byte* out;
  const byte* values;
  int mask;
  unsigned long long* sum;  // of what changed

  __host__ __device__ static byte value_at(std::int64_t at) { return at * 256 / count; }

  __device__ void operator()(std::int64_t at) const {
    const auto hash = [&](std::uint64_t key, std::uint64_t value) {
      const auto item = (key + (values == nullptr ? 0 : value << 8)) * 0x9E3779B97F4A7C15;
      return item ^ item >> 29;
    };
    const auto value = [&](std::int64_t of) { return values == nullptr ? 0 : values[of]; };
    const auto rank = [&](std::int64_t of) { return (out[of] & mask) << 8 | value(of); };
    const bool falls = at > 0 && rank(at) < rank(at - 1);
    atomicAdd(sum + at % sums,
              hash(out[at], value(at)) - hash(in[at], value_at(at)) + (falls ? 1 : 0));
  }

  static constexpr int sums = 1 << 20;  // so that the threads seldom meet
};

struct number_values {
  byte* values;
  __device__ void operator()(std::int64_t at) const { values[at] = audit_sort::value_at(at); }
};

bool is_sorted(const byte* in, const byte* out, const byte* values, int mask) {
  const auto sums = upload(std::vector<unsigned long long>(audit_sort::sums));
  for_all(count, audit_sort{in, out, values, mask, sums.data()});
  const auto parts = download(sums.data(), sums.size(), nullptr);
  return std::accumulate(parts.begin(), parts.end(), 0ULL) == 0;
}

TEST_F(Huge, SortByCounting) {
  run([&](void* temp, std::size_t& bytes) {
    return DeviceRadixSort::SortKeys(temp, bytes, in(), out(), count, 0, 8, stream());
  });
  EXPECT_TRUE(is_sorted(in(), out(), nullptr, 0xFF));
}

TEST_F(Huge, SortOfPairs) {
  const device_memory<byte> values(count);
  const device_memory<byte> moved(count);
  for_all(count, number_values{values.data()});
  for (const int bits : {8, 1}) {
    run([&](void* temp, std::size_t& bytes) {
      return DeviceRadixSort::SortPairs(temp, bytes, in(), out(), values.data(), moved.data(),
                                        count, 0, bits, stream());
    });
    EXPECT_TRUE(is_sorted(in(), out(), moved.data(), (1 << bits) - 1));
  }
}
}  // namespace
