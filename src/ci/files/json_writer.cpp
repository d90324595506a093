#include "ci/files/json_writer.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace photofinish::ci {
namespace {
std::string as_utf8(const std::string& bytes) {
  const auto padded = bytes + std::string(4, '\0');  // a character's length
  std::string valid;
  for (std::size_t at = 0; at < bytes.size();) {
    rapidjson::StringStream character(&padded[at]);
    unsigned code = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(character, &code);
    valid += is_valid ? padded.substr(at, character.Tell()) : "\uFFFD";
    at += is_valid ? character.Tell() : 1;
  }
  return valid;
}

bool is_all_ascii(const std::string& bytes) {
  for (const char *at = bytes.data(), *end = at + bytes.size(); at != end; ++at) {
    if (static_cast<unsigned char>(*at) >= 0x80) return false;
  }
  return true;
}
}  // namespace

struct json_writer::state {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer};
};

json_writer::json_writer() : m_state(std::make_unique<state>()) {}
json_writer::~json_writer() = default;

json_writer& json_writer::open_object() {
  m_state->writer.StartObject();
  return *this;
}

json_writer& json_writer::close_object() {
  m_state->writer.EndObject();
  return *this;
}

json_writer& json_writer::open_list() {
  m_state->writer.StartArray();
  return *this;
}

json_writer& json_writer::close_list() {
  m_state->writer.EndArray();
  return *this;
}

json_writer& json_writer::key(const std::string& name) { return text(name); }

json_writer& json_writer::text(const std::string& value) {
  const auto write = [this](const std::string& valid) {
    m_state->writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
  };
  is_all_ascii(value) ? write(value) : write(as_utf8(value));
  return *this;
}

json_writer& json_writer::text_or_null(const std::string& value) {
  return value.empty() ? null() : text(value);
}

json_writer& json_writer::texts(const std::vector<std::string>& values) {
  open_list();
  for (const auto& value : values) text(value);
  return close_list();
}

json_writer& json_writer::number(std::optional<std::int64_t> value) {
  if (!value) return null();
  m_state->writer.Int64(*value);
  return *this;
}

json_writer& json_writer::flag(bool value) {
  m_state->writer.Bool(value);
  return *this;
}

json_writer& json_writer::null() {
  m_state->writer.Null();
  return *this;
}

std::string json_writer::line() const {
  return std::string(m_state->buffer.GetString(), m_state->buffer.GetSize()) + "\n";
}
}  // namespace photofinish::ci
