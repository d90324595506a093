// The states of string_search_bench, from which benchmarks/search.py chooses. The first axis varies
// fastest, so that the states of a cell, and the cells of an input, follow one another.
#include "grid_data.hpp"
#include "methods.hpp"
#include "scans.hpp"
#include "support/files.hpp"
#include "transfers.hpp"
#include "vocabulary.hpp"

#include <nvbench/nvbench.cuh>

#include <cstdlib>

namespace photofinish::bench {
namespace {
constexpr std::int64_t mebibyte = 1 << 20;
const std::vector<std::string> methods{"one_call", "one_call_host", "compiled", "baseline_b",
                                       "baseline_a"};

const std::string& english() {
  static const std::string text = [] {
    const char* const path = std::getenv("SEARCH_TEXT");
    auto read = path == nullptr ? "" : read_file(path, 64 * mebibyte);
    if (read.empty()) throw std::invalid_argument("SEARCH_TEXT must name a file of English text");
    return read;
  }();
  return text;
}

std::vector<std::string> english_words(const std::string& list, std::size_t count) {
  static const vocabulary words(english());
  if (list == "drawn") return words.drawn(count);
  if (list == "prefixes") return words.sharing_prefixes(count);
  if (list == "commonest") return words.commonest(count);
  if (list == "one_byte") {
    auto drawn = words.drawn(count);
    drawn.back() = "@";
    return drawn;
  }
  throw std::invalid_argument("there is no list '" + list + "'");
}

passages english_rows(const std::string& shape, std::int64_t bytes) {
  if (shape == "lines") return lines(english(), bytes);
  if (shape == "nulls") return lines(english(), bytes, 20);
  if (shape == "skewed") return skewed_lines(english(), bytes);
  throw std::invalid_argument("there is no shape '" + shape + "'");
}

const cell& natural_cell(const std::string& shape, std::int64_t mebibytes,
                         const std::vector<std::string>& targets) {
  const auto make_rows = [&] { return english_rows(shape, mebibytes * mebibyte); };
  return kept_cell(shape + " " + std::to_string(mebibytes), make_rows, targets);
}

const cell& grid_cell(std::int64_t rows, std::int64_t width, std::int64_t hits,
                      const std::vector<std::string>& targets) {
  const auto name = std::to_string(rows) + " " + std::to_string(width) + " " + std::to_string(hits);
  return kept_cell(name, [&] { return grid_rows(rows, width, hits); }, targets);
}

void grid(nvbench::state& state) {
  const bool shares = state.get_string_or_default("first_bytes", "different") == "shared";
  const auto targets = grid_targets(shares ? first_bytes::partly_shared : first_bytes::different,
                                    state.get_int64("targets"));
  measure_method(state, grid_cell(state.get_int64("rows"), state.get_int64("width"),
                                  state.get_int64("hits"), targets));
}

void natural(nvbench::state& state) {
  const auto targets = english_words(state.get_string("list"), state.get_int64("targets"));
  measure_method(state, natural_cell(state.get_string("shape"), state.get_int64("MiB"), targets));
}

bool is_natural_state(const nvbench::state& state) {
  const auto &method = state.get_string("method"), &list = state.get_string("list");
  const auto targets = state.get_int64("targets");
  const bool is_lines = state.get_string("shape") == "lines";
  if (!is_lines && (method == "packed" || method == "any" || method == "find")) return false;
  if (method == "baseline_a" && targets > 40) return false;  // seconds a call
  if (state.get_int64("MiB") > 256) return is_lines && list == "drawn" && targets <= 20;
  if (list == "prefixes") return is_lines && (targets == 20 || targets == 40);
  return list == "drawn" || (is_lines && targets == 20);
}

/// Both shapes have the same bytes, and as many rows.
void long_row(nvbench::state& state) {
  const auto& shape = state.get_string("shape");
  const auto make_rows = [&] {
    const auto uneven = one_long_row(english(), 1'000'000, 100'000'000);
    return shape == "even" ? even_rows(english(), uneven.rows(), uneven.bytes()) : uneven;
  };
  const auto targets = english_words("drawn", state.get_int64("targets"));
  measure_method(state, kept_cell(shape, make_rows, targets));
}

/// The target is all a's, but for a b at the place that the axis `b` names.
void worst_case(nvbench::state& state) {
  const auto& place = state.get_string("b");
  std::string target(state.get_int64("bytes"), 'a');
  if (place == "first") target.at(0) = 'b';
  if (place == "middle") target.at(target.size() / 2) = 'b';
  if (place == "last") target.at(target.size() - 1) = 'b';
  measure_method(state, kept_cell("a", [] { return runs_of_a(64 * mebibyte); }, {target}));
}

/// Addresses at one host, which all end alike. The text has 10,000, and the targets are the first.
void shared_suffix(nvbench::state& state) {
  const auto address = [](std::int64_t number) {
    return std::to_string(100'000 + 83 * number) + "@mail.example.invalid";
  };
  const auto make_rows = [&] {
    std::string text;
    for (std::int64_t number = 0; number < 10'000; ++number)
      text += "sent to " + address(number) + ", ";
    return lines(text, 256 * mebibyte);
  };
  std::vector<std::string> targets(state.get_int64("targets"));
  for (std::size_t at = 0; at < targets.size(); ++at) targets[at] = address(at);
  measure_method(state, kept_cell("addresses", make_rows, targets));
}

void candidates(nvbench::state& state) {
  const auto count = state.get_int64("targets");
  const auto& input =
      state.get_string("text") == "grid"
          ? grid_cell(2'097'152, 128, 80, grid_targets(first_bytes::different, count))
          : natural_cell("lines", 256, english_words("drawn", count));
  (state.get_string("method") == "compiled" ? measure_method : measure_scan)(state, input);
}

/// `rows` is "lines" of English, or the width of the grids' rows.
void tuning_cell(nvbench::state& state) {
  const auto count = state.get_int64("targets"), mebibytes = state.get_int64("MiB");
  const auto& rows = state.get_string("rows");
  if (rows == "lines") {
    return measure_method(state, natural_cell(rows, mebibytes, english_words("drawn", count)));
  }
  const auto width = std::stoi(rows);
  const auto targets = grid_targets(first_bytes::different, count);
  measure_method(state, grid_cell(mebibytes * mebibyte / width, width, 20, targets));
}

void read_bandwidth(nvbench::state& state) {
  constexpr std::size_t bytes = 2048 * mebibyte;
  constexpr unsigned none = 0, word = 0x01010101;
  const cudaStream_t stream = state.get_cuda_stream();
  const device_buffer<char> data(bytes, stream);
  throw_if_failed(cudaMemsetAsync(data.data(), 1, bytes, stream));
  const auto sum = uploaded(&none, 1, stream);
  const int multiprocessors = multiprocessor_count();
  add_text_bytes(state, bytes);
  state.check_output([&] {
    return downloaded(sum.data(), stream) == static_cast<unsigned>(bytes / sizeof word * word);
  });
  state.exec(nvbench::exec_tag::no_batch, [&](nvbench::launch& /*launch*/) {
    add_words(data.data(), bytes, sum.data(), multiprocessors, stream);
  });
}

NVBENCH_BENCH(read_bandwidth);

NVBENCH_BENCH(grid)
    .set_name("original_grid")
    .add_string_axis("method", methods)
    .add_int64_axis("targets", {4, 10, 17, 20})
    .add_string_axis("first_bytes", {"different", "shared"})
    .add_int64_axis("hits", {20, 80})
    .add_int64_axis("width", {32, 64, 128, 256, 512, 1024})
    .add_int64_axis("rows", {260'000, 1'953'000, 16'777'216})
    .add_state_filter([](const nvbench::state& state) {
      return state.get_int64("rows") * state.get_int64("width") < 2048 * mebibyte;
    });

NVBENCH_BENCH(grid)
    .set_name("current_grid")
    .add_string_axis("method", methods)
    .add_int64_axis("targets", {10, 20, 40})
    .add_int64_axis("hits", {20, 80})
    .add_int64_axis("width", {32, 64, 128, 256})
    .add_int64_axis("rows", {32'768, 262'144, 2'097'152});

NVBENCH_BENCH(natural)
    .add_string_axis("method", {"one_call", "one_call_host", "compiled", "packed", "any", "find",
                                "baseline_b", "baseline_a"})
    .add_int64_axis("targets", {4, 10, 20, 40, 1000})
    .add_string_axis("list", {"drawn", "prefixes", "commonest", "one_byte"})
    .add_string_axis("shape", {"lines", "nulls", "skewed"})
    .add_int64_axis("MiB", {256, 1024})
    .add_state_filter(is_natural_state);

// A baseline would leave the long row to one warp, so it is timed on the even rows alone.
NVBENCH_BENCH(long_row)
    .add_string_axis("method", {"one_call", "compiled", "baseline_b"})
    .add_int64_axis("targets", {10})
    .add_string_axis("shape", {"one_long", "even"})
    .add_state_filter([](const nvbench::state& state) {
      return state.get_string("method") != "baseline_b" || state.get_string("shape") == "even";
    });

NVBENCH_BENCH(worst_case)
    .add_string_axis("method", {"one_call", "compiled", "baseline_b"})
    .add_int64_axis("bytes", {3, 8, 32, 256})
    .add_string_axis("b", {"last", "first", "middle", "nowhere"})
    .add_state_filter([](const nvbench::state& state) {
      return (state.get_string("b") == "nowhere") == (state.get_int64("bytes") == 3);
    });

NVBENCH_BENCH(shared_suffix)
    .add_string_axis("method", {"one_call", "compiled", "baseline_b"})
    .add_int64_axis("targets", {20});

NVBENCH_BENCH(tuning_cell)
    .set_name("tuning")
    .add_string_axis("method", {"compiled"})
    .add_int64_axis("targets", {4, 20, 40})
    .add_int64_axis("MiB", {2, 64})
    .add_string_axis("rows", {"32", "256", "lines"});

NVBENCH_BENCH(candidates)
    .add_string_axis("method", {"compiled", "prefix_filter", "shift_and", "automaton"})
    .add_int64_axis("targets", {4, 20, 40, 9})
    .add_string_axis("text", {"natural", "natural", "natural", "grid"})
    .zip_axes({"targets", "text"});
}  // namespace
}  // namespace photofinish::bench
