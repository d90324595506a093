#include "difference_forms.cuh"

namespace {
using photofinish::DeviceAdjacentDifferenceWith;

template <typename Entry>
class DifferencePolicy : public difference_test {
 protected:
  template <typename T>
  void expect_any_count_and_alignment() {
    if constexpr (Entry::item_bytes == 0 || Entry::item_bytes == sizeof(T)) {
      const auto policy = Entry::choose(0, 0);
      const std::size_t tile = policy.threads * policy.packs * 16 / sizeof(T);
      std::vector<std::size_t> counts{0, 1, 2, 15, 16, 17, tile - 1, tile, tile + 1, 2 * tile + 15};
      for (int draw = 0; draw < 8; ++draw) counts.push_back(of_any_scale(18));
      for (const auto count : counts) {
        const auto shift = 16 + up_to(15);
        for (const auto& [in, out] :
             {std::pair<int, int>{0, 16}, {shift, shift}, {up_to(15), shift}}) {
          expect_all_forms<DeviceAdjacentDifferenceWith<Entry>, T>(count, in, out);
          if (HasFailure()) return;
        }
      }
    }
  }
};

TYPED_TEST_SUITE(DifferencePolicy, every_entry<photofinish::tuning::difference_entries>);

TYPED_TEST(DifferencePolicy, AgreesWithTheHostAndKeepsTheGuards) {
  this->template expect_any_count_and_alignment<std::uint8_t>();
  this->template expect_any_count_and_alignment<std::uint16_t>();
  this->template expect_any_count_and_alignment<std::uint32_t>();
  this->template expect_any_count_and_alignment<std::uint64_t>();
  this->template expect_any_count_and_alignment<unsigned __int128>();
}
}  // namespace
