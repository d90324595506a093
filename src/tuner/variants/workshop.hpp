#pragma once

#include "support/process.hpp"
#include "tuner/variants/shelf.hpp"
#include "tuner/variants/sources.hpp"
#include "tuner/variants/toolchain.hpp"
#include "workspace/placeholders.hpp"

namespace photofinish::tuner {
/// A copy of the project with one text of the tuning header.
struct source_tree {
  held_folder folder;

  fs::path source() const { return *folder / "source"; }
};

struct built_program {
  held_folder folder;
  fs::path executable;
  std::string failure;  // with the compiler's first error; empty if it was built
  double seconds = 0;   // that building it took, whenever that was

  fs::path build_log() const { return *folder / "build.log"; }
  fs::path run_log() const { return *folder / "run.log"; }
};

/// A build that ends with this object, unless it has finished.
class running_build {
 public:
  /// Nothing if it is still running at the deadline. It fails once it is `timeout` seconds old.
  std::optional<built_program> wait_until(double deadline, double timeout = never);

 private:
  friend class workshop;

  built_program m_program;
  std::unique_ptr<child_process> m_child;  // none once it has ended
  shelf* m_shelf = nullptr;
  std::string m_tree;
  double m_started = now();
};

/// Builds the benchmark, and keeps each build under a digest of all that went into it.
class workshop {
 public:
  /// `how` and `cache` outlive it.
  /// @throws bad_input
  workshop(const recipe& how, int sm, const workspace::cache& cache, const fs::path& folder);

  /// Of all that decides a variant's speed and output, but for the machine. It holds no absolute
  /// path, and the header's entries are no part of it.
  const std::string& digest() const { return m_digest; }
  const toolchain& tools() const { return m_tools; }

  /// The first is a copy of the project, and later ones are copies of the first.
  /// @throws cannot_finish if the prepare command fails; out_of_budget.
  source_tree lay_out(const std::string& header_text, double deadline);

  /// The program that takes its policies from the tree's header.
  /// @throws out_of_budget
  built_program build_base(const source_tree& tree, double deadline);

  running_build start_variant(const source_tree& tree, const strings& defines);

 private:
  void prepare(const source_tree& tree, double deadline);
  running_build start(const source_tree& tree, const std::string& key,
                      const std::vector<std::string>& defines);
  std::unique_ptr<child_process> run(const std::string& script, const source_tree& tree,
                                     workspace::placeholders values, const fs::path& log) const;

  const recipe* m_recipe;
  int m_sm;
  sources m_sources;
  toolchain m_tools;
  std::string m_digest;
  shelf m_shelf;
  held_folder m_prepared;
  std::optional<source_tree> m_first_tree;
};
}  // namespace photofinish::tuner
