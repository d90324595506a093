#pragma once

#include "review/code/lexer.hpp"
#include "review/report.hpp"

namespace photofinish::review {
inline place place_of(const token& word) {
  return {word.path == nullptr ? "" : *word.path, word.line};
}
}  // namespace photofinish::review
