#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace photofinish::review {
/// A repository on GitHub. An empty part is unknown.
struct project_address {
  std::string host;
  std::string name;  // OWNER/NAME

  /// From a remote's URL, or from [HOST/]OWNER/NAME. Empty for a folder.
  static project_address of(std::string_view address);
  /// As `gh --repo` takes it.
  std::string text() const { return host.empty() || name.empty() ? name : host + "/" + name; }
};

struct issue_reference {
  project_address project;  // empty for the repository under review
  std::string number;
};

/// Every `#12`, `GH-12`, `owner/name#12` and issue's URL that stands as a word of its own.
std::vector<issue_reference> references_in(std::string_view text);

/// The N of a branch that ends with pr-N, pr/N, pull-request-N or pull-request/N; or empty.
std::string pull_request_named_by(const std::string& branch);
}  // namespace photofinish::review
