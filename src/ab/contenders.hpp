#pragma once

#include "ab/estimates.hpp"
#include "ab/request.hpp"
#include "ab/results_folder.hpp"
#include "ab/shard_orders.hpp"

#include <memory>

namespace photofinish::ab {
/// The two sides of a race, from a repository or as programs that are already built.
class contenders {
 public:
  /// Works out what the sides are, but builds nothing. With `against_itself`, the target's one
  /// build is both of them.
  /// @throws bad_input
  static std::unique_ptr<contenders> find(const request& asked, bool against_itself);
  virtual ~contenders() = default;

  /// Where results go unless the user says otherwise.
  virtual fs::path home() const = 0;

  /// Fills in the sides, and what is worth knowing about them.
  virtual void describe(compare::comparison& result) const = 0;

  /// Builds nothing, and runs nothing of someone else's. It may configure the target, and with a
  /// `lister` it may ask programs that are built already for their states.
  virtual plan plan_race(results_folder& folder, const suites::conditions* lister) = 0;

  /// Keeps a finished race's times for later plans.
  virtual void remember(const suite_durations& /*taken*/) {}

  /// Adds what it learns to the notes and warnings of `result`.
  /// @throws cannot_finish if a build fails.
  virtual std::vector<race::entry> build(results_folder& folder, compare::comparison& result) = 0;

  /// Of the entries that `build` gave.
  virtual entry_rules rules() const { return {}; }

 private:
  static std::unique_ptr<contenders> from_repository(const request& asked, bool against_itself);
};

/// Hands the same extra arguments to both sides, and gives each its log.
race::entry make_entry(suites::suite_spec spec, const std::vector<std::string>& arguments,
                       results_folder& folder);

inline fs::path results_parent(const request& asked, const contenders& sides) {
  return asked.output_folder.empty() ? sides.home() / usual_results_name
                                     : fs::path(asked.output_folder);
}
}  // namespace photofinish::ab
