#include "ci/files/yaml.hpp"

#include "ci/limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <yaml.h>

#include <algorithm>
#include <map>

namespace photofinish::ci {
namespace {
const char* characters(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

/// Builds the tree from libyaml's events, so that the limits hold before anything is expanded.
class yaml_reader {
 public:
  yaml_reader(const std::string& path, std::deque<yaml_node>& nodes)
      : m_path(path), m_text(read_file(path, limits::yaml_bytes)), m_nodes(nodes) {
    if (yaml_parser_initialize(&m_parser) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&m_parser, reinterpret_cast<const yaml_char_t*>(m_text.data()),
                                 m_text.size());
  }
  yaml_reader(const yaml_reader&) = delete;
  yaml_reader& operator=(const yaml_reader&) = delete;
  ~yaml_reader() {
    yaml_event_delete(&m_event);
    yaml_parser_delete(&m_parser);
  }

  void read_document() {
    advance();  // the stream's start
    if (advance() == YAML_STREAM_END_EVENT) fail("the file is empty");
    advance();
    read_value(0);
    advance();  // the document's end
    if (advance() != YAML_STREAM_END_EVENT) fail("a second document starts here; one is allowed");
  }

 private:
  [[noreturn]] void fail_at(std::size_t line, const std::string& cause) const {
    yaml_node{.file = &m_path, .line = line}.fail(cause);
  }
  [[noreturn]] void fail(const std::string& cause) const {
    fail_at(m_event.start_mark.line + 1, cause);
  }

  yaml_event_type_t advance() {
    yaml_event_delete(&m_event);
    if (yaml_parser_parse(&m_parser, &m_event) != 0) return m_event.type;
    if (m_parser.problem == nullptr) throw std::bad_alloc();
    if (m_parser.error == YAML_READER_ERROR) {
      fail_at(std::ranges::count(m_text.substr(0, m_parser.problem_offset), '\n') + 1,
              formatted("{}; save the file as UTF-8 text", m_parser.problem));
    }
    auto cause = formatted("this is not YAML: {}", m_parser.problem);
    if (m_parser.context != nullptr) {
      cause += formatted(" ({} from line {})", m_parser.context, m_parser.context_mark.line + 1);
    }
    fail_at(m_parser.problem_mark.line + 1, cause);
  }

  void count_values(std::size_t more) {
    m_values += more;
    if (m_values > limits::yaml_values) {
      fail(formatted("with its aliases expanded, the file is over the limit of {} values",
                     limits::yaml_values));
    }
  }

  const yaml_node& read_value(std::size_t depth) {
    if (depth > limits::yaml_nesting) {
      fail(formatted("over the limit of {} levels of nesting", limits::yaml_nesting));
    }
    if (m_event.type == YAML_ALIAS_EVENT) return read_alias();
    const auto values_before = m_values;
    count_values(1);
    auto& node = m_nodes.emplace_back(&m_path, m_event.start_mark.line + 1);
    const auto anchor = anchor_here();
    if (m_event.type == YAML_SCALAR_EVENT) {
      read_scalar(node);
    } else if (m_event.type == YAML_SEQUENCE_START_EVENT) {
      node.kind = yaml_node::shape::list;
      while (advance() != YAML_SEQUENCE_END_EVENT) node.listed.push_back(&read_value(depth + 1));
    } else {
      read_map(node, depth);
    }
    node.weight = m_values - values_before;
    // Only now, so that no value can contain itself.
    if (!anchor.empty()) m_anchors[anchor] = &node;
    return node;
  }

  std::string anchor_here() const {
    const auto* anchor = m_event.data.mapping_start.anchor;
    if (m_event.type == YAML_SCALAR_EVENT) anchor = m_event.data.scalar.anchor;
    if (m_event.type == YAML_SEQUENCE_START_EVENT) anchor = m_event.data.sequence_start.anchor;
    return anchor == nullptr ? "" : characters(anchor);
  }

  const yaml_node& read_alias() {
    const std::string name = characters(m_event.data.alias.anchor);
    const auto found = m_anchors.find(name);
    if (found == m_anchors.end()) fail(formatted("no value with the anchor '{}' ends above", name));
    count_values(found->second->weight);
    return *found->second;
  }

  void read_scalar(yaml_node& node) const {
    const auto& given = m_event.data.scalar;
    const auto& text = node.scalar.assign(characters(given.value), given.length);
    const bool says_null = text.empty() || text == "~" || text == "null";
    if (!says_null || given.style != YAML_PLAIN_SCALAR_STYLE) node.kind = yaml_node::shape::scalar;
  }

  void read_map(yaml_node& node, std::size_t depth) {
    node.kind = yaml_node::shape::map;
    std::map<std::string_view, std::size_t> lines;
    std::vector<const yaml_node*> merged;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const auto& key = read_value(depth + 1);
      if (const auto [first, is_new] = lines.emplace(key.text(), key.line); !is_new) {
        key.fail(formatted("'{}' was already given on line {}", key.scalar, first->second));
      }
      advance();
      const auto& value = read_value(depth + 1);
      if (key.scalar == "<<") {
        merged = value.items();
      } else {
        node.mapped.push_back({&key, &value});
      }
    }
    for (const auto* other : merged) {
      for (const auto& one : other->members()) {
        if (lines.emplace(one.key->scalar, one.key->line).second) node.mapped.push_back(one);
      }
    }
  }

  const std::string& m_path;
  std::string m_text;
  std::deque<yaml_node>& m_nodes;
  yaml_parser_t m_parser{};
  yaml_event_t m_event{};
  std::map<std::string, const yaml_node*> m_anchors;
  std::size_t m_values = 0;
};
}  // namespace

yaml_file::yaml_file(std::string path) : m_path(std::move(path)) {
  yaml_reader(m_path, m_nodes).read_document();
}
}  // namespace photofinish::ci
