#pragma once

#include "report/report.hpp"
#include "store/trend.hpp"

namespace photofinish::store {
/// A few states get a row for each revision, and more get a row each.
std::string terminal_view(const trends& shown, const terminal& screen, report::extent listing);
std::string markdown_view(const trends& shown, report::extent listing);

/// `photofinish.history/1`
std::string json_view(const trends& shown);
/// One page that needs no other file and no network.
std::string html_view(const trends& shown);
}  // namespace photofinish::store
