#include "transfer/cli/quantities.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <array>
#include <cmath>

namespace photofinish::transfer {
namespace {
/// A number and a prefix, such as "64Ki".
std::optional<double> scaled_number(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 9> prefixes{{{"ki", 0x1p10},
                                                                         {"mi", 0x1p20},
                                                                         {"gi", 0x1p30},
                                                                         {"ti", 0x1p40},
                                                                         {"k", 1e3},
                                                                         {"m", 1e6},
                                                                         {"g", 1e9},
                                                                         {"t", 1e12},
                                                                         {"", 1}}};
  for (const auto& [prefix, scale] : prefixes) {
    if (!lower_case(text).ends_with(prefix)) continue;
    const auto number = parse_number(trimmed(text.substr(0, text.size() - prefix.size())));
    if (number && *number >= 0) return *number * scale;
  }
  return std::nullopt;
}

bool cut_ending(std::string_view& text, std::string_view ending) {
  if (!lower_case(text).ends_with(ending)) return false;
  text.remove_suffix(ending.size());
  return true;
}
}  // namespace

std::size_t parse_size(std::string_view text) {
  auto rest = trimmed(text);
  const auto bytes = cut_ending(rest, "b") ? scaled_number(rest) : parse_number(rest);
  const bool lacks_unit = bytes && rest == trimmed(text) && *bytes != std::floor(*bytes);
  if (!bytes || lacks_unit || *bytes < 0 || *bytes > 0x1p50) {
    throw bad_input(formatted("'{}' is not a size, such as 65536, 64KiB or 1GB", text));
  }
  return static_cast<std::size_t>(std::llround(*bytes));
}

double parse_link_rate(std::string_view text) {
  auto rest = trimmed(text);
  std::optional<double> rate;
  if (cut_ending(rest, "bit/s") || cut_ending(rest, "bit")) {
    rate = scaled_number(rest).value_or(0) / 8;
  } else if (cut_ending(rest, "b/s") || cut_ending(rest, "bps")) {
    const bool is_bits = trimmed(text)[rest.size()] == 'b';
    if (is_bits && lower_case(text) == text && lower_case(text).find("bps") == std::string::npos) {
      throw bad_input(formatted("'{}' could be bits or bytes; write Gbit/s or GB/s", text));
    }
    rate = scaled_number(rest).value_or(0) / (is_bits ? 8 : 1);
  }
  if (!rate || *rate < 1 || *rate > 1e15) {
    throw bad_input(formatted("'{}' is not a link's speed, such as 1.5GB/s or 25Gbit/s", text));
  }
  return *rate;
}
}  // namespace photofinish::transfer
