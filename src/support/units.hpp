#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace photofinish {
/// All of `text` as one finite number, or nothing.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// Seconds, from "90", "90s", "1.5m", "2 min", "1h30m" or "500ms".
/// @throws bad_input unless it is a positive time.
double parse_duration(std::string_view text);

/// A fraction, from "0.5" or "0.5%".
/// @throws bad_input unless it is above 0 and below 100 percent.
double parse_percent(std::string_view text);

/// A measured time to four digits: "3.648 µs".
std::string format_time(double seconds);

/// A span of waiting: "0.4 s", "12 s", "3m 05s".
std::string format_duration(double seconds);

/// "+3.1%", with a second decimal below 1%.
std::string format_change(double fraction);

/// "0.5%", to three digits at most.
std::string format_percent(double fraction);

/// "512 B", "64.0 MiB".
std::string format_bytes(double bytes);

/// "2.95 T" for 2.95e12, to go before a unit.
std::string format_magnitude(double value);
}  // namespace photofinish
