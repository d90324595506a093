#pragma once

#include "review/report.hpp"

/// A review as people read it, before it is laid out for a terminal or as Markdown.
namespace photofinish::review {
struct block {
  enum class sort : std::uint8_t { heading, alert, sentence, item, quotation, patch };

  sort is = sort::sentence;
  std::string text;
  // An item may also have these.
  std::string label;    // our own word
  std::string subject;  // a path or a name, which is never wrapped
  std::string detail;   // on a line of its own
};

/// With `is_brief`, a long guide is cut short.
std::vector<block> outline_of(const report& made, bool is_brief);
}  // namespace photofinish::review
