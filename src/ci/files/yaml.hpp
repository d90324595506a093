#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::ci {
/// A value of a YAML file. Scalars stay as they were written, so 3.10 is not 3.1.
/// Asking for the wrong shape throws bad_input with the file and the line.
struct yaml_node {
  enum class shape { null, scalar, list, map };
  struct member {
    const yaml_node* key;
    const yaml_node* value;
  };

  const std::string* file;
  std::size_t line;
  shape kind = shape::null;
  std::string scalar;
  std::vector<const yaml_node*> listed;
  std::vector<member> mapped;
  std::size_t weight = 1;  // the values under it, through aliases too

  bool is_null() const { return kind == shape::null; }
  const std::string& text() const;
  /// Text that is safe in a file's name and in a list parted by spaces.
  const std::string& word() const;
  bool flag() const;
  int whole_number() const;
  /// Of a list. Null has none, and anything else is its own only item.
  std::vector<const yaml_node*> items() const;
  /// Of a map. Null has none.
  const std::vector<member>& members() const;

  /// Null if it is absent.
  const yaml_node& operator[](std::string_view key) const;
  const yaml_node& required(std::string_view key) const;
  std::string text_or(const std::string& absent) const { return is_null() ? absent : text(); }
  void allow_only(const std::vector<std::string>& keys) const;
  /// For a map whose other keys are free: a near miss of one of these is taken for a slip.
  void refuse_misspellings_of(const std::vector<std::string>& keys) const;

  /// "ci/matrix.yaml:12"
  std::string place() const;
  [[noreturn]] void fail(const std::string& cause) const;
};

class yaml_file {
 public:
  /// @throws bad_input if it is not one YAML document within the limits.
  explicit yaml_file(std::string path);
  yaml_file(const yaml_file&) = delete;
  yaml_file& operator=(const yaml_file&) = delete;

  const yaml_node& root() const { return m_nodes.front(); }

 private:
  std::string m_path;
  std::deque<yaml_node> m_nodes;
};
}  // namespace photofinish::ci
