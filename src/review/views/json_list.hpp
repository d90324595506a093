#pragma once

#include "support/json.hpp"

#include <vector>

namespace photofinish::review {
/// A list of what `describe` makes of each item.
template <typename Item, typename Describe>
json each_of(const std::vector<Item>& items, Describe describe) {
  auto list = json::array();
  for (const auto& item : items) list.push_back(describe(item));
  return list;
}
}  // namespace photofinish::review
