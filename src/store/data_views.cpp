#include "store/views.hpp"
#include "support/format.hpp"
#include "support/json.hpp"

namespace photofinish::store {
namespace {
constexpr std::string_view page =
#include "history_page.inc"
    ;
constexpr std::string_view data_marker = "{history}";

using text_members = std::initializer_list<std::pair<const char*, std::string>>;

json without_empty(text_members members) {
  auto object = json::object();
  for (const auto& [key, text] : members) {
    if (!text.empty()) object[key] = text;
  }
  return object;
}

/// `object` with one more member, whose items are JSON already. A tree of a million points would
/// take far longer to build than to print.
std::string with_list(std::string object, const char* key, const std::string& items) {
  object.pop_back();
  return formatted("{}{}\"{}\":[{}]}}", object, object.size() > 1 ? "," : "", key, items);
}

void append(std::string& items, const std::string& item, const char* separator = ",\n") {
  if (!items.empty()) items += separator;
  items += item;
}

std::string json_of(const trend& one) {
  const auto& state = one.state;
  json object{{"suite", state.suite},   {"benchmark", state.name.benchmark},
              {"axes", json::object()}, {"device", or_null(state.name.device)},
              {"metric", state.metric}, {"steps", json::array()}};
  for (const auto& axis : state.name.axes) object["axes"][axis.name] = axis.value;
  for (const auto& found : one.steps) {
    json added{{"revision", found.revision},
               {"base", found.base},
               {"status", name(found.status)},
               {"delta", or_null(found.delta)}};
    if (found.accepted) added["accepted"] = true;
    object["steps"].push_back(std::move(added));
  }
  std::string points;
  for (const auto& [revision, time] : one.points) {
    append(points, formatted("[{},{:.6g}]", revision, time), ",");
  }
  return with_list(json_text(object), "points", points);
}
}  // namespace

std::string json_view(const trends& shown) {
  std::string revisions;
  for (const auto& raced : shown.revisions) {
    auto object = without_empty({{"sha", raced.side.sha},
                                 {"label", raced.side.label},
                                 {"uncommitted_hash", raced.side.uncommitted_hash},
                                 {"first_raced_at", raced.first_raced_at}});
    if (raced.pull_request != 0) object["pull_request"] = raced.pull_request;
    append(revisions, json_text(object));
  }
  std::string series;
  for (const auto& [on, trends] : shown.series) {
    std::string states;
    for (const auto& one : trends) append(states, json_of(one));
    const auto heading = without_empty({{"gpu", on.gpu},
                                        {"driver_version", on.driver},
                                        {"cuda_version", on.cuda},
                                        {"toolkit", on.toolkit},
                                        {"cpu", on.cpu}});
    append(series, with_list(json_text(heading), "states", states));
  }
  const auto start = with_list(R"({"schema":"photofinish.history/1"})", "revisions", revisions);
  return with_list(start, "series", series) + "\n";
}

std::string html_view(const trends& shown) {
  return report::page_with_data(page, data_marker, json_view(shown));
}
}  // namespace photofinish::store
