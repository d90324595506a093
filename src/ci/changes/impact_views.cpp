#include "ci/changes/impact.hpp"
#include "ci/files/json_writer.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <array>

namespace photofinish::ci {
namespace {
struct impact_table {
  const char* heading;
  bool (*marks)(const project_impact&);
};

constexpr std::array<impact_table, 2> impact_tables{
    {{"Changed itself", [](const project_impact& project) { return !project.files.empty(); }},
     {"Changed itself or through a dependency",
      [](const project_impact& project) { return project.build != build_extent::none; }}}};

const char* status_of(const project_impact& project) {
  if (!project.files.empty()) return "Dirty";
  return project.build == build_extent::none ? "Clean" : "Dirty Deps";
}

const char* build_of(const project_impact& project) {
  return std::array{"", "lite", "full"}[static_cast<std::size_t>(project.build)];
}

struct file_list {
  std::string owner;
  const strings* files;

  std::string count() const { return " (" + counted(files->size(), "file") + ")"; }
};

std::vector<file_list> file_lists(const impact& found) {
  std::vector<file_list> lists;
  for (const auto& project : found.projects) {
    if (!project.files.empty()) lists.push_back({project.name, &project.files});
  }
  if (!found.ignored.empty()) lists.push_back({"Ignored", &found.ignored});
  return lists;
}
}  // namespace

std::string build_lists(const impact& found) {
  return formatted("FULL_BUILD={}\nLITE_BUILD={}\n",
                   join(found.matrix_projects(build_extent::full), " "),
                   join(found.matrix_projects(build_extent::lite), " "));
}

std::string terminal_view(const impact& found, std::size_t most_files) {
  auto text = build_lists(found);
  for (const auto& [heading, marks] : impact_tables) {
    text += formatted("\n{}\n", heading);
    for (const auto& project : found.projects) {
      text += formatted("  {:3}  {}\n", marks(project) ? "+/-" : "", printable(project.name));
    }
  }
  table statuses{.headings = {"project", "status", "build", "cause"}};
  for (const auto& project : found.projects) {
    statuses.rows.push_back({project.key, status_of(project), build_of(project), project.cause});
  }
  text += "\n" + join(statuses.plain_lines(statuses.headings.size()), "\n") + "\n";
  for (const auto& list : file_lists(found)) {
    const auto& files = *list.files;
    text += "\n" + printable(list.owner) + list.count() + "\n";
    for (std::size_t at = 0; at < std::min(files.size(), most_files); ++at) {
      // The dash keeps a name from being read as a command to the runner of GitHub Actions.
      text += "  - " + printable(files[at]) + "\n";
    }
    if (files.size() > most_files) {
      text += formatted("  and {} more, which --all lists\n", files.size() - most_files);
    }
  }
  return text;
}

std::string markdown_view(const impact& found, std::size_t most_files) {
  auto text = "### Changed projects\n\n```\n" + build_lists(found) + "```\n\n";
  for (const auto& [heading, marks] : impact_tables) {
    text += formatted("#### {}\n\n| | Project |\n|---|---|\n", heading);
    for (const auto& project : found.projects) {
      text += table_row({marks(project) ? "+/-" : "", code_cell(project.name)});
    }
    text += "\n";
  }
  text += "#### Why\n\n| Project | Status | Build | Cause |\n|---|---|---|---|\n";
  for (const auto& project : found.projects) {
    text += table_row({code_cell(project.key), status_of(project), build_of(project),
                       markdown_text(project.cause)});
  }
  text += "\n";
  for (const auto& list : file_lists(found)) {
    std::string items;
    for (std::size_t at = 0; at < std::min(list.files->size(), most_files); ++at) {
      items += "- " + markdown_code((*list.files)[at]) + "\n";
    }
    text += folded(html_name(list.owner) + list.count(),
                   items + and_more(list.files->size(), most_files));
  }
  return text;
}

std::string json_view(const impact& found) {
  json_writer out;
  out.open_object().key("schema").text("photofinish.ci-changes/1");
  out.key("full_build").texts(found.matrix_projects(build_extent::full));
  out.key("lite_build").texts(found.matrix_projects(build_extent::lite));
  out.key("projects").open_list();
  for (const auto& project : found.projects) {
    out.open_object().key("key").text(project.key).key("name").text(project.name);
    out.key("matrix_project").text_or_null(project.matrix_project);
    out.key("status").text(status_of(project)).key("build").text_or_null(build_of(project));
    out.key("cause").text_or_null(project.cause).key("files").texts(project.files).close_object();
  }
  return out.close_list().key("ignored").texts(found.ignored).close_object().line();
}
}  // namespace photofinish::ci
