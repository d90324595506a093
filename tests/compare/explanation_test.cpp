#include "compare/explanation.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace photofinish::compare {
namespace {
using results::gpu_operation;
using results::gpu_operations;
using testing::EndsWith;
using testing::StartsWith;

gpu_operation kernel(std::string name = "void lib::scale<4>(float*)", std::uint32_t blocks = 1024) {
  return {.shape = {.name = std::move(name),
                    .grid = {blocks, 1, 1},
                    .block = {256, 1, 1},
                    .registers = 40,
                    .local_bytes = 0},
          .seconds = 1e-3};
}

std::string summary(gpu_operations base, gpu_operations target) {
  return explain({.base = std::move(base), .target = std::move(target)}).summary;
}

std::string after(void (*change)(gpu_operation&)) {
  auto changed = kernel();
  change(changed);
  return summary({kernel()}, {changed});
}

TEST(explanation, names_each_figure_that_differs) {
  EXPECT_EQ(after([](auto& k) { k.launches = 3; }), "launches scale twice more");
  EXPECT_EQ(after([](auto& k) { k.launches = 0.6; }), "launches scale 0.4 times less");
  EXPECT_EQ(after([](auto& k) { k.shape.grid = {8, 4, 1}; }), "scale: grid 1024 to 8×4 blocks");
  EXPECT_EQ(after([](auto& k) { k.shape.block[2] = 2; }), "scale: block 256 to 256×1×2 threads");
  EXPECT_EQ(after([](auto& k) { k.shape.registers = 72; }), "scale: registers 40 to 72");
  EXPECT_EQ(after([](auto& k) { k.shape.static_shared_bytes = 64; }),
            "scale: static shared memory 0 to 64 B");
  EXPECT_EQ(after([](auto& k) { k.shape.dynamic_shared_bytes = 64; }),
            "scale: dynamic shared memory 0 to 64 B");
  EXPECT_EQ(after([](auto& k) { k.shape.local_bytes = 8; }),
            "scale: spills or stack: local memory 0 to 8 B a thread");
}

TEST(explanation, does_not_take_unknown_local_memory_for_none) {
  EXPECT_THAT(after([](auto& k) { k.shape.local_bytes.reset(); }),
              EndsWith("not every kernel's local memory is known"));
}

TEST(explanation, covers_copies_and_no_work_at_all) {
  const auto copy = [](std::uint64_t bytes) {
    return gpu_operation{
        .shape = {.kind = results::operation_kind::copy, .name = "copy x", .bytes = bytes}};
  };
  EXPECT_EQ(summary({copy(4)}, {copy(8)}), "copy x: size 4 to 8 B");
  EXPECT_EQ(summary({}, {copy(8)}), "launches copy x once more (new)");
  EXPECT_THAT(summary({}, {}), StartsWith("neither side launches"));
}

TEST(explanation, pairs_whole_names_before_bare_ones) {
  const auto found = explain({.base = {kernel("void f<1>()"), kernel("void f<2>()", 7)},
                              .target = {kernel("void v2::f<3>()"), kernel("void f<2>()", 7)}});
  EXPECT_EQ(found.summary, "f: other template arguments, parameters or namespace");
  ASSERT_EQ(found.work.size(), 2);
  EXPECT_EQ(found.work[1].label, "f #2");
  EXPECT_EQ(found.work[1].sides.target[0].shape.name, "void f<2>()");
}

TEST(explanation, sees_the_same_grids_in_other_numbers) {
  gpu_operations base{kernel("f", 1), kernel("f", 2)};
  auto target = base;
  base[0].launches = target[1].launches = 2;
  EXPECT_EQ(summary(base, target), "f: the same sizes in another mix");
}

TEST(explanation, leads_with_what_costs_most_and_counts_the_rest) {
  gpu_operations base;
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    base.push_back(kernel(name));
    base.back().seconds = static_cast<double>(base.size());
  }
  EXPECT_EQ(summary(base, {}),
            "no longer launches e; no longer launches d; no longer launches c; and 2 more that "
            "differ");
}

TEST(explanation, finds_nothing_in_a_reordering_and_any_one_changed_grid) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 200; ++trial) {
    gpu_operations launches;
    for (int i = 0; i < 12; ++i) {
      launches.push_back(kernel("f<" + std::to_string(random() % 4) + ">", 1 + random() % 3));
    }
    const auto base = results::mean_call(launches, 5).operations;
    std::ranges::shuffle(launches, random);
    EXPECT_THAT(summary(base, results::mean_call(launches, 5).operations),
                StartsWith("nothing but time differs"));
    launches[0].shape.grid[0] = 99;
    EXPECT_THAT(summary(base, results::mean_call(launches, 5).operations),
                testing::ContainsRegex("grid .* to .*99"));
  }
}

TEST(explanation, bares_kernel_names) {
  EXPECT_EQ(bare_kernel_name("void (anonymous namespace)::stir<256>(float*, int)"), "stir");
  EXPECT_EQ(bare_kernel_name("a::b<c<d>, (e)1>::type x::y<main::{lambda(int)#1}>(int (*)())"), "y");
  EXPECT_EQ(bare_kernel_name("tagged[abi:cxx11](int)"), "tagged");
  EXPECT_EQ(bare_kernel_name("<>"), "<>");
}

TEST(mean_call, merges_equal_launches_and_demangles_them) {
  const auto symbol = kernel("_Z4stirILi256EEvPfii");
  const auto merged = results::mean_call({symbol, kernel("f"), symbol, symbol, symbol}, 2);
  ASSERT_EQ(merged.operations.size(), 2);
  EXPECT_EQ(merged.operations[0].shape.name, "void stir<256>(float*, int, int)");
  EXPECT_DOUBLE_EQ(merged.operations[0].launches, 2);
  EXPECT_DOUBLE_EQ(merged.operations[0].seconds, 2e-3);
  EXPECT_EQ(merged.operations[1].shape.name, "f");
}

TEST(mean_call, refuses_too_many_shapes) {
  gpu_operations launches;
  while (launches.size() < results::most_launch_shapes)
    launches.push_back(kernel("f", launches.size()));
  EXPECT_EQ(results::mean_call(launches, 1).obstacle, "");
  launches.push_back(kernel("g"));
  EXPECT_EQ(results::mean_call(launches, 1).obstacle, "it makes more than 500 different launches");
}
}  // namespace
}  // namespace photofinish::compare
