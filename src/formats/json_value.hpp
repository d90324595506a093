#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::formats {
enum class json_kind : std::uint8_t { null, boolean, number, string, array, object };

/// Values in the order of the text, each followed by its descendants.
struct json_tree {
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  struct node {
    const char* key;
    const char* text;
    std::uint32_t key_size;
    std::uint32_t size;  // of the text; of an array or object, its children so far
    std::uint32_t end;   // the node after its descendants; `none` while it is being parsed
    json_kind kind;
  };

  std::vector<node> nodes;
  std::deque<std::string> decoded;  // strings with escapes; the others stay in the input
};

/// A value in a tree, or a key that is missing there, which counts as null.
/// Asking for the wrong type throws bad_input with the value's path.
class json_value {
 public:
  explicit json_value(const json_tree& tree, std::uint32_t index = 0)
      : m_tree(&tree), m_index(index) {}

  bool is_missing() const { return !m_missing_key.empty(); }
  json_kind kind() const { return is_missing() ? json_kind::null : node().kind; }
  bool is(json_kind wanted) const { return kind() == wanted; }
  bool is_null() const { return is(json_kind::null); }

  /// A member of an object or of null. The name must outlive the result.
  json_value operator[](std::string_view name) const;
  /// Under which its object holds it.
  std::string_view key() const { return {node().key, node().key_size}; }

  /// A string, or a number or boolean as it was written.
  std::string_view text() const;
  std::string_view text_or_empty() const { return is_null() ? std::string_view() : text(); }
  /// A number, or a string that holds one. It may be infinite or NaN.
  double number() const;
  std::optional<double> optional_number() const;
  /// A whole number that is not negative; 0 for null.
  std::uint64_t count() const;
  /// False for null.
  bool flag() const;

  struct iterator {
    const json_tree* tree;
    std::uint32_t index;

    json_value operator*() const { return json_value(*tree, index); }
    void operator++() { index = tree->nodes[index].end; }
    bool operator==(const iterator&) const = default;
  };
  struct range {
    iterator first;
    iterator last;

    iterator begin() const { return first; }
    iterator end() const { return last; }
    bool empty() const { return first == last; }
  };
  /// Of an array, of an object, and of either. Null has none.
  range items() const { return children_of(json_kind::array); }
  range members() const { return children_of(json_kind::object); }
  range children() const { return is(json_kind::object) ? members() : items(); }

  /// The finite numbers of an array.
  std::vector<double> numbers() const;

  /// Throws bad_input: "benchmarks[2].name: <cause>".
  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void expected(const char* what) const;

 private:
  const json_tree::node& node() const { return m_tree->nodes[m_index]; }
  range children_of(json_kind container) const;
  std::string path() const;

  const json_tree* m_tree;
  std::uint32_t m_index;  // of the parent, if it is missing
  std::string_view m_missing_key;
};

/// All of `text` as a number, which may be infinite or NaN.
std::optional<double> parse_any_number(std::string_view text);
}  // namespace photofinish::formats
