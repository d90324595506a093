#include "formats/json_parser.hpp"

#include "formats/input.hpp"
#include "formats/json_stream.hpp"
#include "formats/limits.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <array>
#include <utility>

template <>
inline void rapidjson::SkipWhitespace(photofinish::formats::json_stream& is) {
  is.skip_whitespace();
}

namespace photofinish::formats {
namespace {
/// Turns RapidJSON's events into a tree. It stops the parser only at a limit.
class tree_builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, tree_builder> {
 public:
  tree_builder(const json_stream& stream, parsed_json& result, const state_handler& on_state)
      : m_stream(stream), m_result(result), m_tree(result.tree), m_on_state(on_state) {}

  bool is_too_deep() const { return m_depth == limits::nesting; }

  // These replace the base class's, which is how RapidJSON is meant to be used.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  bool Null() { return add_leaf(json_kind::null, ""); }
  bool Bool(bool value) { return add_leaf(json_kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* /*text*/, unsigned size, bool /*copy*/) {
    const auto text = m_stream.last(size);
    if (text.back() > '9') m_result.has_non_finite = true;
    return add_leaf(json_kind::number, text);
  }
  bool String(const char* /*text*/, unsigned /*size*/, bool /*copy*/) {
    return add_leaf(json_kind::string, last_string());
  }
  bool Key(const char* /*text*/, unsigned /*size*/, bool /*copy*/) {
    m_key = last_string();
    return true;
  }
  bool StartObject() { return open(json_kind::object); }
  bool StartArray() { return open(json_kind::array); }
  bool EndObject(unsigned /*count*/) { return close(); }
  bool EndArray(unsigned /*count*/) { return close(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  static constexpr std::size_t state_depth = 4;

  std::uint32_t next_index() const { return static_cast<std::uint32_t>(m_tree.nodes.size()); }

  std::string_view last_string() {
    if (m_stream.escaped_part().empty()) return m_stream.plain_part();
    return m_tree.decoded.emplace_back(m_stream.plain_part()).append(m_stream.escaped_part());
  }

  bool add(json_kind kind, std::string_view text, std::uint32_t end) {
    if (m_depth > 0) ++m_tree.nodes[m_open[m_depth - 1]].size;
    const auto key = std::exchange(m_key, {});
    m_tree.nodes.emplace_back() = {.key = key.data(),
                                   .text = text.data(),
                                   .key_size = static_cast<std::uint32_t>(key.size()),
                                   .size = static_cast<std::uint32_t>(text.size()),
                                   .end = end,
                                   .kind = kind};
    return m_tree.nodes.size() <= limits::values;
  }

  bool add_leaf(json_kind kind, std::string_view text) { return add(kind, text, next_index() + 1); }

  bool open(json_kind kind) {
    if (is_too_deep() || !add(kind, {}, json_tree::none)) return false;
    if (m_depth == state_depth) m_decoded_before_state = m_tree.decoded.size();
    m_open[m_depth++] = next_index() - 1;
    return true;
  }

  bool close() {
    const auto index = m_open[--m_depth];
    m_tree.nodes[index].end = next_index();
    const auto key_at = [&](std::size_t depth) { return json_value(m_tree, m_open[depth]).key(); };
    if (m_depth == state_depth && key_at(3) == "states" && key_at(1) == "benchmarks") {
      m_on_state(json_value(m_tree, index), m_tree.nodes[m_open[1]].size - 1);
      m_tree.decoded.resize(m_decoded_before_state);
      m_tree.nodes.resize(index);
    }
    return true;
  }

  const json_stream& m_stream;
  parsed_json& m_result;
  json_tree& m_tree;
  const state_handler& m_on_state;
  std::array<std::uint32_t, limits::nesting> m_open{};
  std::size_t m_depth = 0;
  std::size_t m_decoded_before_state = 0;
  std::string_view m_key;  // of the value that comes next
};
}  // namespace

parsed_json parse_json(std::string_view text, std::size_t start, const state_handler& on_state) {
  // Numbers stay text: most are never needed, and std::from_chars rounds the rest correctly.
  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseStopWhenDoneFlag |
                             rapidjson::kParseNanAndInfFlag | rapidjson::kParseNumbersAsStringsFlag;
  parsed_json result;
  json_stream stream(&text[start]);
  tree_builder builder(stream, result, on_state);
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
