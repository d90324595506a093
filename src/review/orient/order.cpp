#include "review/orient/orient.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
constexpr std::array reasons_by_role{"Public header: what callers are promised",
                                     "Core: how it is done",
                                     "Tuning: values that need a race",
                                     "Bindings or command line: how users reach it",
                                     "Test: what is claimed to work",
                                     "Benchmark: what is measured",
                                     "Build or CI: where it must work",
                                     "Docs: compare with the code above",
                                     "Generated: check its source instead"};

class reading_order {
 public:
  explicit reading_order(change& reviewed) {
    for (const auto& file : reviewed.files) {
      for (const auto& name : reviewed.after(file).lexed.includes()) {
        const auto* used = reviewed.find(reviewed.head.included_by(file.path, name));
        if (used == nullptr || used->role != file.role) continue;
        m_uses[&file].push_back(used);
        m_first_user.emplace(used, &file);
      }
    }
  }

  /// After all that it includes. In a cycle, the file that was reached first comes last.
  void add(const changed_file& file) {
    if (!m_seen.insert(&file).second) return;
    for (std::vector path{&file}; !path.empty();) {
      const auto& uses = m_uses[path.back()];
      const auto next =
          std::ranges::find_if(uses, [&](auto* one) { return !m_seen.contains(one); });
      if (next != uses.end()) {
        m_seen.insert(path.emplace_back(*next));
        continue;
      }
      files.emplace_back(*path.back()).reason = reason_for(*path.back());
      path.pop_back();
    }
  }

  std::vector<changed_file> files;

 private:
  std::string reason_for(const changed_file& file) {
    std::string reason = name_of(file.role, reasons_by_role);
    if (const auto user = m_first_user.find(&file); user != m_first_user.end()) {
      return formatted("{}; {} includes it", reason, file_name_of(user->second->path));
    }
    const auto& uses = m_uses[&file];
    return uses.empty() ? reason
                        : formatted("{}; it builds on {}", reason, file_name_of(uses[0]->path));
  }

  std::map<const changed_file*, std::vector<const changed_file*>> m_uses;
  std::map<const changed_file*, const changed_file*> m_first_user;
  std::set<const changed_file*> m_seen;
};
}  // namespace

std::vector<changed_file> in_reading_order(change& reviewed) {
  reading_order order(reviewed);
  for (std::size_t index = 0; index < reasons_by_role.size(); ++index) {
    for (const auto& file : reviewed.files) {
      if (file.role == static_cast<role>(index)) order.add(file);
    }
  }
  return std::move(order.files);
}
}  // namespace photofinish::review
