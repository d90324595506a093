#include "transfer/measure/candidates.hpp"

#include "support/error.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::transfer {
namespace {
std::vector<algorithm> algorithms_for(const request& asked, processor on) {
  using enum algorithm;
  if (!asked.algorithms.empty()) return asked.algorithms;
  if (!asked.wants_all_algorithms) return {on == processor::gpu ? cascaded : lz4};
  std::vector all{lz4, snappy, zstd, cascaded, ans};
  std::erase_if(all, [&](algorithm each) { return !why_unavailable(each, on).empty(); });
  return all;
}

/// A setting that nothing takes would let the user think that it had been measured.
void check_keys_apply(const request& asked, const std::vector<candidate>& all, processor on) {
  for (const auto& key : asked.tuned_keys) {
    const bool is_level = key == "level";
    const auto taker = is_level ? algorithm::zstd : algorithm::cascaded;
    if (std::ranges::count(all, taker, &candidate::kind) == 0 ||
        (is_level && on != processor::cpu)) {
      throw bad_input(formatted("-K {} is only for {}, which this job does not run", key,
                                is_level ? "-A zstd on the CPU" : "-A cascaded"));
    }
  }
}
}  // namespace

std::vector<candidate> candidates_for(const request& asked, processor on,
                                      const std::string& why_no_gpu) {
  std::vector<candidate> all;
  for (const auto kind : algorithms_for(asked, on)) {
    if (const auto why = why_unavailable(kind, on); !why.empty()) {
      throw bad_input(why_no_gpu.empty() ? why : formatted("{}. Here, {}", why, why_no_gpu));
    }
    for (const auto bytes : asked.chunk_sizes) all.push_back({kind, bytes});
  }
  check_keys_apply(asked, all, on);
  if (all.size() > 1 && asked.packing != packing_mode::table) all.emplace_back();
  return all;
}

std::vector<codec> codecs_for(const request& asked, const candidate& tried, const packing& plan) {
  std::vector<codec> codecs;
  for (const auto& buffer : plan.buffers) {
    auto& settings = codecs.emplace_back(asked.settings);
    settings.kind = tried.kind;
    settings.chunk_bytes = tried.chunk_bytes;
    if (tried.kind == algorithm::cascaded && !asked.element_bytes && buffer.element_bytes != 0) {
      settings.element_bytes = buffer.element_bytes;
    }
  }
  return codecs;
}

std::vector<codec> choose_per_column(const std::vector<std::vector<column_option>>& options,
                                     double link_rate) {
  // With a price on each half's time, the buffers choose independently. One price balances them.
  constexpr int prices = 100;
  std::vector<codec> best;
  double least_seconds = 0;
  for (int price = 1; price < prices; ++price) {
    const auto cost = [&](const column_option& each) {
      return price * each.codec_seconds + (prices - price) * each.wire_bytes / link_rate;
    };
    std::vector<codec> chosen;
    double on_codecs = 0;
    double on_link = 0;
    for (const auto& of_buffer : options) {
      const auto& cheapest = *std::ranges::min_element(of_buffer, {}, cost);
      chosen.push_back(cheapest.with);
      on_codecs += cheapest.codec_seconds;
      on_link += cheapest.wire_bytes / link_rate;
    }
    // Some of the quicker half shows too, while the pipeline fills and drains.
    const double seconds = std::max(on_codecs, on_link) + std::min(on_codecs, on_link) / 10;
    if (price == 1 || seconds < least_seconds) {
      least_seconds = seconds;
      best = chosen;
    }
  }
  return best;
}
}  // namespace photofinish::transfer
