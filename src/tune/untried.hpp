#pragma once

#include "tune/space.hpp"

#include <cstddef>
#include <optional>
#include <random>
#include <set>
#include <vector>

namespace photofinish::tune {
/// The variants of a space that no one has taken yet.
class untried {
 public:
  /// A space is listed if it has at most `most_listed` variants; a larger one is only drawn from.
  untried(const space& variants, std::size_t most_listed, std::mt19937_64& random);

  bool is_listed() const { return m_is_listed; }
  bool has(const variant& values) const {
    return !m_taken.contains(values) && m_space.allows(values);
  }
  void take(const variant& values) { m_taken.insert(values); }

  /// Up to `count` at random, and none only if none is left to be found.
  std::vector<variant> some(std::size_t count);

 private:
  const space& m_space;
  std::mt19937_64& m_random;
  bool m_is_listed = false;
  std::vector<variant> m_listed;  // those taken are dropped as they are met
  std::set<variant> m_taken;
};
}  // namespace photofinish::tune
