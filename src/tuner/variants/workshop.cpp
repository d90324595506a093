#include "tuner/variants/workshop.hpp"

#include "repo/git.hpp"
#include "suites/suite.hpp"
#include "support/digest.hpp"
#include "support/mapped_file.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
std::string digest_of(const strings& parts) {
  digest all;
  for (const auto& part : parts) all.add(part);
  return all.text();
}

/// A seal's lines are the seconds that the work took, and the tree that it was done in.
void seal(const fs::path& folder, double seconds, const std::string& tree) {
  write_file(seal_of(folder), formatted("{}\n{}\n", seconds, tree));
}

/// Nothing unless the folder is whole. A program may load a library from its tree, so that must be
/// whole too.
std::optional<double> sealed_seconds(const fs::path& folder) {
  const auto lines = split(mapped_file(seal_of(folder)).bytes(), '\n');
  if (lines.size() != 2 || !fs::exists(seal_of(folder.parent_path() / lines[1]))) {
    return std::nullopt;
  }
  return parse_number(lines[0]);
}

void make_empty(const fs::path& folder) {
  fs::remove_all(folder);
  fs::create_directories(folder);
}

/// The first line that tells of an error, or else the last. The log's first line is the command.
std::string complaint_in(const fs::path& log, const fs::path& source) {
  const auto lines = split(trimmed(mapped_file(log).bytes()), '\n');
  if (lines.size() < 2) return "";
  auto found = std::find_if(lines.begin() + 1, lines.end(), [](const auto& line) {
    return lower_case(line).find("error") != std::string::npos;
  });
  auto line = found == lines.end() ? lines.back() : *found;
  replace_all(line, source.string() + "/", "");
  return ": " + shortened(printable(trimmed(line)), 300);
}
}  // namespace

std::optional<built_program> running_build::wait_until(double deadline, double timeout) {
  if (!m_child) return m_program;
  const double give_up = m_started + timeout;
  const auto status = m_child->wait_until(std::min(deadline, give_up));
  if (!status && now() < give_up) return std::nullopt;
  m_child.reset();
  const auto& folder = *m_program.folder;
  m_program.seconds = status ? status->seconds : timeout;
  if (!status) {
    m_program.failure = "the build was stopped after " + format_duration(timeout);
  } else if (!status->succeeded()) {
    m_program.failure =
        "the build " + status->describe() +
        complaint_in(m_program.build_log(), folder.parent_path() / m_tree / "source");
  } else if (::access(m_program.executable.c_str(), X_OK) != 0) {
    m_program.failure = "the build left no program at {executable}";
  } else {
    seal(folder, m_program.seconds, m_tree);
  }
  m_shelf->weigh(folder);
  return m_program;
}

workshop::workshop(const recipe& how, int sm, const workspace::cache& cache, const fs::path& folder)
    : m_recipe(&how),
      m_sm(sm),
      m_sources(how),
      m_tools(toolchain_of(how)),
      m_digest(digest_of({m_sources.digest(), m_tools.digest, how.benchmark, how.build, how.prepare,
                          how.uses("sm") ? std::to_string(sm) : ""})),
      m_shelf(cache, folder) {}

std::unique_ptr<child_process> workshop::run(const std::string& script, const source_tree& tree,
                                             workspace::placeholders values,
                                             const fs::path& log) const {
  values.insert({{"source", {tree.source()}},
                 {"shared", {*m_prepared / "shared"}},
                 {"benchmark", {tree.source() / m_recipe->benchmark}},
                 {"prefix", {m_tools.prefix}},
                 {"sm", {std::to_string(m_sm)}}});
  const auto expanded = workspace::expand_for_shell(script, values);
  const auto output = open_for_appending(log);
  write_all(output.get(), "$ " + printable(expanded) + "\n", log);
  command line{.arguments = shell_arguments(expanded),
               .directory = tree.source(),
               .environment = repo::without_git_variables()};
  // A program that is being timed on a GPU must not wait for a core.
  line.arguments.insert(line.arguments.begin(), "nice");
  line.environment["PWD"] = line.directory;
  return std::make_unique<child_process>(
      line, redirection{.output = output.get(), .errors = output.get()});
}

void workshop::prepare(const source_tree& tree, double deadline) {
  const auto name = "prepared-" + digest_of({m_digest, m_tools.files_digest});
  m_prepared = m_shelf.take(name);
  if (sealed_seconds(*m_prepared)) return;
  make_empty(*m_prepared);
  fs::create_directory(*m_prepared / "shared");
  if (!m_recipe->prepare.empty()) {
    progress::step("Preparing");
    const auto log = *m_prepared / "prepare.log";
    const auto status = run(m_recipe->prepare, tree, {}, log)->wait_until(deadline);
    if (!status) throw suites::out_of_budget();
    if (!status->succeeded()) {
      throw cannot_finish(formatted("the prepare command {}. The end of {}:{}", status->describe(),
                                    log.string(), log_tail(log, 15)));
    }
  }
  seal(*m_prepared, 0, name);
  m_shelf.weigh(*m_prepared);
}

source_tree workshop::lay_out(const std::string& header_text, double deadline) {
  const auto name = "tree-" + digest_of({m_digest, m_tools.files_digest, header_text});
  source_tree tree{.folder = m_shelf.take(name)};
  const bool is_whole = sealed_seconds(*tree.folder).has_value();
  if (!is_whole) make_empty(*tree.folder);
  m_sources.mirror(m_first_tree ? m_first_tree->source() : m_recipe->root, tree.source());
  if (!is_whole) {
    if (!m_recipe->header.empty()) write_file(tree.source() / m_recipe->header, header_text);
    seal(*tree.folder, 0, name);
    m_shelf.weigh(*tree.folder);
  }
  if (!m_first_tree) {
    m_first_tree = tree;
    prepare(tree, deadline);
  }
  return tree;
}

running_build workshop::start(const source_tree& tree, const std::string& key,
                              const strings& defines) {
  running_build build;
  build.m_shelf = &m_shelf;
  build.m_tree = tree.folder->filename();
  auto& program = build.m_program;
  program.folder = m_shelf.take("build-" + key);
  const auto own = *program.folder / "build";
  program.executable = own / m_recipe->benchmark.stem();
  if (const auto seconds = sealed_seconds(*program.folder)) {
    program.seconds = *seconds;
    fs::remove(program.run_log());
    return build;
  }
  make_empty(*program.folder);
  fs::create_directory(own);
  build.m_child =
      run(m_recipe->build, tree,
          {{"build", {own}}, {"executable", {program.executable}}, {"defines", defines}},
          program.build_log());
  return build;
}

built_program workshop::build_base(const source_tree& tree, double deadline) {
  auto program =
      start(tree, digest_of({tree.folder->filename()}), {"-DTUNE_BASE=1"}).wait_until(deadline);
  if (!program) throw suites::out_of_budget();
  return *program;
}

running_build workshop::start_variant(const source_tree& tree, const strings& defines) {
  return start(tree, digest_of({m_digest, m_tools.files_digest, join(defines, " ")}), defines);
}
}  // namespace photofinish::tuner
