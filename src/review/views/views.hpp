#pragma once

#include "review/report.hpp"
#include "support/progress.hpp"

namespace photofinish::review {
std::string terminal_view(const report& made, const terminal& screen);
std::string markdown_view(const report& made);
/// `photofinish.review/1`
std::string json_view(const report& made);
/// The same, with what an outside reviewer is asked to do and how it must answer.
std::string brief_view(const report& made);

/// These two hold only the findings and the questions.
std::string sarif_view(const report& made);
/// As workflow commands of GitHub Actions.
std::string annotations_view(const report& made);
}  // namespace photofinish::review
