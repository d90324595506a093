#include "tune/untried.hpp"

namespace photofinish::tune {
namespace {
constexpr int most_repeats = 1000;
constexpr int most_empty_draws = 8;
}  // namespace

untried::untried(const space& variants, std::size_t most_listed, std::mt19937_64& random)
    : m_space(variants), m_random(random) {
  if (auto all = variants.list(most_listed)) {
    m_is_listed = true;
    m_listed = std::move(*all);
  }
}

std::vector<variant> untried::some(std::size_t count) {
  std::vector<variant> found;
  while (found.size() < std::min(count, m_listed.size())) {
    auto& next = m_listed[found.size()];
    std::swap(next, m_listed[found.size() + m_random() % (m_listed.size() - found.size())]);
    if (m_taken.contains(next)) {
      std::swap(next, m_listed.back());
      m_listed.pop_back();
    } else {
      found.push_back(next);
    }
  }
  int repeats = 0;
  int empty_draws = 0;
  while (!m_is_listed && found.size() < count && repeats < most_repeats &&
         empty_draws < most_empty_draws) {
    if (auto drawn = m_space.draw(m_random); !drawn) {
      ++empty_draws;
    } else if (m_taken.contains(*drawn)) {
      ++repeats;
    } else {
      found.push_back(std::move(*drawn));
    }
  }
  return found;
}
}  // namespace photofinish::tune
