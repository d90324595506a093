#include "review/benchmark/rules.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::review {
namespace {
bool is_container(std::string_view type) {
  return ends_with_any(type, {"device_vector", "host_vector", "universal_vector", "device_uvector",
                              "device_buffer", "device_scalar", "pinned_vector"}) ||
         starts_with_any(
             type, {"make_device_uvector", "make_zeroed_device_uvector", "make_device_buffer"});
}

/// Whether its first argument grows with an axis, or is written like `1 << 20` or `100000`.
bool is_large(const program& source, const step& made) {
  const auto arguments = source.tokens().parts(made.arguments);
  const auto& first = source.tokens()[made.arguments.begin];
  return (first.kind == token_kind::number && first.text.size() > 3) ||
         source.leads_to(arguments.at(0), {"get_int64", "get_int64_or_default", "<<"});
}

bool allocates(const program& source, const step& made) {
  const auto& m = source.tokens();
  if (made.is_member) {
    const auto bound = source.binding_of(made.object, made.at);
    // Only one that starts empty in each run has to grow.
    return made.is_any({"resize", "reserve"}) && bound && made.in->body.holds(bound->name) &&
           is_container(m.type_before(bound->name));
  }
  if (starts_with_any(made.name,
                      {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister", "cuMemAlloc"}) ||
      (made.is_any({"malloc", "calloc", "aligned_alloc"}) && made.variable.empty())) {
    return true;
  }
  if (made.arguments.empty() || m.find(made.arguments, {"move"})) return false;
  if (is_container(made.name) || made.name == "new") return true;
  const bool is_template = m[made.at + 1] == "<";
  if (made.is_any({"make_unique", "make_shared"}) && is_template) {
    for (auto at = made.at + 2; at < m.partner(made.at + 1); ++at) {
      if (is_container(m[at].text) || m[at] == "[") return true;
    }
  }
  return made.full_name() == "std::vector" && made.is_direct &&
         m[made.arguments.begin - 1] == "(" && is_large(source, made);
}

bool generates(const code& m, const step& made) {
  const auto name = lower_case(made.name);
  if (made.is_member) {
    auto root = made.at;
    while (m.is_member(root) && m[root - 2].is_name()) root -= 2;
    return m[root] == "generate" || (name == "generate" && contains_any(made.object, {"gen"}));
  }
  if (made.qualifier.empty() && made.variable.empty() && name == "generate") return true;
  if (starts_with_any(name,
                      {"create_", "make_", "generate_", "gen_", "fill_", "init_", "build_"}) &&
      contains_any(name, {"rand", "_input", "test_"}) && !contains_any(name, {"iterator"})) {
    return true;
  }
  // With a library's namespace in front, it is more likely what is measured.
  if (made.qualifier.empty() &&
      (starts_with_any(name, {"generate_", "gen_"}) ||
       (name.starts_with("create_") && ends_with_any(name, {"_column", "_table", "_data"})))) {
    return true;
  }
  return starts_with_any(name, {"curandgenerate", "mt19937", "random_device"}) ||
         (made.is_any({"rand", "drand48"}) && made.arguments.empty() && made.variable.empty()) ||
         (made.qualifier == "std::" && (ends_with_any(name, {"_distribution"}) ||
                                        made.is_any({"iota", "generate", "generate_n"})));
}

/// Thrust's fillers are benchmarked too, so they count only where other work reads what they wrote.
bool fills_input(const program& source, const launcher& timed, const step& made) {
  if (made.qualifier != "thrust::" ||
      !made.is_any({"sequence", "generate", "tabulate", "shuffle"})) {
    return false;
  }
  const auto& m = source.tokens();
  const auto begin = m.find(made.arguments, {"begin"});
  if (!begin || !made.is_direct || m.is_conditional(made.at, timed.body)) return false;
  for (const auto& later : timed.steps) {
    if (later.is_direct && later.is_timed && later.at > made.arguments.end &&
        m.find(later.arguments, {m[*begin - 2].text})) {
      return true;
    }
  }
  return false;
}
}  // namespace

void check_set_up(const program& source, const launcher& timed, findings& found) {
  const auto subject = lower_case(timed.owner->name);
  const bool measures_allocation = contains_any(subject, {"alloc"});
  const bool measures_generation = contains_any(subject, {"generat", "rand", "iota"});
  // What a reported call does in turn, or has among its arguments, is the same fault.
  stretch reported;
  bool is_within_reported = false;
  for (const auto& made : timed.steps) {
    if (made.is_direct) is_within_reported = reported.holds(made.at);
    if (!made.is_timed || is_within_reported) continue;
    const auto at = source.place_at(made.at);
    if (!measures_generation &&
        (generates(source.tokens(), made) || fills_input(source, timed, made))) {
      found.push_back(checks::timed_generation.at(
          at, formatted("{} makes data inside the timed region.", made.full_name())));
    } else if (!measures_allocation && allocates(source, made) &&
               !source.tokens().find(made.arguments, {"generate"})) {
      found.push_back(checks::timed_allocation.at(
          at, formatted("{} allocates inside the timed region.", made.full_name())));
    } else {
      continue;
    }
    reported = made.arguments;
    is_within_reported = true;
  }
}
}  // namespace photofinish::review
