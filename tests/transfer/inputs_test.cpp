#include "places.hpp"
#include "support/error.hpp"
#include "transfer/cli/quantities.hpp"
#include "transfer/inputs/packing.hpp"

namespace photofinish::transfer {
namespace {
double ratio_under(algorithm kind, const std::string& data_kind) {
  const auto data = sample(data_kind, 1 << 20);
  bytes packed(frame_capacity({kind}, data.size()));
  const auto size =
      make_encoder({kind}, data.size())->encode(data.data(), data.size(), packed.data());
  return static_cast<double>(data.size()) / static_cast<double>(size);
}

TEST(TransferSynthetic, CompressesAsItsNameSays) {
  EXPECT_NEAR(ratio_under(algorithm::zstd, "entropy:4"), 2, 0.05);
  EXPECT_NEAR(ratio_under(algorithm::zstd, "entropy:6"), 8.0 / 6, 0.03);
  EXPECT_NEAR(ratio_under(algorithm::lz4, "repeats:2"), 2, 0.1);
  EXPECT_NEAR(ratio_under(algorithm::lz4, "repeats:8"), 8, 0.5);
  EXPECT_NEAR(ratio_under(algorithm::zstd, "random"), 1, 0.001);
}

TEST(TransferSynthetic, DependsOnTheSeedAndTheRankAndOnNothingElse) {
  const auto data = sample("text", 3'000'000, 5);
  EXPECT_TRUE(bytes(data.begin(), data.begin() + 1'500'000) == sample("text", 1'500'000, 5));
  EXPECT_FALSE(data == sample("text", data.size(), 5 + (std::uint64_t{1} << 32)));
  const auto next_rank = synthetic_table({"text"}, data.size(), 5, 1);
  EXPECT_FALSE(std::ranges::equal(data, next_rank.columns[0].leaves[0].bytes));
}

TEST(TransferPacking, EveryLeafHasAnAlignedPlaceOfItsOwnInsideABuffer) {
  std::mt19937 random(3);
  const bytes source(1000);
  input_table table;
  std::size_t all_bytes = 0;
  std::size_t metadata_bytes = 0;
  for (int index = 0; index < 20; ++index) {
    auto& leaves = table.columns.emplace_back().leaves;
    for (auto count = random() % 4; count > 0; --count) {
      leaves.push_back({static_cast<leaf_role>(random() % 5), {source.data(), random() % 9 * 101}});
      all_bytes += leaves.back().bytes.size();
      if (leaves.back().role == leaf_role::metadata) metadata_bytes += leaves.back().bytes.size();
    }
  }
  for (const auto mode : {packing_mode::table, packing_mode::column, packing_mode::data_only}) {
    const auto plan = plan_packing(table, mode);
    std::size_t end = 0;
    std::size_t placed = 0;
    for (const auto& each : plan.leaves) {
      EXPECT_TRUE(each.offset >= end && each.offset % 64 == 0);
      end = each.offset + each.bytes.size();
      placed += each.bytes.size();
      EXPECT_TRUE(std::ranges::any_of(plan.buffers, [&](const auto& buffer) {
        return buffer.offset <= each.offset && end <= buffer.offset + buffer.bytes;
      }));
    }
    EXPECT_LE(end, plan.total_bytes);
    EXPECT_EQ(placed, all_bytes - (mode == packing_mode::data_only ? metadata_bytes : 0));
  }
}

TEST(TransferQuantities, SizesTakeBothKindsOfPrefixInAnyCase) {
  EXPECT_EQ(parse_size("4096"), 4096);
  EXPECT_EQ(parse_size("64kib"), 65536);
  EXPECT_EQ(parse_size("1MB"), 1'000'000);
  EXPECT_EQ(parse_size(" 2.5 GiB"), 5ULL << 29);
  for (const char* text : {"", "KiB", "-1", "1M", "1,5MB", "1.5", "nan", "1e30", "1 KiBB"}) {
    EXPECT_THROW(parse_size(text), bad_input) << text;
  }
}

TEST(TransferQuantities, ARateMustSayBitsOrBytes) {
  EXPECT_EQ(parse_link_rate("1.5GB/s"), 1.5e9);
  EXPECT_EQ(parse_link_rate("1 MiB/s"), 1 << 20);
  for (const char* text : {"8Gbit/s", "8Gb/s", "8Gbps", "8gbps", "8 gbit", "1GBps"}) {
    EXPECT_EQ(parse_link_rate(text), 1e9) << text;
  }
  for (const char* text :
       {"10", "10G", "10gb/s", "0GB/s", "-1GB/s", "GB/s", "infGB/s", "1e30GB/s"}) {
    EXPECT_THROW(parse_link_rate(text), bad_input) << text;
  }
}
}  // namespace
}  // namespace photofinish::transfer
