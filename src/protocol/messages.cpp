#include "protocol/messages.hpp"

#include "results/gpu_work_json.hpp"
#include "support/format.hpp"
#include "support/json.hpp"

#include <algorithm>
#include <array>

namespace photofinish::protocol {
namespace {
constexpr std::array type_names{"hello",   "catalog", "refusal", "started", "ready",
                                "samples", "left",    "welcome", "start",   "enter",
                                "measure", "leave",   "quit"};
static_assert(type_names.size() == std::variant_size_v<message>);

// Each message's keys are listed once, for both `writer` and `reader`.
void keys(auto& key, hello& m) {
  key("oldest", m.oldest)("newest", m.newest)("release", m.release);
}
void keys(auto& key, catalog& m) {
  key("states", m.states)("unmatched", m.unmatched)("uses_cuda_already", m.uses_cuda_already);
}
void keys(auto& key, refusal& m) { key("reason", m.reason); }
void keys(auto& key, started& m) { key("gpu", m.gpu); }
void keys(auto& key, ready& m) { key("seconds_per_sample", m.seconds_per_sample); }
void keys(auto& key, samples& m) { key("seconds", m.seconds); }
void keys(auto& key, left& m) {
  key("status", m.ending.status)("reason", m.ending.reason)("elements", m.ending.elements);
  key("bytes", m.ending.bytes)("warning", m.warning);
  key.optional("wrong_output", m.ending.wrong_output);
  key.optional("digest", m.ending.digest);
  key.optional("peak_bandwidth", m.ending.peak_bandwidth);
  key.optional("trace", m.trace);
}
void keys(auto& key, welcome& m) { key("version", m.version); }
void keys(auto& key, start& m) { key("driver", m.driver)("gpu", m.gpu)("cpu", m.cpu); }
void keys(auto& key, enter& m) {
  key("state", m.state);
  key.optional("trace", m.trace);
}
void keys(auto& key, measure& m) { key("discarded", m.discarded)("kept", m.kept); }
void keys(auto& /*key*/, leave& /*m*/) {}
void keys(auto& /*key*/, quit& /*m*/) {}

struct writer {
  json object;

  template <typename Value>
  writer& operator()(const char* key, const Value& value) {
    object[key] = value;
    return *this;
  }
  template <typename Value>
  void optional(const char* key, const Value& value) {
    if (value != Value{}) object[key] = value;
  }
  void optional(const char* key, const std::optional<results::traced_work>& trace) {
    if (trace) object[key] = {{"operations", trace->operations}, {"obstacle", trace->obstacle}};
  }
  writer& operator()(const char* key, results::state_status status) {
    return (*this)(key, results::name(status));
  }
  writer& operator()(const char* key, const std::vector<results::state_id>& states) {
    json& list = object[key] = json::array();
    for (const auto& id : states) {
      json axes = json::array();
      for (const auto& axis : id.axes) axes.push_back(json::array({axis.name, axis.value}));
      list.push_back({{"benchmark", id.benchmark}, {"axes", axes}, {"device", or_null(id.device)}});
    }
    return *this;
  }
};

struct reader {
  const json* object;

  template <typename Value>
  reader& operator()(const char* key, Value& value) {
    object->at(key).get_to(value);
    return *this;
  }
  template <typename Value>
  void optional(const char* key, Value& value) const {
    value = object->value(key, Value{});
  }
  void optional(const char* key, std::optional<results::traced_work>& trace) const {
    if (!object->contains(key)) return;
    const auto& found = object->at(key);
    trace = {.operations = found.at("operations"), .obstacle = found.at("obstacle")};
    if (trace->operations.size() > results::most_launch_shapes) throw violation("too long a trace");
  }
  reader& operator()(const char* key, results::state_status& status) {
    using enum results::state_status;
    for (const auto known : {measured, skipped, failed}) {
      status = known;
      if (object->at(key) == results::name(known)) return *this;
    }
    throw violation("unknown status " + json_text(object->at(key)));
  }
  reader& operator()(const char* key, std::vector<results::state_id>& states) {
    for (const auto& entry : object->at(key)) {
      auto& id = states.emplace_back();
      entry.at("benchmark").get_to(id.benchmark);
      for (const auto& axis : entry.at("axes")) {
        id.axes.push_back({.name = axis.at(0), .value = axis.at(1)});
      }
      if (!entry.at("device").is_null()) id.device = entry.at("device").get<int>();
    }
    return *this;
  }
};

template <std::size_t Index = 0>
message blank_message(const std::string& type) {
  if constexpr (Index == type_names.size()) {
    throw violation(formatted("unknown message '{}'", type));
  } else {
    return type == type_names[Index] ? message(std::in_place_index<Index>)
                                     : blank_message<Index + 1>(type);
  }
}
}  // namespace

const char* type_name(const message& content) { return type_names[content.index()]; }

std::string encode(const message& content) {
  writer key;
  key("type", type_name(content));
  std::visit([&](auto copy) { keys(key, copy); }, content);
  return json_text(key.object);
}

message decode(std::string_view line) {
  try {
    const json object = json::parse(line);
    message content = blank_message(object.at("type"));
    reader key{&object};
    std::visit([&](auto& blank) { keys(key, blank); }, content);
    return content;
  } catch (const json::exception& error) {
    throw violation(formatted("malformed message: {}", error.what()));
  } catch (const bad_input& error) {
    throw violation(formatted("malformed message: {}", error.what()));
  }
}

int agree_on_version(const hello& greeting) {
  const int version = std::min(greeting.newest, newest_version);
  if (version < std::max(greeting.oldest, oldest_version)) {
    throw violation(formatted(
        "its harness ({}) speaks protocol {} to {}, and this photofinish {} to {}: upgrade it",
        greeting.release, greeting.oldest, greeting.newest, oldest_version, newest_version));
  }
  return version;
}
}  // namespace photofinish::protocol
