#include "transfer/report/phrases.hpp"

#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/units.hpp"

namespace photofinish::transfer {
namespace {
std::string describe(const contender& entry) {
  return describe(entry.of->tried) + (entry.how == schedule::serial ? ", serial" : ", pipelined");
}

std::string gain_text(const speed_up& gain) {
  const auto doubt =
      gain.interval ? "95% interval " + interval_text(gain) : "one run gives no interval; see -r";
  return formatted("{} as fast as raw ({})", times_text(gain.value), doubt);
}

std::string headline(const findings& found, verdict outcome, const contender& best) {
  if (outcome == verdict::compress) {
    return formatted("Compress, on {}: {}, is {}.", link_text(found), describe(best),
                     gain_text(best.gain));
  }
  if (compression_ratio(found, *best.of) <= 1) return "Send raw: no codec shrinks this data.";
  return formatted("{}, on {}: the best codec, {}, is {}.{}",
                   outcome == verdict::send_raw ? "Send raw" : "Unresolved", link_text(found),
                   describe(best), gain_text(best.gain),
                   outcome == verdict::send_raw ? "" : " More runs (-r) may tell.");
}

/// Of the best other codec or chunk size.
std::optional<std::string> runner_up_text(const std::vector<contender>& all) {
  const auto& best = all.front();
  for (const auto& other : all) {
    if (other.of == best.of) continue;
    const auto& ahead = best.gain.interval;
    const auto& behind = other.gain.interval;
    const bool is_tied = ahead && behind && behind->high >= ahead->low;
    return formatted("Next is {}, at {}{}.", describe(other), times_text(other.gain.value),
                     is_tied ? ", which these runs cannot tell from it" : "");
  }
  return std::nullopt;
}

std::string break_even_text(const findings& found, const trial& of) {
  const auto model = model_of(found, of);
  const auto pipelined = model.break_even(schedule::pipelined);
  const auto serial = model.break_even(schedule::serial);
  if (!pipelined || !serial) {
    return formatted("{} pays on no link: it does not shrink this data.", codec_name(of.tried));
  }
  return formatted("{} pays below {} ({}bit/s) pipelined, and {} serial.", describe(of.tried),
                   rate_text(*pipelined), format_magnitude(*pipelined * 8), rate_text(*serial));
}
}  // namespace

std::string rate_text(double bytes_per_second) {
  return format_magnitude(bytes_per_second) + "B/s";
}

std::string chunk_text(std::size_t bytes) {
  if (bytes % (1 << 20) == 0) return formatted("{} MiB", bytes >> 20);
  return bytes % 1024 == 0 ? formatted("{} KiB", bytes >> 10) : formatted("{} B", bytes);
}

std::string codec_name(const candidate& tried) {
  return tried.is_per_column() ? "per-column" : name(tried.kind);
}

std::string describe(const candidate& tried) {
  if (tried.is_per_column()) return "per-column choice";
  return formatted("{} with {} chunks", name(tried.kind), chunk_text(tried.chunk_bytes));
}

std::string times_text(double factor) {
  return factor < 0.1 ? formatted("{:.2g}×", factor) : formatted("{:.2f}×", factor);
}

std::string interval_text(const speed_up& gain) {
  if (!gain.interval) return "";
  const auto [low, high] = *gain.interval;
  return high > 100 * low ? "very wide" : times_text(low) + "–" + times_text(high);
}

std::string link_text(const findings& found) {
  return found.link_rate ? "a link paced to " + rate_text(*found.link_rate) : "this link";
}

std::optional<std::string> slow_link_note(const findings& found) {
  const auto seconds = pooled_seconds(found, phase::raw);
  const double bytes = busiest_raw_bytes(found);
  if (seconds.empty() || bytes == 0) return std::nullopt;
  const double reached = bytes / stats::median(seconds);
  if (found.link_rate) {
    if (reached > 0.9 * *found.link_rate) return std::nullopt;
    return formatted(
        "Raw data reached only {} of the {} of --link-rate: the real link is slower, or a host is "
        "busy.",
        rate_text(reached), rate_text(*found.link_rate));
  }
  constexpr double below_any_pcie = 4e9;
  constexpr double hides_latency = 64 << 20;
  const bool is_direct_in_one_host = std::ranges::all_of(found.ranks, [&](const rank_facts& rank) {
    return rank.route == direct_route && rank.host == found.ranks.front().host;
  });
  if (!is_direct_in_one_host || bytes < hides_latency || reached > below_any_pcie) {
    return std::nullopt;
  }
  return formatted(
      "Raw GPU memory moved at only {} within one host. The transport may be copying it in small "
      "pieces, which flatters the codecs: compare --staged, the other -C, and -m pool.",
      rate_text(reached));
}

std::vector<std::string> answer_in_words(const findings& found) {
  const auto outcome = verdict_of(found);
  if (outcome == verdict::nothing_sent)
    return {"The input is empty: there is nothing to compress."};
  std::vector<std::string> lines;
  for (const auto& each : found.trials) {
    if (each.failure.empty()) continue;
    lines.push_back(
        formatted("WRONG BYTES arrived for {}: {}.", describe(each.tried), each.failure));
  }
  if (!lines.empty()) return lines;

  const auto all = ranking(found);
  lines.push_back(headline(found, outcome, all.front()));
  if (const auto next = runner_up_text(all); next && outcome == verdict::compress) {
    lines.push_back(*next);
  }
  for (const auto* each : widest_paying(found)) lines.push_back(break_even_text(found, *each));
  return lines;
}
}  // namespace photofinish::transfer
