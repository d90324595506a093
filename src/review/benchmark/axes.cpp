#include "review/benchmark/rules.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::review {
namespace {
struct axis_read {
  std::string axis;
  std::string type;
  bool has_default = false;
};

std::optional<axis_read> axis_read_by(const program& source, const call& made) {
  if (!source.is_state(made.object) || made.arguments.empty()) return std::nullopt;
  for (const std::string type : {"int64", "float64", "string"}) {
    if (!made.is_any({"get_" + type, "get_" + type + "_or_default"})) continue;
    const auto axis = source.string_in(source.tokens().parts(made.arguments)[0]);
    if (axis) return axis_read{*axis, type, made.name.ends_with("_or_default")};
  }
  return std::nullopt;
}

std::optional<finding> fault_of(const axis_read& read, const registration& benchmark, place at) {
  if (const auto declared = benchmark.axes.find(read.axis); declared != benchmark.axes.end()) {
    if (declared->second.type == read.type) return std::nullopt;
    return checks::axis_type.at(
        std::move(at), formatted("The axis '{}' is read as {}, but '{}' declares it as {}.",
                                 read.axis, read.type, benchmark.name, declared->second.type));
  }
  if (read.has_default || benchmark.may_have_other_axes) return std::nullopt;
  strings names;
  for (const auto& [name, declared] : benchmark.axes) {
    if (!declared.is_implied) names.push_back(name);
  }
  return checks::undeclared_axis.at(
      std::move(at),
      formatted("The axis '{}' is read, but '{}' declares {}.", read.axis, benchmark.name,
                names.empty() ? "no axis" : "only " + join(names, ", ")));
}
}  // namespace

void check_axes(const program& source, const std::vector<registration>& benchmarks,
                findings& found) {
  struct verdict {
    std::optional<finding> fault;
    bool is_certain = false;
    bool suits_one = false;
  };
  std::map<position, verdict> by_read;
  for (const auto& benchmark : benchmarks) {
    for (const auto& [function, is_conditional] : functions_reached(source, benchmark)) {
      for (const auto& made : source.calls_of(*function)) {
        const auto read = axis_read_by(source, made);
        if (!read) continue;
        auto fault = fault_of(*read, benchmark, source.place_at(made.at));
        auto& so_far = by_read[made.at];
        so_far.suits_one = so_far.suits_one || !fault;
        if (!fault || so_far.is_certain) continue;
        so_far.fault = std::move(fault);
        so_far.is_certain =
            !is_conditional && !source.tokens().is_conditional(made.at, function->body);
      }
    }
  }
  // A read under a condition may be meant for only some of the benchmarks that share its function.
  for (const auto& [at, one] : by_read) {
    if (one.fault && (one.is_certain || !one.suits_one)) found.push_back(*one.fault);
  }
}
}  // namespace photofinish::review
