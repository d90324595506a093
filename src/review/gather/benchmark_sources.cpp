#include "review/gather/benchmark_sources.hpp"

#include "review/gather/roles.hpp"

#include <algorithm>

namespace photofinish::review {
benchmark_sources::benchmark_sources(tree& files) : m_files(&files) {
  for (const auto& path : files.holding({"nvbench", "NVBENCH_BENCH", "BENCHMARK("})) {
    // Not the harness's own headers, whose macros are known by name.
    if (is_cpp(path) && !(is_header(path) && ("/" + folder_of(path)).ends_with("/nvbench/"))) {
      m_paths.insert(path);
    }
  }
  for (const auto& path : files.paths()) {
    if (is_cpp(path) && role_by_path(path) == role::benchmarks) m_paths.insert(path);
  }
  files.load({m_paths.begin(), m_paths.end()});
}

bool benchmark_sources::registers_benchmarks(const std::string& path) const {
  const auto* text = m_paths.contains(path) ? m_files->text_of(path) : nullptr;
  return text != nullptr &&
         contains_any(*text, {"NVBENCH_BENCH(", "NVBENCH_BENCH_TYPES(", "BENCHMARK("});
}

std::vector<std::string> benchmark_sources::includers_of(const std::string& path) const {
  std::vector<std::string> found;
  if (!is_header(path)) return found;
  const auto name = file_name_of(path);
  for (const auto& other : m_paths) {
    const auto* text = m_files->text_of(other);
    if (text == nullptr || text->find(name) == std::string::npos) continue;
    const auto* parsed = m_files->source_of(other);
    for (const auto& included : parsed == nullptr ? strings{} : parsed->lexed.includes()) {
      if (m_files->included_by(other, included) == path) found.push_back(other);
    }
  }
  return found;
}

std::set<std::string> benchmark_sources::programs_with(const std::string& path) const {
  std::set<std::string> outermost;
  std::set<std::string> seen{path};
  for (strings pending{path}; !pending.empty();) {
    const auto next = std::move(pending.back());
    pending.pop_back();
    const auto includers = includers_of(next);
    if (includers.empty() && m_paths.contains(next)) outermost.insert(next);
    for (const auto& one : includers) {
      if (seen.insert(one).second) pending.push_back(one);
    }
  }
  return outermost;
}

void benchmark_sources::read(const std::string& path,
                             const std::function<void(const program&)>& use) const {
  const auto* root = m_files->source_of(path);
  if (root == nullptr) return;
  preprocessor reader([&](const std::string& includer, const std::string& name) {
    const auto included = m_files->included_by(includer, name);
    const auto* found = m_paths.contains(included) ? m_files->source_of(included) : nullptr;
    return found == nullptr ? nullptr : &found->lexed;
  });
  try {
    reader.read(root->lexed);
    use(program(reader.take_tokens()));
  } catch (const bad_input& error) {
    m_files->refusals[path] = error.what();
  }
}
}  // namespace photofinish::review
