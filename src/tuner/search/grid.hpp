#pragma once

#include "tune/policy_header.hpp"
#include "tuner/variants/recipe.hpp"
#include "tuner/worker/crew.hpp"

namespace photofinish::tuner {
/// The cells that share a winner.
struct group {
  std::string name;
  /// Several, if the header has one entry for them all, as for two types of one size.
  std::set<tune::axis_values> combinations;
  tune::entry_key key;
  std::vector<listed_cell> cells;
  std::vector<listed_cell> unseen;
};

struct grid {
  /// Of base on the searched cells.
  tuner::survey survey;
  strings searched;
  std::optional<strings> unseen;
  strings axis_names;
  strings group_axes;
  std::vector<group> groups;

  /// The search's arguments that the cells' keys do not tell of.
  strings settings() const;

  /// The arguments for the searched cells and then the unseen, narrowed to these groups if that
  /// can be said.
  std::vector<strings> selections_for(const std::vector<const group*>& wanted) const;
};

/// Lists base's searched and unseen cells, and groups them.
class grid_maker {
 public:
  /// @throws bad_input if base refuses the arguments; cannot_finish if it does not start.
  grid_maker(crew& workers, program base, const recipe& how, const request& asked, double deadline);

  const strings& axis_names() const { return m_grid.axis_names; }
  const survey& surveyed() const { return m_grid.survey; }

  /// @throws bad_input
  grid finish(const std::optional<tune::policy_header>& header, int sm);

 private:
  survey list(const program& runs, const strings& arguments) const;
  strings group_axes(const std::optional<tune::policy_header>& header) const;
  std::optional<strings> made_up_sizes() const;
  std::vector<listed_cell> unseen_cells();

  crew* m_workers;
  program m_base;
  const recipe* m_recipe;
  double m_timeout;
  double m_deadline;
  grid m_grid;
};
}  // namespace photofinish::tuner
