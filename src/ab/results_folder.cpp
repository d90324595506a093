#include "ab/results_folder.hpp"

#include "report/report.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <array>
#include <ctime>

namespace photofinish::ab {
namespace {
std::string time_text(const char* pattern, std::tm* (*split)(const std::time_t*, std::tm*)) {
  const std::time_t moment = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), pattern, split(&moment, &parts));
  return text.data();
}
}  // namespace

results_folder::results_folder(const fs::path& parent)
    : m_created_at(time_text("%Y-%m-%dT%H:%M:%SZ", ::gmtime_r)) {
  const auto name = time_text("%Y%m%d_%H%M%S", ::localtime_r);
  try {
    fs::create_directories(parent);
    m_path = fs::absolute(parent / name).lexically_normal();
    for (int nth = 2; !fs::create_directory(m_path); ++nth) {
      m_path.replace_filename(formatted("{}_{}", name, nth));
    }
    write_file(m_path / ".gitignore", "*\n");
  } catch (const std::system_error& error) {
    throw bad_input(
        formatted("cannot write results under {}: {}. Choose another place with "
                  "--output-dir.",
                  parent.string(), error.code().message()));
  }
}

results_folder::results_folder(const fs::path& path, std::string created_at)
    : m_path(fs::canonical(path)), m_created_at(std::move(created_at)) {}

std::string results_folder::as_typed() const {
  const auto relative = m_path.lexically_proximate(fs::current_path()).string();
  return relative.starts_with("..") ? m_path.string() : relative;
}

fs::path results_folder::side_folder(results::side one) const {
  return m_path / (one == results::side::base ? "main" : "target");
}

// The second dot keeps it apart from the log of a suite named "build".
fs::path results_folder::build_log(results::side one) const {
  return side_folder(one) / "build.output.log";
}

const std::string& results_folder::file_stem(const std::string& suite) {
  if (!m_stems.contains(suite)) {
    auto stem = file_name_for(suite);
    while (std::ranges::any_of(m_stems, [&](const auto& used) { return used.second == stem; })) {
      stem += '_';
    }
    m_stems[suite] = stem;
  }
  return m_stems[suite];
}

fs::path results_folder::suite_log(const std::string& suite, results::side one) {
  return side_folder(one) / (file_stem(suite) + ".log");
}

void results_folder::save(compare::comparison& result, const race::race* raced) {
  result.started_at = m_created_at;
  result.folder = as_typed();
  result.files = {"COMPARISON.md", "comparison.json", "report.html"};
  for (const auto one : results::both_sides) {
    fs::create_directories(side_folder(one));
    for (const auto& suite : result.suites) {
      if (raced == nullptr) break;
      write_file(side_folder(one) / (file_stem(suite.name) + ".json"),
                 report::json_view(raced->samples_of(suite.name, one)));
    }
    for (const auto& file : fs::directory_iterator(side_folder(one))) {
      result.files.push_back(file.path().lexically_relative(m_path));
    }
  }
  std::ranges::sort(result.files);
  write_file(m_path / "comparison.json", report::json_view(result));
  write_file(m_path / "COMPARISON.md", report::markdown_view(result));
  write_file(m_path / "report.html", report::html_view(result));
}

void results_folder::discard() const {
  fs::remove_all(m_path);
  // Fails, as it should, unless that was the only thing in it.
  if (m_path.parent_path().filename() == usual_results_name) ::rmdir(m_path.parent_path().c_str());
}
}  // namespace photofinish::ab
