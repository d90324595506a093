#include "formats/json_parser.hpp"

#include "formats/input.hpp"
#include "formats/limits.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

#ifdef __SSE2__
#define RAPIDJSON_SSE2
#endif
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <array>
#include <cstring>

namespace photofinish::formats {
namespace {
/// Turns RapidJSON's events into a tree. It stops the parser only at a limit.
class tree_builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, tree_builder> {
 public:
  tree_builder(parsed_json& result, const state_handler& on_state)
      : m_result(result), m_tree(result.tree), m_on_state(on_state) {}

  bool is_too_deep() const { return m_depth == limits::nesting; }

  // These replace the base class's, which is how RapidJSON is meant to be used.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  bool Null() { return add_leaf(json_kind::null, ""); }
  bool Bool(bool value) { return add_leaf(json_kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    if (size > 0 && text[size - 1] > '9') m_result.has_non_finite = true;
    return add_leaf(json_kind::number, {text, size});
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return add_leaf(json_kind::string, {text, size});
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    store({text, size});
    m_key_size = size;
    return true;
  }
  bool StartObject() { return open(json_kind::object); }
  bool StartArray() { return open(json_kind::array); }
  bool EndObject(unsigned /*count*/) { return close(); }
  bool EndArray(unsigned /*count*/) { return close(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  std::uint32_t next_index() const { return static_cast<std::uint32_t>(m_tree.nodes.size()); }

  void store(std::string_view text) {
    auto& characters = m_tree.characters;
    if (m_used + text.size() >= characters.size()) {
      characters.resize(std::min(2 * (m_used + text.size()) + 1, limits::bytes + 1));
    }
    std::memcpy(&characters[m_used], text.data(), text.size());
    m_used += static_cast<std::uint32_t>(text.size());
  }

  bool add(json_kind kind, std::size_t size, std::uint32_t end) {
    if (m_depth > 0) ++m_tree.nodes[m_open[m_depth - 1]].size;
    m_tree.nodes.emplace_back() = {.start = m_used - m_key_size,
                                   .key_size = m_key_size,
                                   .size = static_cast<std::uint32_t>(size),
                                   .end = end,
                                   .kind = kind};
    m_key_size = 0;
    return m_tree.nodes.size() <= limits::values;
  }

  bool add_leaf(json_kind kind, std::string_view text) {
    if (!add(kind, text.size(), next_index() + 1)) return false;
    store(text);
    return true;
  }

  bool open(json_kind kind) {
    if (is_too_deep() || !add(kind, 0, json_tree::none)) return false;
    m_open[m_depth++] = next_index() - 1;
    return true;
  }

  bool close() {
    const auto index = m_open[--m_depth];
    m_tree.nodes[index].end = next_index();
    const auto key_at = [&](std::size_t depth) { return json_value(m_tree, m_open[depth]).key(); };
    if (m_depth == 4 && key_at(3) == "states" && key_at(1) == "benchmarks") {
      m_on_state(json_value(m_tree, index), m_tree.nodes[m_open[1]].size - 1);
      m_used = m_tree.nodes[index].start;
      m_tree.nodes.resize(index);
    }
    return true;
  }

  parsed_json& m_result;
  json_tree& m_tree;
  const state_handler& m_on_state;
  std::array<std::uint32_t, limits::nesting> m_open{};
  std::size_t m_depth = 0;
  std::uint32_t m_used = 0;  // of the tree's characters
  std::uint32_t m_key_size = 0;
};
}  // namespace

parsed_json parse_json(std::string_view text, std::size_t start, const state_handler& on_state) {
  // Numbers stay text: most are never needed, and std::from_chars rounds the rest correctly.
  constexpr unsigned flags = rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNanAndInfFlag |
                             rapidjson::kParseNumbersAsStringsFlag;
  parsed_json result;
  tree_builder builder(result, on_state);
  rapidjson::StringStream stream(&text[start]);
  const auto outcome = rapidjson::Reader().Parse<flags>(stream, builder);
  result.end = start + (outcome.IsError() ? outcome.Offset() : stream.Tell());
  if (outcome.Code() == rapidjson::kParseErrorTermination) {
    throw bad_input(place_in(text, result.end) + ": over the limit of " +
                    (builder.is_too_deep() ? formatted("{} levels of nesting", limits::nesting)
                                           : formatted("{} values", limits::values)));
  }
  if (outcome.IsError()) {
    // The parser blames the start of a word or an escape that the end of the file cuts short.
    const bool is_cut_short = start + stream.Tell() >= text.size();
    if (is_cut_short) result.end = text.size();
    result.error = is_cut_short ? "The file is truncated: it ends inside the JSON."
                                : rapidjson::GetParseError_En(outcome.Code());
  }
  return result;
}
}  // namespace photofinish::formats
