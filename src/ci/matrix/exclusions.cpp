#include "ci/matrix/exclusions.hpp"

namespace photofinish::ci {
exclusions::exclusions(const std::vector<matrix_entry>& entries) {
  for (std::size_t at = 0; at < entries.size(); ++at) {
    m_all.set(at);
    for (const auto& [tag, values] : entries[at].values) {
      m_tags[tag].naming_the_tag.set(at);
      for (const auto& value : values) m_tags[tag].by_value[value].set(at);
    }
  }
}

bool exclusions::match(const tag_values& job, const strings& environment) const {
  auto matching = m_all;
  for (const auto& [tag, index] : m_tags) {
    auto values = tag == "environment" ? environment : strings();
    if (const auto own = job.find(tag); own != job.end()) values.push_back(own->second);
    auto content = ~index.naming_the_tag;
    for (const auto& value : values) {
      const auto listing = index.by_value.find(value);
      if (listing != index.by_value.end()) content |= listing->second;
    }
    matching &= content;
  }
  return matching.any();
}
}  // namespace photofinish::ci
