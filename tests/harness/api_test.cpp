#include "expectations.hpp"
#include "harness/axes.hpp"
#include "harness/grid.hpp"
#include "harness/options/state_filter.hpp"
#include "harness/output/cells.hpp"
#include "support/axis_spec.hpp"
#include "support/error.hpp"

#include <nvbench/nvbench.cuh>

#include <random>

namespace photofinish::harness {
namespace {
using nvbench::type_list;
using strings = std::vector<std::string>;

static_assert(
    std::is_same_v<
        nvbench::tl::cartesian_product<type_list<type_list<int, char>, type_list<bool, long>>>,
        type_list<type_list<int, bool>, type_list<int, long>, type_list<char, bool>,
                  type_list<char, long>>>);
static_assert(nvbench::tl::size<nvbench::tl::concat<type_list<int>, type_list<char>>>::value == 2);
static_assert(std::is_same_v<nvbench::tl::get<1, type_list<int, char>>, char>);

struct does_nothing {
  void operator()(nvbench::state& /*state*/, auto /*types*/) const {}
};
using two_by_two =
    nvbench::benchmark<does_nothing,
                       type_list<type_list<std::int32_t, float>, nvbench::enum_type_list<1, 2>>>;

strings values_after(const std::string& spec, const std::string& axis_name) {
  two_by_two benchmark;
  benchmark.add_int64_power_of_two_axis("N", {4}).add_float64_axis("Q", {1}).add_string_axis("S",
                                                                                             {"x"});
  strings values;
  for (auto& axis : benchmark.get_axes()) {
    if (axis.name != axis_name) continue;
    replace_values(axis, axis_spec::parse(spec));
    for (const auto& entry : axis.entries) {
      if (entry.is_active) values.push_back(entry.input_string);
    }
  }
  return values;
}

TEST(Grid, VariesTheLastTypeAxisAndTheFirstValueAxisFastest) {
  two_by_two benchmark;
  benchmark.add_int64_power_of_two_axis("N", {1, 20}).add_float64_axis("Q", {0.5, 1.0 / 3});
  const auto name = [&](std::size_t position) {
    return grid(benchmark).state_at(position, nvbench::device_info(0)).get_axis_values_as_string();
  };
  EXPECT_EQ(grid(benchmark).size(), 16);
  EXPECT_EQ(name(1), "Device=0 T=I32 U=1 N=2^20 Q=0.5");
  EXPECT_EQ(name(2), "Device=0 T=I32 U=1 N=2^1 Q=0.33333");
  EXPECT_EQ(name(4), "Device=0 T=I32 U=2 N=2^1 Q=0.5");

  replace_values(benchmark.get_axes()[0], axis_spec::parse("T=F32"));
  EXPECT_EQ(grid(benchmark).size(), 8);
  EXPECT_EQ(grid(benchmark).state_at(4, {}).get_type_config_index(), 3);
}

strings state_names(const nvbench::benchmark_base& benchmark) {
  const grid states(benchmark);
  strings names;
  names.reserve(states.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    names.push_back(states.state_at(i, {}).get_axis_values_as_string());
  }
  return names;
}

TEST(Grid, StepsZippedAxesTogether) {
  two_by_two benchmark;
  benchmark.add_int64_axis("A", {1, 2}).add_int64_axis("B", {3}).add_string_axis("C", {"x", "y"});
  benchmark.zip_axes({"C", "A"}).zip_axes({"T", "U"});
  EXPECT_EQ(state_names(benchmark), (strings{"T=I32 U=1 A=1 B=3 C=x", "T=I32 U=1 A=2 B=3 C=y",
                                             "T=F32 U=2 A=1 B=3 C=x", "T=F32 U=2 A=2 B=3 C=y"}));
  EXPECT_EQ(grid(benchmark).state_at(2, {}).get_type_config_index(), 3);

  benchmark.zip_axes({"A", "B"});
  EXPECT_TRUE(
      throws_saying<bad_input>("'A' and 'B' have 2 and 1", [&] { state_names(benchmark); }));
}

TEST(Grid, AnyZipsGiveExactlyTheStatesWhoseAxesAgree) {
  std::mt19937 random(1);
  const strings names{"a", "b", "c", "d"};
  for (int trial = 0; trial < 50; ++trial) {
    nvbench::benchmark<does_nothing> zipped;
    for (const auto& name : names) zipped.add_int64_axis(name, {0, 1, 2});
    const auto filtered = zipped.clone();
    for (int zip = 0; zip < trial % 4; ++zip) {
      const strings pair{names[random() % 4], names[random() % 4]};
      zipped.zip_axes(pair);
      filtered->add_state_filter(parse_state_filter(pair[0] + "=" + pair[1], zipped.get_axes()));
    }
    EXPECT_THAT(state_names(zipped), testing::UnorderedElementsAreArray(state_names(*filtered)));
  }
}

std::size_t states_passing(const std::string& condition) {
  two_by_two benchmark;
  benchmark.add_int64_power_of_two_axis("N", {0, 10, 20}).add_float64_axis("Q", {1, 2000});
  return benchmark.add_state_filter(parse_state_filter(condition, benchmark.get_axes()))
      .set_is_cpu_only(true)
      .get_config_count();
}

TEST(Filters, CompareWithValuesAxesAndPatterns) {
  EXPECT_EQ(states_passing("N >= 2^10"), 16);
  EXPECT_EQ(states_passing("N>1e6"), 8);
  EXPECT_EQ(states_passing("N<=Q"), 12);
  EXPECT_EQ(states_passing("N==Q"), 4);
  EXPECT_EQ(states_passing("T!=F32 && Q<1.5"), 6);
  EXPECT_EQ(states_passing("T~(I|U).* && N=1 || U=2"), 14);
}

TEST(Filters, FindTheFloatsOfARange) {
  nvbench::benchmark<does_nothing> benchmark;
  benchmark.add_float64_axis("Q", nvbench::range(0.1, 0.5, 0.1));
  benchmark.add_state_filter(parse_state_filter("Q=0.3", benchmark.get_axes()));
  EXPECT_EQ(state_names(benchmark), strings{"Q=0.3"});
}

TEST(Filters, NameWhatIsWrong) {
  for (const auto& fault : std::vector<strings>{{"N", "needs one of"},
                                                {"N>1 &&", "needs one of"},
                                                {"n>1", "Did you mean 'N'?"},
                                                {"N>big", "'big' is not a number"},
                                                {"T<F32", "needs numbers"},
                                                {"T=F33", "Did you mean 'F32'?"},
                                                {"T~(", "not a regular expression"}}) {
    EXPECT_TRUE(throws_saying<bad_input>(fault[1], [&] { states_passing(fault[0]); }));
  }
}

TEST(Criteria, AreChosenByTheirParametersUnlessOneWasNamed) {
  two_by_two benchmark;
  EXPECT_EQ(benchmark.get_stopping_criterion(), "precise");
  EXPECT_EQ(benchmark.get_criterion_param_float64("max-noise"), 0.005);
  benchmark.set_criterion_param_float64("min-time", 2);
  EXPECT_EQ(benchmark.get_stopping_criterion(), "stdrel");
  benchmark.set_criterion_param_int64("target-samples", 5);
  EXPECT_EQ(benchmark.get_stopping_criterion(), "stdrel");
  EXPECT_EQ(benchmark.get_criterion_param_float64("min-time"), 2);
}

struct stops_at_two {
  void operator()(nvbench::state& state, type_list<> /*types*/) const {
    if (state.get_int64("N") == 2) throw nvbench::stop_runner_loop("enough");
    state.exec([](nvbench::launch&) {});
  }
};

TEST(Benchmarks, RunWithoutTheStagesOfMain) {
  struct recorder : nvbench::printer_base {
    void log(nvbench::log_level /*level*/, const std::string& message) override { text += message; }
    std::string text;
  } printer;
  nvbench::benchmark<stops_at_two> benchmark;
  benchmark.set_is_cpu_only(true).add_int64_axis("N", {1, 2, 3}).set_printer(printer);
  nvbench::runner runner(benchmark);
  runner.generate_states();
  EXPECT_EQ(benchmark.get_states().size(), 3);

  bool skip_remaining = false;
  runner.run_or_skip(skip_remaining);
  EXPECT_TRUE(skip_remaining);
  EXPECT_EQ(benchmark.get_states().at(0).get_samples().size(), 1);
  EXPECT_TRUE(benchmark.get_states().at(2).is_skipped());
  EXPECT_THAT(printer.text, testing::HasSubstr("CpuOnly: "));

  benchmark.run_or_skip(skip_remaining);
  EXPECT_TRUE(benchmark.get_states().at(0).is_skipped());
}

TEST(DriverCalls, NameTheirPlaceAndText) {
  const auto failing = [] { return CUDA_ERROR_INVALID_VALUE; };
  NVBENCH_DRIVER_API_CALL(CUDA_SUCCESS);
  const auto call = [&] { NVBENCH_DRIVER_API_CALL(failing()); };
  EXPECT_TRUE(throws_saying<std::runtime_error>("api_test.cpp:", call));
  EXPECT_TRUE(throws_saying<std::runtime_error>("in failing()", call));
}

TEST(AxisSpecs, ReadEveryForm) {
  EXPECT_EQ(values_after(" N = [1, 2 ,3] ", "N"), (strings{"1", "2", "3"}));
  EXPECT_EQ(values_after("N=[1e6,2^20]", "N"), (strings{"1000000", "1048576"}));
  EXPECT_EQ(values_after("N=[-2^4,3^39]", "N"), (strings{"-16", "4052555153018976267"}));
  EXPECT_EQ(values_after("N[pow2]=[4:10:3]", "N"), (strings{"4", "7", "10"}));
  EXPECT_EQ(values_after("Q=[0:0.3:0.1]", "Q"), (strings{"0", "0.1", "0.2", "0.3"}));
  EXPECT_EQ(values_after("S=[a b,pair<x, y>,c:d]", "S"), (strings{"a b", "pair<x, y>", "c:d"}));
  EXPECT_EQ(values_after("T=[F32,I32]", "T"), (strings{"I32", "F32"}));
  EXPECT_EQ(axis_spec::parse("Elements{io}[pow2]=4").name, "Elements{io}");
}

TEST(AxisSpecs, NameWhatIsWrong) {
  for (const auto& fault : std::vector<strings>{{"N", "N", "expected NAME=VALUE"},
                                                {"N=12x", "N", "'12x' is not a number"},
                                                {"N=1.5", "N", "not a whole number"},
                                                {"N=[1,,2]", "N", "empty value"},
                                                {"N=[1,2", "N", "closing"},
                                                {"N=[1:5:0]", "N", "stride > 0"},
                                                {"N=[0:1e15]", "N", "over 1000000 values"},
                                                {"N[pow2]=64", "N", "from 0 to 63"},
                                                {"N[log]=4", "N", "no flag 'log'"},
                                                {"Q[pow2]=4", "Q", "needs an int64 axis"},
                                                {"T=F33", "T", "Did you mean 'F32'?"}}) {
    EXPECT_TRUE(throws_saying<bad_input>(fault[2], [&] { values_after(fault[0], fault[1]); }));
  }
}

TEST(Ranges, IncludeTheirEndWithoutOverflowing) {
  EXPECT_EQ(nvbench::range(4, 10, 3), (std::vector<std::int64_t>{4, 7, 10}));
  EXPECT_EQ(nvbench::range(INT64_MAX - 3, INT64_MAX, std::int64_t{2}).size(), 2);
  EXPECT_EQ(nvbench::range(0.0, 1.0, 0.1).size(), 11);
  EXPECT_THROW(nvbench::range(1, 2, 0), std::invalid_argument);
}

TEST(States, ExplainABadAxisLookup) {
  two_by_two benchmark;
  benchmark.add_int64_axis("N", {3});
  const auto state = grid(benchmark).state_at(0, {});
  EXPECT_EQ(state.get_string("T"), "I32");
  EXPECT_EQ(state.get_float64_or_default("N", 2.5), 2.5);
  EXPECT_TRUE(throws_saying<std::runtime_error>("[T, U, N]", [&] { state.get_int64("M"); }));
  EXPECT_TRUE(throws_saying<std::runtime_error>("has type int64", [&] { state.get_string("N"); }));
  EXPECT_THROW(benchmark.set_type_axes_names({"A", "B"}), std::runtime_error);
}

TEST(Summaries, StayWhereTheyAreAndKeepTheirLatestValue) {
  const two_by_two benchmark;
  auto state = grid(benchmark).state_at(0, {});
  auto& first = state.add_summary("first");
  for (int i = 0; i < 100; ++i) state.add_element_count(1, "Count");
  first.set_int64("value", 1);
  first.set_int64("value", 2);
  EXPECT_EQ(state.get_summary("first").get_int64("value"), 2);
  EXPECT_EQ(state.get_summary("Count").get_tag(), "nv/element_count/Count");
  EXPECT_EQ(state.get_element_count(), 100);
}

TEST(Cells, UseTheLargestUnitReached) {
  const auto cell = [](const char* hint, nvbench::named_values::value_type value) {
    nvbench::summary figure;
    figure.set_string("hint", hint);
    figure.set_value("value", std::move(value));
    return cell_of(figure);
  };
  EXPECT_EQ(cell("duration", 1.5e-5), "15.000 us");
  EXPECT_EQ(cell("item_rate", 2.5e9), "2.500G");
  EXPECT_EQ(cell("bytes", std::int64_t{3} << 20), "3.000 MiB");
  EXPECT_EQ(cell("byte_rate", 4e12), "4.000 TB/s");
  EXPECT_EQ(cell("percentage", 0.12345), "12.35%");
  EXPECT_EQ(cell("sample_size", std::int64_t{48}), "48x");
  EXPECT_EQ(cell("other", 1.0 / 3), "0.33333");
}
}  // namespace
}  // namespace photofinish::harness
