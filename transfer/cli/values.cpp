#include "transfer/cli/values.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "transfer/cli/quantities.hpp"

#include <algorithm>

namespace photofinish::transfer {
namespace {
template <typename T>
void add_once(std::vector<T>& items, T item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

void set_codec_option(request& asked, std::string_view key, std::string_view value) {
  constexpr std::array keys{"chunk_size", "rle", "delta", "bitpack", "element_bytes", "level"};
  const std::string_view known = keys[position_among("key", key, keys)];
  // `validate` knows the ranges.
  const auto number = [&] { return static_cast<int>(whole_number(value, -1000, 1000)); };
  auto& settings = asked.settings;
  if (known == "chunk_size") asked.chunk_sizes = chunk_sizes_in(value);
  if (known != "chunk_size") asked.tuned_keys.emplace_back(known);
  if (known == "rle") settings.rle_passes = number();
  if (known == "delta") settings.delta_passes = number();
  if (known == "bitpack") settings.bitpack = whole_number(value, 0, 1) == 1;
  if (known == "element_bytes") asked.element_bytes = settings.element_bytes = number();
  if (known == "level") settings.level = number();
  validate(settings);
}
}  // namespace

std::int64_t whole_number(std::string_view text, std::int64_t least, std::int64_t most) {
  const auto number = parse_integer(trimmed(text));
  if (!number || *number < least || *number > most) {
    throw bad_input(formatted("'{}' is not a whole number from {} to {}", text, least, most));
  }
  return *number;
}

std::size_t position_among(const char* kind, std::string_view word,
                           std::span<const char* const> names) {
  const std::vector<std::string> known(names.begin(), names.end());
  const auto found = std::ranges::find(known, lower_case(trimmed(word)));
  if (found == known.end()) throw bad_input(not_among(kind, word, known));
  return found - known.begin();
}

std::vector<std::string> listed_items(std::string_view text) {
  auto items = split(text, ',');
  if (items.empty()) throw bad_input("its value is empty");
  for (auto& item : items) item = std::string(trimmed(item));
  return items;
}

std::vector<std::size_t> chunk_sizes_in(std::string_view text) {
  std::vector<std::size_t> sizes;
  for (const auto& item : listed_items(text)) {
    const auto bytes = parse_size(item);
    validate({.chunk_bytes = bytes});
    add_once(sizes, bytes);
  }
  return sizes;
}

void set_algorithms(request& asked, std::string_view text) {
  constexpr std::array names{"all", "lz4", "snappy", "zstd", "cascaded", "ans"};
  asked.algorithms.clear();
  asked.wants_all_algorithms = false;
  for (const auto& item : listed_items(text)) {
    // "all" stands where `algorithm` has "none".
    const auto which = static_cast<algorithm>(position_among("codec", item, names));
    if (which == algorithm::none) asked.wants_all_algorithms = true;
    add_once(asked.algorithms, which);
  }
  if (asked.wants_all_algorithms) asked.algorithms.clear();
}

void set_codec_options(request& asked, std::string_view text) {
  for (const std::string_view item : listed_items(text)) {
    const auto equals = item.find('=');
    if (equals == std::string_view::npos) {
      throw bad_input(
          formatted("'{}' is not key=value; for several chunk sizes, use --chunk-sizes", item));
    }
    set_codec_option(asked, item.substr(0, equals), item.substr(equals + 1));
  }
}
}  // namespace photofinish::transfer
