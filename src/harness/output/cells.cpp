#include "harness/output/cells.hpp"

#include "harness/axes.hpp"
#include "support/format.hpp"

#include <cmath>
#include <initializer_list>

namespace photofinish::harness {
namespace {
/// In the largest unit reached.
std::string scaled(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= step && unit + 1 != units.end(); ++unit) value /= step;
  return formatted("{:.3f}{}", value, *unit);
}

std::string text_of(const nvbench::summary& figure, const char* key, const std::string& fallback) {
  return figure.has_value(key) ? exact_text(figure.get_value(key)) : fallback;
}
}  // namespace

bool is_visible(const nvbench::summary& figure) { return !figure.has_value("hide"); }

std::string heading_of(const nvbench::summary& figure) {
  return text_of(figure, "name", figure.get_tag());
}

std::string hint_of(const nvbench::summary& figure) { return text_of(figure, "hint", ""); }

std::string cell_of(const nvbench::summary& figure) {
  if (!figure.has_value("value")) return "";
  const auto& held = figure.get_value("value");
  if (const auto* text = std::get_if<std::string>(&held)) return *text;
  const auto* whole = std::get_if<std::int64_t>(&held);
  const double value = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(held);

  const auto hint = hint_of(figure);
  if (hint == "sample_size") return exact_text(held) + "x";
  if (hint == "percentage") return formatted("{:.2f}%", value * 100);
  if (hint == "duration") return scaled(value * 1e9, 1000, {" ns", " us", " ms", " s"});
  if (hint == "item_rate") return scaled(value, 1000, {"", "K", "M", "G", "T", "P"});
  if (hint == "bytes") return scaled(value, 1024, {" B", " KiB", " MiB", " GiB"});
  if (hint == "frequency") return scaled(value, 1000, {" Hz", " KHz", " MHz", " GHz"});
  if (hint == "byte_rate") {
    return scaled(value, 1000, {" B/s", " KB/s", " MB/s", " GB/s", " TB/s", " PB/s"});
  }
  return whole != nullptr ? exact_text(held) : formatted("{:.5g}", value);
}
}  // namespace photofinish::harness
