#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::ci {
/// Writes one line of JSON as it goes, which for 10,000 jobs is far quicker than building a tree.
class json_writer {
 public:
  json_writer();
  ~json_writer();

  json_writer& open_object();
  json_writer& close_object();
  json_writer& open_list();
  json_writer& close_list();
  json_writer& key(const std::string& name);

  /// Bytes that are not UTF-8 are replaced.
  json_writer& text(const std::string& value);
  json_writer& text_or_null(const std::string& value);
  json_writer& texts(const std::vector<std::string>& values);
  json_writer& number(std::optional<std::int64_t> value);
  json_writer& flag(bool value);
  json_writer& null();

  /// With a final newline.
  std::string line() const;

 private:
  struct state;
  std::unique_ptr<state> m_state;
};
}  // namespace photofinish::ci
