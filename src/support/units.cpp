#include "support/units.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace photofinish {
namespace {
template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  const std::string digits(trimmed(text));
  const char* const last = digits.data() + digits.size();
  Number value{};
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

std::optional<double> seconds_in(std::string_view unit) {
  if (unit == "ms") return 1e-3;
  if (unit == "s" || unit == "sec") return 1;
  if (unit == "m" || unit == "min") return 60;
  if (unit == "h") return 3600;
  return std::nullopt;
}

std::optional<double> sum_of_time_parts(std::string_view text) {
  constexpr std::string_view numeric = "0123456789.";
  double seconds = 0;
  while (!text.empty()) {
    const auto unit_start = std::min(text.find_first_not_of(numeric), text.size());
    const auto unit_end = std::min(text.find_first_of(numeric, unit_start), text.size());
    const auto count = parse_number(text.substr(0, unit_start));
    const auto unit = seconds_in(trimmed(text.substr(unit_start, unit_end - unit_start)));
    if (!count || !unit) return std::nullopt;
    seconds += *count * *unit;
    text.remove_prefix(unit_end);
  }
  return seconds;
}

std::string with_digits(double value, int digits) {
  const int whole_digits = value < 1 ? 1 : static_cast<int>(std::log10(value)) + 1;
  return formatted("{:.{}f}", value, std::max(0, digits - whole_digits));
}
}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const auto value = parse_whole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

double parse_duration(std::string_view text) {
  auto seconds = parse_number(text);
  if (!seconds) seconds = sum_of_time_parts(trimmed(text));
  if (!seconds || *seconds <= 0) {
    throw bad_input(formatted("'{}' is not a positive time such as 90s, 5m or 1h30m", text));
  }
  return *seconds;
}

double parse_percent(std::string_view text) {
  auto number = trimmed(text);
  if (number.ends_with('%')) number.remove_suffix(1);
  const auto percent = parse_number(number);
  if (!percent || *percent <= 0 || *percent >= 100) {
    throw bad_input(formatted("'{}' is not a percentage above 0 and below 100, such as 0.5", text));
  }
  return *percent / 100;
}

std::string format_time(double seconds) {
  constexpr std::array units{"s", "ms", "µs", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.99995 && unit + 1 < units.size(); ++unit) seconds *= 1000;
  return with_digits(seconds, 4) + " " + units[unit];
}

std::string format_duration(double seconds) {
  if (seconds < 9.95) return formatted("{:.2g} s", seconds);
  if (seconds < 59.5) return formatted("{:.0f} s", seconds);
  const auto whole = std::llround(seconds);
  if (whole < 3600) return formatted("{}m {:02}s", whole / 60, whole % 60);
  return formatted("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

std::string format_change(double fraction) {
  if (std::abs(fraction) < 0.00005) fraction = 0;  // or it would read -0.00%
  return formatted("{:+.{}f}%", fraction * 100, std::abs(fraction) < 0.01 ? 2 : 1);
}

std::string format_percent(double fraction) {
  return fraction < 1 ? formatted("{:.3g}%", fraction * 100) : formatted("{:.0f}%", fraction * 100);
}

std::string format_bytes(double bytes) {
  if (bytes < 1024) return formatted("{:.4g} B", bytes);
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return with_digits(bytes, 3) + " " + units[unit];
}

std::string format_magnitude(double value) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; value >= 1000 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  return with_digits(value, 3) + " " + prefixes[prefix];
}
}  // namespace photofinish
