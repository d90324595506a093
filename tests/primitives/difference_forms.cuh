#pragma once
#include <photofinish/adjacent_difference.cuh>

#include "primitive_test.cuh"

/// The host's reference.
template <typename Result, typename T, typename Op>
std::vector<Result> differences(const std::vector<T>& items, bool is_left, Op op) {
  std::vector<Result> results(items.size());
  for (std::size_t at = 0; at < items.size(); ++at) {
    const auto beside = is_left ? at - 1 : at + 1;
    results[at] = beside < items.size() ? Result(op(items[at], items[beside])) : Result(items[at]);
  }
  return results;
}

/// Neither commutes nor cancels, so that swapped or already overwritten operands show.
struct lopsided {
  template <typename T>
  __host__ __device__ T operator()(const T& current, const T& beside) const {
    return static_cast<T>(current * 3 - beside * 5);
  }
};

class difference_test : public primitive_test {
 protected:
  /// The items start `shift` items into their memory. All that lies around the results is a guard.
  template <typename Device, typename T>
  void expect_all_forms(std::size_t count, std::size_t in_shift, std::size_t out_shift) {
    SCOPED_TRACE(testing::Message() << count << " items of " << sizeof(T) << " bytes, shifted by "
                                    << in_shift << " and " << out_shift);
    const auto input = random_items<T>(in_shift + count);
    const std::vector<T> items(input.begin() + in_shift, input.end());
    const auto in = upload(input);
    for (const bool is_left : {true, false}) {
      auto guarded = random_items<T>(out_shift + count + 32);
      const auto copied = upload(guarded);
      std::copy(items.begin(), items.end(), guarded.begin() + out_shift);
      const auto in_place = upload(guarded);
      const auto results = differences<T>(items, is_left, lopsided{});
      std::copy(results.begin(), results.end(), guarded.begin() + out_shift);

      run([&](void* temp, std::size_t& bytes) {
        const T* const from = in.data() + in_shift;
        T* const to = copied.data() + out_shift;
        return is_left
                   ? Device::SubtractLeftCopy(temp, bytes, from, to, count, lopsided{}, stream())
                   : Device::SubtractRightCopy(temp, bytes, from, to, count, lopsided{}, stream());
      });
      ASSERT_TRUE(same_items(contents(copied), guarded)) << "copying, left: " << is_left;
      run([&](void* temp, std::size_t& bytes) {
        T* const data = in_place.data() + out_shift;
        return is_left ? Device::SubtractLeft(temp, bytes, data, count, lopsided{}, stream())
                       : Device::SubtractRight(temp, bytes, data, count, lopsided{}, stream());
      });
      ASSERT_TRUE(same_items(contents(in_place), guarded)) << "in place, left: " << is_left;
    }
    ASSERT_TRUE(same_items(contents(in), input));
  }
};
