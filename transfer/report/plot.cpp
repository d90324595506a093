#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "transfer/report/phrases.hpp"
#include "transfer/report/views.hpp"

namespace photofinish::transfer {
namespace {
constexpr double plot_left = 90;
constexpr double plot_right = 680;
constexpr double plot_top = 76;
constexpr double plot_bottom = 500;
constexpr double legend_left = 704;
constexpr double large_dot = 4.5;
constexpr double small_dot = 3;
constexpr const char* solid = "none";
constexpr const char* dashed = "5 4";

/// By algorithm, from Okabe and Ito's palette, which most colour-blind readers can tell apart.
const char* colour_of(const candidate& tried) {
  return std::array{"#CC79A7", "#0072B2", "#56B4E9", "#D55E00", "#009E73", "#E69F00"}.at(
      static_cast<std::size_t>(tried.kind));
}

std::string xml_text(const std::string& text) {
  std::string escaped;
  // Passing through JSON replaces bytes that are not UTF-8, which XML forbids.
  for (const char c : json::parse(json_text(printable(text))).get<std::string>()) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

std::string svg_label(double x, double y, const std::string& text, const char* style = "") {
  return formatted("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, style, xml_text(text));
}

std::string svg_line(const std::string& points, const char* colour, double width,
                     const char* dashes) {
  return formatted(
      "<polyline points='{}' fill='none' stroke='{}' stroke-width='{}' stroke-dasharray='{}'/>\n",
      points, colour, width, dashes);
}

std::string svg_point(double x, double y) { return formatted("{:.1f},{:.1f} ", x, y); }

std::string svg_dot(double x, double y, const char* colour, const char* fill,
                    double radius = large_dot) {
  return formatted("<circle cx='{:.1f}' cy='{:.1f}' r='{}' stroke='{}' fill='{}'/>\n", x, y, radius,
                   colour, fill);
}

/// Whole decades, from one pixel to another.
struct log_axis {
  log_axis(double least, double most, double first_pixel, double last_pixel)
      : low(static_cast<int>(std::floor(std::log10(least)))),
        high(static_cast<int>(std::floor(std::log10(most))) + 1),
        start(first_pixel),
        end(last_pixel) {}

  double operator()(double value) const {
    return start + (end - start) * (std::log10(value) - low) / (high - low);
  }

  int low;
  int high;
  double start;
  double end;
};

std::string decade_text(int exponent) {
  const int thousands = std::clamp(exponent / 3, 0, 5);
  return formatted("{:g} {}B/s", std::pow(10, exponent - 3 * thousands),
                   std::array{"", "k", "M", "G", "T", "P"}[thousands]);
}

class throughput_plot {
 public:
  explicit throughput_plot(const findings& found)
      : m_found(&found),
        m_bytes(busiest_raw_bytes(found)),
        m_link(m_bytes / stats::median(pooled_seconds(found, phase::raw))),
        m_trials(widest_paying(found)),
        m_x(link_axis()),
        m_y(throughput_axis()) {}

  std::string draw() {
    draw_grid();
    add_curve([](double rate) { return rate; }, "#000", solid);
    add_to_legend("raw", "#000", solid);
    for (const auto* each : m_trials) draw_trial(*each);
    m_legend_y += 14;
    add_to_legend("pipelined, predicted", "#666", solid);
    add_to_legend("serial, predicted", "#666", dashed);
    add_dot_to_legend("pipelined, measured", "#666", large_dot);
    add_dot_to_legend("serial, measured", "#666", small_dot);
    add_dot_to_legend("break-even", "#fff", large_dot);
    return m_svg + m_dots;
  }

 private:
  log_axis link_axis() const {
    double least = m_link;
    double most = m_link;
    for (const auto* each : m_trials) {
      const auto rate = model_of(*m_found, *each).break_even(schedule::pipelined).value_or(m_link);
      least = std::min(least, rate / 4);
      most = std::max(most, rate * 2);
    }
    return {least / 1.5, most * 1.5, plot_left, plot_right};
  }

  log_axis throughput_axis() const {
    double least = std::pow(10, m_x.low) * 1.001;
    for (const auto* each : m_trials) {
      least = std::min(least, m_bytes / model_of(*m_found, *each).codec_seconds / 1.2);
    }
    return {least, std::pow(10, m_x.high) * 0.999, plot_bottom, plot_top};
  }

  void draw_grid() {
    for (int decade = m_x.low; decade <= m_x.high; ++decade) {
      const double x = m_x(std::pow(10, decade));
      m_svg += svg_line(svg_point(x, plot_top) + svg_point(x, plot_bottom), "#ddd", 1, solid) +
               svg_label(x, plot_bottom + 20, decade_text(decade), "text-anchor='middle'");
    }
    for (int decade = m_y.low; decade <= m_y.high; ++decade) {
      const double y = m_y(std::pow(10, decade));
      m_svg += svg_line(svg_point(plot_left, y) + svg_point(plot_right, y), "#ddd", 1, solid) +
               svg_label(plot_left - 8, y + 4, decade_text(decade), "text-anchor='end'");
    }
    const double here = m_x(m_link);
    m_svg += svg_line(svg_point(here, plot_top) + svg_point(here, plot_bottom), "#888", 1, "2 3") +
             svg_label(here, plot_top - 6,
                       (m_found->link_rate ? "paced link, " : "this link, ") + rate_text(m_link),
                       "text-anchor='middle' fill='#555'") +
             svg_label((plot_left + plot_right) / 2, plot_bottom + 44, "Link speed",
                       "text-anchor='middle'");
  }

  void add_curve(const std::function<double(double)>& throughput_at, const char* colour,
                 const char* dashes) {
    constexpr int steps = 160;
    std::string points;
    for (int step = 0; step <= steps; ++step) {
      const double rate = std::pow(10, m_x.low + (m_x.high - m_x.low) * double(step) / steps);
      const double y = m_y(throughput_at(rate));
      if (y > plot_top - 0.5 && y < plot_bottom + 0.5) points += svg_point(m_x(rate), y);
    }
    m_svg += svg_line(points, colour, dashes == solid ? 2.2 : 1.2, dashes);
  }

  void draw_trial(const trial& of) {
    const auto model = model_of(*m_found, of);
    const auto* const colour = colour_of(of.tried);
    for (const auto how : {schedule::serial, schedule::pipelined}) {
      add_curve([&](double rate) { return m_bytes / model.seconds(how, rate); }, colour,
                how == schedule::serial ? dashed : solid);
      const double measured = m_bytes / median_job_seconds(*m_found, of, phase_of(how));
      m_dots += svg_dot(m_x(m_link), m_y(measured), "#fff", colour,
                        how == schedule::serial ? small_dot : large_dot);
    }
    if (const auto rate = model.break_even(schedule::pipelined)) {
      m_dots += svg_dot(m_x(*rate), m_y(*rate), colour, "#fff");
    }
    const auto chunk = of.tried.is_per_column() ? "" : ", " + chunk_text(of.tried.chunk_bytes);
    add_to_legend(codec_name(of.tried) + chunk, colour, solid);
  }

  void add_to_legend(const std::string& text, const char* colour, const char* dashes) {
    m_svg += svg_line(svg_point(legend_left, m_legend_y) + svg_point(legend_left + 28, m_legend_y),
                      colour, dashes == solid ? 2.2 : 1.2, dashes);
    end_legend_entry(text);
  }

  void add_dot_to_legend(const std::string& text, const char* fill, double radius) {
    m_svg += svg_dot(legend_left + 14, m_legend_y, "#666", fill, radius);
    end_legend_entry(text);
  }

  void end_legend_entry(const std::string& text) {
    m_svg += svg_label(legend_left + 36, m_legend_y + 4, text);
    m_legend_y += 22;
  }

  const findings* m_found;
  double m_bytes;
  double m_link;
  std::vector<const trial*> m_trials;
  log_axis m_x;
  log_axis m_y;
  std::string m_svg;
  std::string m_dots;
  double m_legend_y = plot_top + 8;
};
}  // namespace

std::string as_svg(const findings& found) {
  const auto& first = found.ranks.front();
  const auto setting =
      formatted("{}; {}, codecs on {}", shortened(first.source, 70),
                counted(found.ranks.size(), "rank"), first.gpu ? first.gpu->name : "the CPU");
  return "<svg xmlns='http://www.w3.org/2000/svg' width='890' height='560' viewBox='0 0 890 560' "
         "font-family='sans-serif' font-size='13'>\n<rect width='890' height='560' "
         "fill='#fff'/>\n" +
         svg_label(16, 26, "Effective throughput: above the black line, compressing pays",
                   "font-size='17' font-weight='bold'") +
         svg_label(16, 46, setting, "fill='#555'") +
         (ranking(found).empty() ? svg_label(16, 90, answer_in_words(found).front())
                                 : throughput_plot(found).draw()) +
         "</svg>\n";
}
}  // namespace photofinish::transfer
