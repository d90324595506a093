#include "formats/fuzz_target.hpp"

#include "formats/read.hpp"

#include <cmath>
#include <set>

namespace {
using namespace photofinish;

std::string broken_promise(const results::result_file& file) {
  std::set<results::state_id> identities;
  for (const auto& state : file.states) {
    if (!identities.insert(matching_key(state.id)).second) return "a repeated identity";
    std::set<std::string> metrics;
    for (const auto& figure : state.figures) {
      if (!metrics.insert(file.metrics.at(figure.metric).name).second) return "a repeated metric";
      if (!std::isfinite(figure.value)) return "a value that is not finite";
      if (!std::isfinite(std::sqrt(figure.deviation.value_or(0)))) return "a senseless deviation";
    }
    const bool is_measured = state.ending.status == results::state_status::measured;
    if (is_measured != metrics.contains(metric_name(state.timer))) return "a time, or its lack";
  }
  return "";
}
}  // namespace

std::string broken_promise(std::string_view bytes) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw_errno("cannot create a pipe");
  const descriptor reading_end(ends[0]);
  write_all(descriptor(ends[1]).get(), bytes.substr(0, 65536), "a pipe");
  try {
    const auto content =
        formats::read("/dev/fd/" + std::to_string(ends[0]), formats::samples::load);
    const auto* file = std::get_if<results::result_file>(&content);
    return file == nullptr ? "" : broken_promise(*file);
  } catch (const bad_input&) {
    return "";
  }
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const auto promise = broken_promise(std::string_view(data, size));
  if (!promise.empty()) throw std::logic_error(promise);
  return 0;
}
