#include "review/benchmark/libraries.hpp"
#include "review/benchmark/rules.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
class stream_rule {
 public:
  stream_rule(const program& source, const launcher& timed)
      : m_source(source),
        m(source.tokens()),
        m_timed(timed),
        m_times_default(timed.stream.from == timed_stream::origin::default_stream) {}

  /// Empty if the step is on the timed stream, or may be.
  std::string problem_with(const step& made) const {
    if (const auto given = stream_argument_of(m, made)) {
      if (holds(made, *given)) return "";
      if (is_default_stream(m_source, *given)) {
        return m_times_default ? "" : on(made, "the default stream");
      }
      return on(made, formatted("'{}'", m.text(*given)));
    }
    if (made.is_followed || !made.variable.empty()) return "";
    const bool is_algorithm = is_cub_algorithm(m, made) || is_parallel_algorithm(m_source, made);
    for (const auto argument : m.parts(made.arguments)) {
      if (is_other_stream(made, argument) &&
          !contains_any(made.name, {"Stream", "stream", "Event"})) {
        return on(made, formatted("'{}'", m.text(argument)));
      }
    }
    if (!is_algorithm || m_times_default || holds(made, made.arguments)) return "";
    return formatted("{} is not given the timed stream.", made.full_name());
  }

  /// Whether the host, or the timed stream, waits for the others within the timed region.
  bool is_joined_after(std::size_t index) const {
    return std::any_of(m_timed.steps.begin() + index, m_timed.steps.end(), [&](const step& later) {
      if (!later.is_timed) return false;
      if (later.is_any({"cudaStreamWaitEvent", "join_streams"})) return true;
      const bool is_of_timed = later.in->streams.contains(later.object) ||
                               holds(later, later.arguments) ||
                               (later.is_member && later.object.empty());
      return is_explicit_wait(later) && !is_of_timed;
    });
  }

  bool is_stream_used() const {
    return std::ranges::any_of(m_timed.steps, [&](const step& made) {
      return made.in->streams.contains(made.object) || made.in->streams.contains(made.name) ||
             holds(made, made.arguments) || (made.grid && holds(made, *made.grid));
    });
  }

 private:
  bool holds(const step& made, stretch expression) const {
    return holds_timed_stream(m_source, expression, made.in->streams);
  }

  static std::string on(const step& made, const std::string& stream) {
    return formatted("{} runs on {}, which is not the timed stream.", made.full_name(), stream);
  }

  /// A stream that the benchmark created, or the default one where that is not timed.
  bool is_other_stream(const step& made, stretch argument) const {
    constexpr std::size_t longest_name = 8;
    if (argument.empty() || argument.end > argument.begin + longest_name || holds(made, argument)) {
      return false;
    }
    const auto bound = m_source.binding_of(m[argument.begin].text, argument.begin);
    const auto value = bound ? bound->value : argument;
    if (value.end <= value.begin + longest_name && m.find(value, {"get_default_stream"})) {
      return !m_times_default;
    }
    const bool is_timed =
        m_times_default && !value.empty() && is_default_stream(m_source, argument);
    return bound && !is_timed &&
           m[bound->name - 1].is_any({"cudaStream_t", "cuda_stream", "stream"});
  }

  const program& m_source;
  const code& m;
  const launcher& m_timed;
  bool m_times_default;
};
}  // namespace

void check_streams(const program& source, const launcher& timed, findings& found) {
  if (timed.stream.from == timed_stream::origin::unknown) return;
  const stream_rule rule(source, timed);
  const auto before = found.size();
  const step* first_work = nullptr;
  for (std::size_t index = 0; index < timed.steps.size(); ++index) {
    const auto& made = timed.steps[index];
    if (!made.is_timed || made.stops_timer()) continue;
    if (first_work == nullptr && !made.qualifier.starts_with("std::")) first_work = &made;
    const auto problem = rule.problem_with(made);
    // Other streams may be used on purpose, and then joined. Leaving the stream out is a slip.
    const auto given = stream_argument_of(source.tokens(), made);
    if (!problem.empty() && ((given && given->empty()) || !rule.is_joined_after(index))) {
      found.push_back(checks::launch_stream.at(source.place_at(made.at), problem));
    }
  }
  if (found.size() > before || first_work == nullptr || rule.is_stream_used() ||
      timed.stream.from == timed_stream::origin::default_stream || rule.is_joined_after(0)) {
    return;
  }
  found.push_back(checks::launch_stream.at(
      source.place_at(timed.at),
      timed.stream.from == timed_stream::origin::harness
          ? "The launcher never uses launch.get_stream(), and state.set_cuda_stream() names no "
            "other."
          : "The launcher never uses the stream that state.set_cuda_stream() names."));
}
}  // namespace photofinish::review
