#include "review/benchmark/timed_stream.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
using origin = timed_stream::origin;

/// Looks for `set_cuda_stream` wherever the state has been before `exec`.
class stream_search {
 public:
  explicit stream_search(const program& source) : m_source(source) {}

  /// In the function up to `end`, and then in those that call it.
  void look_before(const declaration& function, position end) {
    if (!look_in(function, end)) return;
    for (const auto& [caller, at] : m_source.callers_of(m_source.tokens()[function.at].text)) {
      if (setter == nullptr) look_before(*caller, at);
    }
  }

  const call* setter = nullptr;
  bool has_lost_state = false;  // it went to a function that is not here

 private:
  /// False if it has been there, or has been to enough places.
  bool look_in(const declaration& function, position end) {
    constexpr std::size_t most_functions = 64;
    if (m_seen.size() == most_functions || !m_seen.insert(&function).second) return false;
    for (const auto& made : m_source.calls_of(function)) {
      if (made.at >= end) break;
      if (made.name == "set_cuda_stream") setter = &made;
      if (!m_source.passes_state(made)) continue;
      const auto callees = m_source.routines_for(made);
      // One that is called for its result is taken to read the axes.
      auto first = made.at;
      while (m_source.tokens()[first - 1] == "::") first -= 2;
      const auto& before = m_source.tokens()[first - 1];
      const bool gives_result = made.variable.empty() && before.is_any({"=", "(", ",", "return"});
      has_lost_state = has_lost_state || (callees.empty() && !gives_result);
      for (const auto& callee : callees) {
        const auto* helper = m_source.function_around(callee.body.begin);
        if (helper != nullptr) look_in(*helper, helper->body.end);
      }
    }
    return true;
  }

  const program& m_source;
  std::set<const declaration*> m_seen;
};

void add_variables(const program& source, stretch expression, name_set& names) {
  const auto& m = source.tokens();
  for (auto at = expression.begin; at < expression.end; ++at) {
    if (!m[at].is_name() || m[at + 1].is_any({"(", "{", "<", "::"}) || m[at - 1] == "::") continue;
    const auto bound = source.binding_of(m[at].text, at);
    if (names.insert(m[at].text).second && bound && names.size() < 16) {
      add_variables(source, bound->value, names);
    }
  }
}
}  // namespace

bool is_default_stream(const program& source, stretch expression) {
  const auto& m = source.tokens();
  const auto& first = m[expression.begin];
  if (expression.empty() || first.is_any({"0", "nullptr", "NULL"})) return true;
  if (first.is_name() && m[expression.begin + 1] == "{" && expression.end <= expression.begin + 4) {
    return is_default_stream(source, m.inside(expression.begin + 1));
  }
  if (expression.end == expression.begin + 1) {
    const auto bound = source.binding_of(first.text, expression.begin);
    if (bound && m[bound->value.begin].is_any({"0", "nullptr", "NULL"}) && !bound->value.empty() &&
        !m.find(
            {bound->value.end, expression.begin},
            {"cudaStreamCreate", "cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority"})) {
      return true;
    }
  }
  return source.leads_to(
      expression,
      {"get_default_stream", "cuda_stream_default", "cuda_stream_legacy", "cuda_stream_per_thread",
       "cudaStreamDefault", "cudaStreamLegacy", "cudaStreamPerThread"});
}

timed_stream timed_stream_at(const program& source, const declaration& owner, position exec) {
  const auto& m = source.tokens();
  stream_search search(source);
  search.look_before(owner, exec);
  timed_stream found{.from = search.has_lost_state ? origin::unknown : origin::harness};
  if (search.setter != nullptr) {
    auto given = search.setter->arguments;
    const auto view = m.find(given, {"make_cuda_stream_view"});
    if (view) given = m.inside(*view + 1);
    found.from = owner.body.holds(search.setter->at) ? origin::benchmark : origin::unknown;
    if (is_default_stream(source, given)) found.from = origin::default_stream;
    add_variables(source, given, found.holders);
  }
  add_stream_holders(source, {owner.body.begin, exec}, found.holders);
  return found;
}

bool holds_timed_stream(const program& source, stretch expression, const name_set& holders) {
  const auto& m = source.tokens();
  return m.mentions(expression, holders) || m.find(expression, {"get_cuda_stream"});
}

void add_stream_holders(const program& source, stretch body, name_set& holders) {
  const auto& m = source.tokens();
  for (const auto& one : m.bindings(body)) {
    // Data that was made on the stream does not hold it.
    if (contains_any(m.type_before(one.name), {"vector", "buffer"})) continue;
    if (holds_timed_stream(source, one.value, holders)) holders.insert(m[one.name].text);
  }
  for (const auto& made : calls_in(m, body)) {
    if (!contains_any(made.name, {"SetStream", "set_stream", "setStream"}) ||
        !holds_timed_stream(source, made.arguments, holders)) {
      continue;
    }
    holders.insert(made.is_member ? made.object : m[made.arguments.begin].text);
  }
}
}  // namespace photofinish::review
