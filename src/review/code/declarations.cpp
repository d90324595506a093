#include "review/code/declarations.hpp"

namespace photofinish::review {
namespace {
using sort = declaration::sort;

/// A word whose brackets are not a function's parameters.
bool is_attribute(const token& word) {
  return looks_like_macro(word) ||
         word.is_any({"decltype", "alignas", "noexcept", "requires", "explicit", "__attribute__",
                      "__declspec", "__launch_bounds__", "__align__", "__cluster_dims__"});
}

struct surroundings {
  std::string scope;
  bool is_visible = true;
  bool is_private = false;
};

class declaration_reader {
 public:
  explicit declaration_reader(const code& source) : m(source) {}

  void read(stretch members, surroundings around) {
    for (auto at = members.begin; at < members.end;) {
      if (m[at].is_any({"public", "protected", "private"}) && m[at + 1] == ":") {
        around.is_private = m[at] == "private";
        at += 2;
      } else {
        at = read_one({at, members.end}, around);
      }
    }
  }

  std::vector<declaration> found;

 private:
  /// Past templates' parameters, attributes, and macros that stand for a whole declaration.
  position past_prefixes(stretch rest) const {
    auto at = rest.begin;
    while (at < rest.end) {
      const auto next = m[at + 1] == "(" ? m.after(at + 1) : at + 1;
      if (m[at] == "template" && m[at + 1] == "<") {
        at = m.after(at + 1);
      } else if (m[at] == "[" && m[at + 1] == "[") {
        at = m.after(at);
      } else if (m[at] == "inline" || (looks_like_macro(m[at]) && m[next].is_name() &&
                                       !m[next + 1].is_any({";", "="}))) {
        at = next;
      } else {
        break;
      }
    }
    return at;
  }

  /// The ; or the { that ends the head. A constructor's initialisers have braces too.
  position end_of_head(stretch rest) const {
    bool initialises = false;
    for (auto at = rest.begin; at < rest.end; at = m.after(at)) {
      initialises = initialises || (m[at] == ":" && m[at - 1].is_any({")", "noexcept"}));
      const bool is_value = initialises && (m[at - 1].is_name() || m[at - 1] == ">");
      if (m[at] == ";" || (m[at] == "{" && !is_value)) return at;
    }
    return rest.end;
  }

  declaration& add(sort is, position name, stretch whole, const surroundings& around) {
    return found.emplace_back(declaration{.is = is,
                                          .scope = around.scope + m.qualifier_of(name),
                                          .name = (m[name - 1] == "~" ? "~" : "") + m[name].str(),
                                          .at = name,
                                          .whole = whole,
                                          .is_visible = around.is_visible && !around.is_private});
  }

  position read_one(stretch rest, const surroundings& around) {
    const auto first = past_prefixes(rest);
    const stretch head{first, end_of_head({first, rest.end})};
    const stretch whole{rest.begin, m.after(head.end)};
    const auto body = m[head.end] == "{" ? m.inside(head.end) : stretch{};
    if (m[first] == "namespace" || (m[first] == "extern" && head.end == first + 2)) {
      read(body, within_namespace(head, around));
    } else if (m[first].is_any({"using", "typedef"}) && body.empty()) {
      const auto own = m.find_outside_brackets(head, {"="}) ? first + 1 : head.end - 1;
      if (m[first + 1] != "namespace" && m[own].is_name()) {
        add(sort::type, own, whole, around).scope = around.scope;
      }
    } else if (!m[first].is_any({"friend", "static_assert", "catch"}) &&
               !read_function(head, whole, body, around)) {
      const auto key = m.find_outside_brackets(head, {"class", "struct", "union", "enum"});
      if (!key) read_variable(head, whole, around);
      if (key && m[head.end] == "{") read_type({*key, head.end}, whole, around);
    }
    return whole.end;
  }

  surroundings within_namespace(stretch head, surroundings around) const {
    if (m[head.begin] != "namespace" || m[head.begin - 1] == "inline") return around;
    bool is_named = false;
    for (auto at = head.begin + 1; at < head.end; at = m.after(at)) {
      if (!m[at].is_name() || looks_like_macro(m[at])) continue;
      is_named = true;
      around.scope += m[at].str() + "::";
      if (starts_with_any(m[at].text, {"detail", "internal", "impl", "_"}))
        around.is_visible = false;
    }
    around.is_visible = around.is_visible && is_named;
    return around;
  }

  bool read_function(stretch head, stretch whole, stretch body, const surroundings& around) {
    for (auto at = head.begin; at < head.end && !m[at].is_any({"=", ":", "."}); at = m.after(at)) {
      auto opening = is_attribute(m[at]) ? std::nullopt : m.call_at(at);
      if (m[at] == "operator") opening = m.find({at + 2, head.end}, {"("});
      // Capitals straight before the body are a test's macro, or the function's own name.
      if (!opening && m[m.after(at + 1)] == "{") opening = m.call_at(at);
      if (!opening) continue;
      auto& function = add(sort::function, at, whole, around);
      if (m[at] == "operator") function.name = m.text({at, *opening});
      function.parameters = m.inside(*opening);
      function.body = body;
      return true;
    }
    return false;
  }

  void read_variable(stretch head, stretch whole, const surroundings& around) {
    const auto end = m.find_outside_brackets(head, {"=", "[", ":"}).value_or(head.end);
    if (end < head.begin + 2 || !m[end - 1].is_name()) return;
    auto& variable = add(sort::variable, end - 1, whole, around);
    const auto sign = m.find_outside_brackets(head, {"="});
    variable.body = {sign ? *sign + 1 : head.end, m[head.end] == "{" ? whole.end : head.end};
    if (const auto body = m.lambda_body(variable.body.begin)) {
      const auto parameters = m.find_outside_brackets({variable.body.begin, *body}, {"("});
      if (parameters) variable.parameters = m.inside(*parameters);
      variable.body = m.inside(*body);
      variable.is = sort::function;
    }
  }

  void read_type(stretch head, stretch whole, surroundings around) {
    const auto end = m.find_outside_brackets(head, {":", "final"}).value_or(head.end);
    auto name = head.begin;
    for (auto at = head.begin + 1; at < end; at = m.after(at)) {
      if (m[at].is_name() && m[at + 1] != "(") name = at;
    }
    if (name != head.begin) around.scope = add(sort::type, name, whole, around).full_name() + "::";
    if (m[head.begin] != "enum") {
      return read(m.inside(head.end), {.scope = around.scope,
                                       .is_visible = around.is_visible && !around.is_private,
                                       .is_private = m[head.begin] == "class"});
    }
    for (const auto part : m.parts(m.inside(head.end))) {
      if (!m[part.begin].is_name()) continue;
      add(sort::enumerator, part.begin, part, around).body = {part.begin + 2, part.end};
    }
  }

  const code& m;
};
}  // namespace

std::vector<declaration> declarations_in(const code& source) {
  declaration_reader reader(source);
  reader.read(source.all(), {});
  return std::move(reader.found);
}

bool looks_like_macro(const token& word) {
  return word.is_name() && word.text.size() > 2 &&
         word.text.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

bool has_device_marker(const code& source, stretch in) {
  for (auto at = in.begin; at < in.end; ++at) {
    const auto& word = source[at];
    if (word.is_any({"__global__", "__device__"})) return true;
    if (!looks_like_macro(word) || !(source[at + 1].is_name() || source[at + 1] == "(")) continue;
    if (ends_with_any(word.text,
                      {"_DEVICE", "_KERNEL", "_DEVICE_API", "_KERNEL_ATTRIBUTES", "_CCCL_API"})) {
      return true;
    }
  }
  return false;
}

std::optional<position> parameter_name(const code& source, stretch parameter) {
  const auto end = source.find_outside_brackets(parameter, {"="}).value_or(parameter.end);
  const auto last = source[end - 1] == "]" ? source.partner(end - 1) - 1 : end - 1;
  const bool has_type_before =
      last > parameter.begin + (source[parameter.begin] == "const" ? 1 : 0) &&
      source[last - 1] != "::";
  if (!has_type_before || !source[last].is_name() ||
      source[last].is_any({"const", "int", "long", "char", "short", "double", "__restrict__"})) {
    return std::nullopt;
  }
  return last;
}
}  // namespace photofinish::review
