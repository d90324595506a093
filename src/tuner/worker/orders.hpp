#pragma once

#include "race/gpu_guard.hpp"
#include "suites/first_contact.hpp"

#include <map>
#include <string>
#include <variant>
#include <vector>

/// What the tuner and its workers write to each other. They are one program, so this is no stored
/// format.
namespace photofinish::tuner {
struct program {
  std::string name;
  std::string executable;
  std::string directory;
  std::string log;
};

/// Asks what machine the worker is on and, given a program, which cells these arguments select.
struct survey_order {
  tuner::program program;
  std::vector<std::string> arguments;
  double timeout = 0;
};

struct listed_cell {
  std::string key;
  std::string label;
  std::string benchmark;
  std::map<std::string, std::string> axes;
};

struct survey {
  results::gpu_description gpu;  // without a name if there is none
  int sm = 0;
  std::string cpu;

  suites::program_kind kind = suites::program_kind::plain;
  bool may_use_gpu = false;
  bool uses_cuda_already = false;
  bool times_the_host = false;
  std::vector<listed_cell> cells;
  /// "type", "int64" and so on, by an axis's name, where the program tells.
  std::map<std::string, std::string> axis_types;
  std::string obstacle;  // why it could not list them; it completes "The program ..."
};

/// From `build_failed` on, they rule a variant out in every group.
enum class outcome { measured, dropped, skipped, build_failed, crashed, hung, wrong_output };
const char* name(outcome of);
constexpr bool is_fatal(outcome of) { return of >= outcome::build_failed; }

struct cell_order {
  std::string key;
  std::string group;
  double timeout = 0;
  double bar = 0;      // the leader's time; 0 if nothing is to be dropped
  std::string digest;  // that its output must have, if any
};

/// Asks for one process to measure these cells, which come group by group.
struct look_order {
  tuner::program program;
  std::vector<std::string> arguments;
  suites::program_kind kind = suites::program_kind::plain;
  std::vector<cell_order> cells;
  std::string gpu;  // the model that it must run on
  bool may_use_gpu = false;
  bool may_have_company = false;  // other processes, which hold a context or load the driver
  bool is_thorough = false;
  double start_timeout = 0;
};

struct cell_look {
  tuner::outcome outcome = outcome::measured;
  std::string reason;
  double seconds = 0;  // of a cell that was dropped, a guess from the others
  std::size_t samples = 0;
  std::string digest;
  double longest_step = 0;
};

/// By the cells' keys. A failure that is no one cell's has the empty key.
using look = std::map<std::string, cell_look>;

struct race_cell {
  std::string group;
  bool is_unseen = false;
  bool is_bystander = false;  // its policy should be unchanged, so only a certain loss counts
};

/// Asks for a race, and for a verdict on each group of these cells.
struct race_order {
  program base;
  program target;
  std::vector<std::vector<std::string>> selections;
  std::map<std::string, race_cell> cells;  // by key
  double tolerance = 0;
  double budget = 0;
  double timeout = 0;
  std::uint64_t seed = 0;
};

struct raced_cell {
  std::string label;
  bool is_unseen = false;
  double base = 0;  // seconds
  double target = 0;
  double speedup = 1;  // from the paired rounds, so not quite their ratio
};

enum class finding { faster, no_worse, slower, refused, undecided };

struct verdict {
  tuner::finding finding = finding::undecided;
  std::string cause;  // unless it is faster or no worse
  std::vector<raced_cell> cells;
  std::size_t rounds = 0;
  std::size_t unusable_cells = 0;  // that base does not run
};

/// The program would not take its arguments.
struct objection {
  std::string reason;
};

using verdicts = std::map<std::string, verdict>;
using order = std::variant<survey_order, std::vector<look_order>, race_order>;
using answer = std::variant<survey, std::vector<look>, verdicts, objection>;

/// What holds for all of a worker's orders.
struct worker_settings {
  race::gpu_settings gpu;
  bool is_one_of_several = false;
  double poll_seconds = 0;
  double most_idle_seconds = 0;  // after which the tuner must have been killed
};

std::string encode(const order& content);
std::string encode(const answer& content);
std::string encode(const worker_settings& content);
order read_order(const fs::path& file);
answer read_answer(const fs::path& file);
worker_settings read_worker_settings(const fs::path& file);

/// Follows a program's name where it runs the unseen cells.
inline constexpr const char* unseen_suffix = " (unseen)";

/// One text for a state in every build of a benchmark.
std::string key_of(const results::state_id& id);

command command_of(const program& runs, const std::vector<std::string>& arguments);
/// With the program as its target, and no base.
suites::suite_spec spec_of(const program& runs, const std::vector<std::string>& arguments);
}  // namespace photofinish::tuner
