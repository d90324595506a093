#include "formats/read.hpp"

#include "formats/input.hpp"
#include "formats/json_parser.hpp"
#include "formats/nvbench_json.hpp"
#include "formats/readers.hpp"
#include "support/text.hpp"

namespace photofinish::formats {
namespace {
using content = std::variant<results::result_file, saved_comparison>;

enum class format { foreign, own, nvbench, google_benchmark, hyperfine, pytest_benchmark };

constexpr const char* foreign_file =
    "not a result file of NVBench (JSON or CSV), Google Benchmark (JSON), hyperfine (JSON), "
    "pytest-benchmark or photofinish";

bool first_item_has(json_value list, std::string_view key) {
  if (!list.is(json_kind::array) || list.items().empty()) return false;
  const auto first = *list.items().begin();
  return first.is(json_kind::object) && !first[key].is_missing();
}

format format_of(json_value root) {
  const auto schema = root["schema"];
  if (schema.is(json_kind::string) && schema.text().starts_with("photofinish.")) return format::own;
  const auto results = root["results"];
  const bool has_no_results = results.is(json_kind::array) && results.items().empty();
  if (first_item_has(results, "command") || has_no_results) return format::hyperfine;

  const auto benchmarks = root["benchmarks"];
  if (benchmarks.is_missing()) return format::foreign;
  const auto has = [&](std::string_view top_key, std::string_view benchmark_key) {
    return !root[top_key].is_missing() || first_item_has(benchmarks, benchmark_key);
  };
  if (has("devices", "states")) return format::nvbench;
  if (has("machine_info", "fullname")) return format::pytest_benchmark;
  return has("context", "real_time") ? format::google_benchmark : format::foreign;
}

content read_own(const parsed_json& parsed, std::string_view json, bool wants_samples) {
  const json_value root(parsed.tree);
  const auto schema = root["schema"];
  if (schema.text() == "photofinish.run/1") return read_own_run(root, file_builder(wants_samples));
  if (schema.text().starts_with("photofinish.calibration/")) {
    throw bad_input("this is the report of `photofinish calibrate`, which holds no results");
  }
  if (schema.text() != "photofinish.comparison/1") {
    schema.fail(in_quotes(schema.text()) + " is unknown to this release; try a newer one");
  }
  if (parsed.has_non_finite) throw bad_input("a saved comparison cannot hold NaN or Infinity");
  return saved_comparison{std::string(json)};
}

/// The next brace that may open a document: before a key, or at the start of a line.
std::size_t next_object(std::string_view text, std::size_t from) {
  for (auto at = text.find('{', from); at != std::string_view::npos; at = text.find('{', at + 1)) {
    const auto next = text.find_first_not_of(" \t\r\n", at + 1);
    if (at == 0 || text[at - 1] == '\n' || next >= text.size() || text[next] == '"') return at;
  }
  return std::string_view::npos;
}

/// Tries each object in the text, since the log lines around the results may look like JSON.
/// No byte is parsed twice.
class document_search {
 public:
  document_search(std::string_view text, std::string path, bool wants_samples)
      : m_text(text), m_path(std::move(path)), m_wants_samples(wants_samples) {}

  content run() {
    for (auto at = next_object(m_text, 0); at < m_text.size();) {
      at = next_object(m_text, std::max(at + 1, try_object(at)));
    }
    if (m_found) return std::move(*m_found);
    if (m_error.cause == nullptr) throw bad_input(foreign_file);
    throw bad_input(place_in(m_text, m_error.offset) + ": " + as_clause(m_error.cause));
  }

 private:
  /// The one that the parser took longest to meet is the likeliest to be in the results.
  struct syntax_error {
    const char* cause = nullptr;
    std::size_t offset = 0;
    std::size_t progress = 0;
  };

  static std::string as_clause(std::string_view sentence) {
    return lower_case(sentence.substr(0, 1)).append(sentence.substr(1, sentence.size() - 2));
  }

  /// Gives the offset where the parser stopped.
  std::size_t try_object(std::size_t start) {
    nvbench_json nvbench(m_path, m_wants_samples);
    const auto parsed = parse_json(m_text, start, [&](json_value state, std::size_t benchmark) {
      nvbench.add_state(state, benchmark);
    });
    const auto size = parsed.end - start;
    if (parsed.error != nullptr) {
      if (size >= m_error.progress) m_error = {parsed.error, parsed.end, size};
      return parsed.end;
    }
    const json_value root(parsed.tree);
    const auto kind = format_of(root);
    if (kind == format::foreign) return parsed.end;
    if (m_found) {
      throw bad_input(place_in(m_text, start) +
                      ": the results of a second run start here; give each run its own file");
    }
    const file_builder out(m_wants_samples);
    if (kind == format::own)
      m_found = read_own(parsed, m_text.substr(start, size), m_wants_samples);
    if (kind == format::nvbench) m_found = nvbench.finish(root);
    if (kind == format::google_benchmark) m_found = read_google_benchmark(root, out);
    if (kind == format::hyperfine) m_found = read_hyperfine(root, out);
    if (kind == format::pytest_benchmark) m_found = read_pytest_benchmark(root, out);
    return parsed.end;
  }

  std::string_view m_text;
  std::string m_path;
  bool m_wants_samples;
  std::optional<content> m_found;
  syntax_error m_error;
};

content read_text(std::string_view text, const std::string& path, samples wanted) {
  if (auto file = read_nvbench_csv(text)) return std::move(*file);
  return document_search(text, path, wanted == samples::load).run();
}
}  // namespace

content read(const fs::path& path, samples wanted) {
  const input source(path);
  try {
    auto found = read_text(source.text(), path, wanted);
    if (auto* file = std::get_if<results::result_file>(&found)) file->path = path;
    return found;
  } catch (const bad_input& error) {
    throw bad_input(path.string() + ": " + error.what());
  }
}
}  // namespace photofinish::formats
