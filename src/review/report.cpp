#include "review/report.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
/// The last hunk that starts at or before the line, by one side's numbers.
const hunk* hunk_before(const std::vector<hunk>& hunks, int line, int hunk::* start) {
  const auto after = std::ranges::upper_bound(hunks, line, {}, start);
  return after == hunks.begin() ? nullptr : &after[-1];
}
}  // namespace

bool changed_file::adds(int line) const {
  const auto* near = hunk_before(hunks, line, &hunk::new_start);
  return near != nullptr && line < near->new_start + near->new_count;
}

bool changed_file::removes(int old_line) const {
  const auto* near = hunk_before(hunks, old_line, &hunk::old_start);
  return near != nullptr && old_line < near->old_start + near->old_count;
}

bool changed_file::touches(int first, int last) const {
  for (const auto& one : hunks) {
    const int gap = one.new_count == 0 ? 1 : 0;
    if (one.new_start + gap <= last && one.new_start + one.new_count + gap > first) return true;
  }
  return false;
}

place changed_file::place_of_old(int old_line) const {
  if (is_deleted()) return {path, old_line, true};
  const auto* near = hunk_before(hunks, old_line, &hunk::old_start);
  if (near == nullptr) return {path, old_line};
  if (near->old_count == 0 && old_line == near->old_start) return {path, near->new_start - 1};
  if (removes(old_line)) return {path, std::max(near->new_start, 1)};
  const auto end = [](int start, int count) { return start + std::max(count, 1); };
  return {path,
          old_line - end(near->old_start, near->old_count) + end(near->new_start, near->new_count)};
}

place changed_file::first_place() const {
  return {path, hunks.empty() ? 1 : std::max(hunks.front().new_start, 1), is_deleted()};
}

bool report::lacks_intent() const {
  return !pull_request &&
         std::ranges::none_of(issues, [](const issue& one) { return one.unread_because.empty(); });
}
}  // namespace photofinish::review
