#include "review/benchmark/registrations.hpp"

namespace photofinish::review {
namespace {
void read_setter(const program& source, position setter, registration& into) {
  const auto& m = source.tokens();
  const auto arguments = m.parts(m.inside(setter + 1));
  if (arguments.empty()) return;
  const auto declare = [&](stretch name, const char* type, stretch values) {
    const auto text = source.string_in(name);
    if (text) into.axes[*text] = {type, m.text(values), setter};
    into.may_have_other_axes = into.may_have_other_axes || !text;
  };
  const auto& word = m[setter];
  if (word == "set_name") into.name = source.string_in(arguments[0]).value_or(into.name);
  if (word == "set_is_cpu_only") into.is_cpu_only = m[arguments[0].begin] != "false";
  if (word == "set_type_axes_names") {
    const auto list = m.find(arguments[0], {"{"});
    for (const auto name : list ? m.parts(m.inside(*list)) : arguments) declare(name, "string", {});
  }
  if (!word.text.starts_with("add_") || !contains_any(word.text, {"_axis", "_axes"})) return;
  for (const char* type : {"int64", "float64", "string"}) {
    if (contains_any(word.text, {type})) return declare(arguments[0], type, arguments.back());
  }
  into.may_have_other_axes = true;
}

void reach(const program& source, const std::vector<routine>& callees, bool is_conditional,
           std::vector<std::pair<const declaration*, bool>>& pending) {
  for (const auto& callee : callees) {
    const auto* function = source.function_around(callee.body.begin);
    if (function != nullptr) pending.emplace_back(function, is_conditional || callees.size() > 1);
  }
}
}  // namespace

std::vector<registration> registrations_in(const program& source) {
  const auto& m = source.tokens();
  std::vector<registration> found;
  for (position at = 0; at < m.all().end; ++at) {
    if (!m[at].is_any({"NVBENCH_BENCH", "NVBENCH_BENCH_TYPES"}) || m[at + 1] != "(") continue;
    registration benchmark{.function = at + 2, .name = m[at + 2].str()};
    auto next = m.after(at + 1);
    for (; m[next] == "." && m[next + 2] == "("; next = m.after(next + 2)) {
      read_setter(source, next + 1, benchmark);
    }
    if (m[next] != ";") benchmark.may_have_other_axes = true;
    if (m[at] == "NVBENCH_BENCH_TYPES" && !m.find({at, next}, {"set_type_axes_names"})) {
      for (const char* name : {"T", "U", "V", "W"})
        benchmark.axes.insert({name, {"string", "", at, true}});
    }
    found.push_back(std::move(benchmark));
  }
  return found;
}

std::map<const declaration*, bool> functions_reached(const program& source,
                                                     const registration& benchmark) {
  std::map<const declaration*, bool> reached;
  std::vector<std::pair<const declaration*, bool>> pending;
  reach(source, source.routines_named(benchmark.function), false, pending);
  while (!pending.empty()) {
    const auto [function, is_conditional] = pending.back();
    pending.pop_back();
    const auto [entry, is_new] = reached.try_emplace(function, is_conditional);
    if (!is_new && (is_conditional || !entry->second)) continue;
    entry->second = is_conditional;
    for (const auto& made : source.calls_of(*function)) {
      if (!source.passes_state(made)) continue;
      reach(source, source.routines_for(made),
            is_conditional || source.tokens().is_conditional(made.at, function->body), pending);
    }
  }
  return reached;
}
}  // namespace photofinish::review
