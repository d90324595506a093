#include "transfer/inputs/synthetic.hpp"

#include "support/cpu.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "transfer/library/block.hpp"
#include "transfer/memory/host_memory.hpp"

#include <cstring>
#include <random>
#include <thread>

namespace photofinish::transfer {
namespace {
// Each page has a seed of its own, so that threads can share the work.
constexpr std::size_t page_bytes = 1 << 20;

struct page_source {
  std::mt19937_64 random;  // the standard fixes its output, but not that of its distributions
  std::size_t index;
  std::uint64_t parameter;
};

using page_words = std::span<std::uint64_t>;

void fill_zeros(page_words page, page_source& /*from*/) { std::ranges::fill(page, 0); }

void fill_entropy(page_words page, page_source& from) {
  const auto mask = ((std::uint64_t{1} << from.parameter) - 1) * 0x0101010101010101;
  for (auto& word : page) word = from.random() & mask;
}

void fill_repeats(page_words page, page_source& from) {
  constexpr std::size_t phrase_words = 32;
  const auto group = phrase_words * from.parameter;
  for (std::size_t start = 0; start < page.size(); start += group) {
    for (auto at = start; at < std::min(start + group, page.size()); ++at) {
      page[at] = at - start < phrase_words ? from.random() : page[at - phrase_words];
    }
  }
}

void fill_integers(page_words page, page_source& from) {
  std::uint64_t value = 0;
  std::uint64_t left_of_run = 0;
  const auto next = [&] {
    if (left_of_run-- == 0) {
      const auto draw = from.random();
      value = draw % 1024;
      left_of_run = draw >> 61;
    }
    return value;
  };
  for (auto& word : page) {
    word = next();
    word |= next() << 32;
  }
}

void fill_timestamps(page_words page, page_source& from) {
  std::uint64_t time = 1'700'000'000'000'000 + from.index * page.size() * 1024;
  for (auto& word : page) word = time += from.random() % 1024;
}

std::vector<std::string> made_up_words() {
  constexpr std::string_view letters = "eeeettaaooiinnsshrdlcumwfgypbvk";
  std::mt19937_64 random(0);
  std::vector<std::string> words(4096);
  for (auto& word : words) {
    word.resize(2 + random() % 8);
    for (auto& letter : word) letter = letters[random() % letters.size()];
    word += ' ';
  }
  return words;
}

void fill_text(page_words page, page_source& from) {
  static const auto words = made_up_words();
  for (auto rest = std::as_writable_bytes(page); !rest.empty();) {
    // Halving the range at random makes a word's frequency fall with its rank, as in prose.
    const auto draw = from.random();
    const auto& word = words[(draw % words.size()) >> ((draw >> 32) % 10)];
    const auto size = std::min(word.size(), rest.size());
    std::memcpy(rest.data(), word.data(), size);
    rest = rest.subspan(size);
  }
}

struct generator {
  const char* name;
  void (*fill)(page_words, page_source&);
  int element_bytes = 0;
  std::int64_t parameter = 0;
  std::int64_t most_parameter = 0;  // 0 if the user gives none
};

constexpr std::array generators{generator{"integers", fill_integers, 4},
                                generator{"timestamps", fill_timestamps, 8},
                                generator{"text", fill_text},
                                generator{"entropy", fill_entropy, 1, 0, 8},
                                generator{"repeats", fill_repeats, 0, 0, 64},
                                generator{"random", fill_entropy, 0, 8},
                                generator{"zeros", fill_zeros}};

generator generator_for(const std::string& kind) {
  const auto colon = kind.find(':');
  const auto name = lower_case(kind.substr(0, colon));
  std::vector<std::string> known;
  for (auto each : generators) {
    known.emplace_back(each.name);
    if (name != each.name) continue;
    if (each.most_parameter == 0) {
      if (colon != std::string::npos) throw bad_input(name + " takes no number");
      return each;
    }
    each.parameter = parse_integer(kind.substr(colon + 1)).value_or(0);
    if (each.parameter < 1 || each.parameter > each.most_parameter) {
      throw bad_input(formatted("write {}:N, with N from 1 to {}", name, each.most_parameter));
    }
    return each;
  }
  throw bad_input(not_among("kind of data", name, known));
}

void fill_column(const generator& kind, std::uint64_t* words, std::size_t pages,
                 std::array<std::uint64_t, 3> identity) {
  constexpr auto words_per_page = page_bytes / sizeof(std::uint64_t);
  const auto threads = std::min({usable_cores(), pages, std::size_t{8}});
  const auto fill_share = [&](std::size_t first) {
    for (auto page = first; page < pages; page += threads) {
      std::seed_seq seeds{identity[0], identity[0] >> 32, identity[1], identity[2], page};
      page_source source{std::mt19937_64(seeds), page, static_cast<std::uint64_t>(kind.parameter)};
      kind.fill({words + page * words_per_page, words_per_page}, source);
    }
  };
  std::vector<std::jthread> fillers(threads);
  for (std::size_t first = 0; first < threads; ++first) {
    fillers[first] = std::jthread(fill_share, first);
  }
}
}  // namespace

void check_synthetic_kind(const std::string& kind) { generator_for(kind); }

input_table synthetic_table(const std::vector<std::string>& kinds, std::size_t bytes,
                            std::uint64_t seed, int rank) {
  input_table table{.source = formatted("synthetic {} (seed {})", join(kinds, ","), seed)};
  const auto share = bytes / kinds.size() / 8 * 8;
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    const auto kind = generator_for(kinds[index]);
    const auto size = index + 1 < kinds.size() ? share : bytes - index * share;
    const auto room = rounded_up(size, page_bytes);
    const auto data = std::make_shared<block<>>(host_memory(), room);
    fill_column(kind, reinterpret_cast<std::uint64_t*>(data->data()), room / page_bytes,
                {seed, static_cast<std::uint64_t>(rank), index});
    table.columns.push_back(
        {kinds[index], {{.bytes = {data->data(), size}, .element_bytes = kind.element_bytes}}});
    table.owners.push_back(data);
  }
  return table;
}
}  // namespace photofinish::transfer
