#include "review/benchmark/registrations.hpp"
#include "review/challenge/challenge.hpp"
#include "review/gather/edits.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::review {
namespace {
/// By each parameter's position.
std::map<std::size_t, std::string> defaults_of(const code& m, const declaration& function) {
  std::map<std::size_t, std::string> found;
  const auto parameters = m.parts(function.parameters);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const auto sign = m.find_outside_brackets(parameters[index], {"="});
    if (sign) found[index] = m.text({*sign + 1, parameters[index].end});
  }
  return found;
}

struct edited {
  const changed_file& file;
  const code& now;
  const code& was;
  place at;
};

void ask_of_value(const edited& in, const declaration& now, const declaration& was,
                  questionnaire& into) {
  const auto value = in.now.text(now.body);
  const auto old_value = in.was.text(was.body);
  if (value == old_value || value.empty() || old_value.empty()) return;
  const auto fact =
      formatted("{} goes from {} to {}.", now.name, shortened(old_value, 50), shortened(value, 50));
  if (now.is == declaration::sort::enumerator) {
    into.ask("enumerator", theme::breakage, in.at,
             fact + " Is the old number stored or sent anywhere?");
  } else if (in.file.role == role::tuning) {
    into.ask("tuning", theme::promises, in.at,
             fact + " Which GPUs, types and sizes use this entry but were not raced?");
  } else {
    into.ask(
        "constant", theme::assumptions, in.at,
        fact +
            " What else was sized for the old value, and for which inputs is the new one worse?");
  }
}

void ask_of_function(const edited& in, const declaration& now, const declaration& was,
                     questionnaire& into) {
  const auto defaults = defaults_of(in.now, now);
  for (const auto& [index, old_value] : defaults_of(in.was, was)) {
    const auto value = defaults.find(index);
    if (value == defaults.end() || value->second == old_value ||
        in.now.parts(now.parameters).size() != in.was.parts(was.parameters).size()) {
      continue;
    }
    into.ask("default", theme::breakage, in.at,
             formatted("A default of {} goes from {} to {}. Which callers change behaviour without "
                       "a word from the compiler?",
                       now.name, old_value, value->second));
  }
  const auto parameters = in.now.parts(now.parameters);
  if (in.file.role == role::public_header &&
      parameters.size() > in.was.parts(was.parameters).size()) {
    into.ask(
        "parameter", theme::simplicity, in.at,
        formatted("{} takes more parameters. Could it work the new one out itself?", now.name));
  }
}

void ask_of_addition(const edited& in, const declaration& now, questionnaire& into) {
  if (in.file.role == role::public_header && now.is_visible && now.is_function()) {
    into.ask("public", theme::simplicity, in.at,
             formatted("{} becomes public, and so must be kept. Could it stay internal until a "
                       "caller needs it?",
                       now.full_name()));
  } else if (now.is_function() && in.now.find({now.whole.begin, now.at}, {"__global__"})) {
    into.ask(
        "kernel", theme::simplicity, in.at,
        formatted("{} is one more kernel to build, test and tune. How far behind is an existing "
                  "one, or CUB?",
                  now.name));
  }
}

std::map<std::string, registration> registered_in(const benchmark_sources& sources,
                                                  const std::string& path,
                                                  std::map<std::string, place>& places) {
  std::map<std::string, registration> found;
  sources.read(path, [&](const program& source) {
    for (auto& one : registrations_in(source)) {
      places[one.name] = source.place_at(one.function);
      for (const auto& [name, axis] : one.axes) places[one.name + name] = source.place_at(axis.at);
      found.emplace(one.name, std::move(one));
    }
  });
  return found;
}
}  // namespace

void ask_of_declarations(change& reviewed, const changed_file& file, questionnaire& into) {
  if (!is_product(file.role)) return;
  const auto& code_now = reviewed.after(file).tokens;
  for (const auto& [now, was] : edits_in(reviewed, file)) {
    const edited in{file, code_now, reviewed.before(file).tokens,
                    changed_place(file, code_now, *now)};
    if (was == nullptr) {
      ask_of_addition(in, *now, into);
    } else if (now->is_function()) {
      ask_of_function(in, *now, *was, into);
    } else {
      ask_of_value(in, *now, *was, into);
    }
  }
}

void ask_of_registrations(change& reviewed, const changed_file& file, questionnaire& into) {
  if (file.status == "added" || !is_cpp(file.path)) return;
  std::map<std::string, place> old_places;
  std::map<std::string, place> places;
  const auto old = registered_in(reviewed.old_benchmarks(), file.old_path, old_places);
  const auto current = registered_in(reviewed.new_benchmarks(), file.path, places);
  const auto place_of_key = [&](const std::string& key) {
    if (places.contains(key) && places[key].file == file.path) return places[key];
    const auto& was = old_places[key];
    return was.file == file.old_path ? file.place_of_old(was.line) : file.first_place();
  };
  for (const auto& [name, was] : old) {
    const auto now = current.find(name);
    if (now == current.end()) {
      into.ask("benchmark", theme::breakage, place_of_key(name),
               formatted("The benchmark '{}' is gone from here. Which scripts name it, and what "
                         "continues its history?",
                         name));
      continue;
    }
    for (const auto& [axis, declared] : was.axes) {
      const auto kept = now->second.axes.find(axis);
      if (declared.is_implied) continue;
      if (kept == now->second.axes.end()) {
        into.ask(
            "axis", theme::breakage, place_of_key(name + axis),
            formatted("'{}' loses the axis '{}', so no state matches base's. Who passes it to -a?",
                      name, axis));
      } else if (kept->second.values != declared.values) {
        into.ask(
            "values", theme::promises, place_of_key(name + axis),
            formatted("The axis '{}' goes from {} to {}. Would the values that are left out "
                      "show a slowdown?",
                      axis, shortened(declared.values, 50), shortened(kept->second.values, 50)));
      }
    }
  }
}
}  // namespace photofinish::review
