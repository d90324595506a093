#include "ci/changes/path_pattern.hpp"

#include "formats/input.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

namespace photofinish::ci {
namespace {
constexpr std::uint32_t most_steps = 1'000'000;

std::string pcre_message(int error) {
  std::array<char, 256> words{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(words.data()), words.size());
  return words.data();
}
}  // namespace

struct path_pattern::compiled {
  std::string place;
  pcre2_code* code = nullptr;
  pcre2_match_data* scratch = pcre2_match_data_create(1, nullptr);
  pcre2_match_context* bounds = pcre2_match_context_create(nullptr);

  ~compiled() {
    pcre2_match_context_free(bounds);
    pcre2_match_data_free(scratch);
    pcre2_code_free(code);
  }
};

path_pattern::path_pattern(const yaml_node& source) : m_compiled(std::make_shared<compiled>()) {
  // A file's name may hold a newline, or bytes that are not UTF-8.
  constexpr auto options =
      PCRE2_ANCHORED | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
  const auto& text = source.text();
  if (text.empty()) source.fail("an empty pattern would match every path; write '.*' for that");
  int error = 0;
  PCRE2_SIZE offset = 0;
  m_compiled->place = source.place();
  m_compiled->code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), options,
                                   &error, &offset, nullptr);
  if (m_compiled->code == nullptr) {
    source.fail(formatted("'{}' is not a regular expression: {}", text, pcre_message(error)));
  }
  pcre2_jit_compile(m_compiled->code, PCRE2_JIT_COMPLETE);
  pcre2_set_match_limit(m_compiled->bounds, most_steps);
}

bool path_pattern::matches(const std::string& path) const {
  const auto& pattern = *m_compiled;
  const int found = pcre2_match(pattern.code, reinterpret_cast<PCRE2_SPTR>(path.data()),
                                path.size(), 0, 0, pattern.scratch, pattern.bounds);
  if (found >= PCRE2_ERROR_NOMATCH) return found != PCRE2_ERROR_NOMATCH;
  throw bad_input(formatted("{}: this pattern takes too long on {}: {}", pattern.place,
                            formats::in_quotes(path), pcre_message(found)));
}

bool any_matches(const std::vector<path_pattern>& patterns, const std::string& path) {
  for (const auto& pattern : patterns) {
    if (pattern.matches(path)) return true;
  }
  return false;
}
}  // namespace photofinish::ci
