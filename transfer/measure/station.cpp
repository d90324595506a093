#include "transfer/measure/station.hpp"

#include "support/cpu.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "transfer/inputs/files.hpp"
#include "transfer/inputs/synthetic.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace photofinish::transfer {
namespace {
std::string host_name() {
  std::array<char, 256> text{};
  ::gethostname(text.data(), text.size() - 1);
  return text.data();
}

std::vector<rank_facts> gather_rank_facts(job& ranks, const processor_choice& chosen,
                                          const station& here) {
  const auto& plan = here.load->plan();
  input_counts counts{.columns = here.table.columns.size(),
                      .rows = here.table.rows,
                      .nulls = here.table.nulls,
                      .bytes_by_role = plan.bytes_by_role};
  std::string names;
  for (const auto& buffer : plan.buffers) {
    counts.raw_bytes += buffer.bytes;
    names += printable(buffer.name) + '\n';
  }
  const auto* const on_gpu = here.staging ? staged_route : direct_route;
  const auto gpu = chosen.gpu.value_or(gpu_facts{});

  const auto all_counts = ranks.gather(std::vector{counts});
  const auto all_names = ranks.gather(names);
  const auto all_words = ranks.gather(join(
      {host_name(), here.connection.library, chosen.gpu ? on_gpu : host_route, here.table.source,
       gpu.name, gpu.pci_address, std::to_string(gpu.index), std::to_string(gpu.memory_bytes)},
      std::string(1, '\0')));
  std::vector<rank_facts> all;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const auto words = split(all_words[rank], '\0');
    all.push_back({.host = words[0],
                   .library = words[1],
                   .route = words[2],
                   .source = words[3],
                   .counts = all_counts[rank].front(),
                   .buffer_names = split(all_names[rank], '\n')});
    if (chosen.gpu)
      all.back().gpu = {words[4], std::stoi(words[6]), words[5], std::stoull(words[7])};
  }
  return all;
}

std::vector<std::string> notes_on(const request& asked, const processor_choice& chosen,
                                  const station& here, int rank_count) {
  std::vector<std::string> notes;
  if (asked.link_rate) {
    notes.emplace_back(
        "The link is paced: senders wait, to stand in for a slower network. Its latency and its "
        "load on the hosts are not modelled.");
  }
  if (!chosen.why_no_gpu.empty()) {
    notes.push_back(formatted("The codecs ran on the CPU, in host memory: {}.", chosen.why_no_gpu));
  }
  if (!chosen.gpu && (asked.allocator || asked.forces_staging)) {
    notes.emplace_back("-m and --staged are for GPU memory, and had no effect.");
  }
  if (chosen.gpu && asked.settings.delta_passes > 1) {
    notes.emplace_back(
        "With several delta passes, nvCOMP's Cascaded can return wrong bytes where a column holds "
        "a single value. Do not adopt that without checking what arrives.");
  }
  if (std::cmp_greater(here.matched_files, rank_count)) {
    notes.push_back(formatted("A rank reads one file, so {} of the {} that match went unread.",
                              here.matched_files - rank_count, here.matched_files));
  }
  if (rank_count == 1) notes.emplace_back("One rank sends to itself, so its link is only a copy.");
  if (here.ranks_on_gpu > 1) {
    notes.push_back(formatted("{} ranks take turns on one GPU, so each has a share of its speed.",
                              here.ranks_on_gpu));
  }
  if (const auto cores = usable_cores(); cores < 3) {
    notes.push_back(formatted(
        "Rank 0 may use {}, and the pipeline's three stages each need one. See mpirun's --bind-to "
        "none, or srun's --cpus-per-task.",
        counted(cores, "core")));
  }
  return notes;
}
}  // namespace

job start_job(const request& asked) {
  if (const auto local_rank = launched_local_rank(); local_rank && asked.device != processor::cpu) {
    if (asked.logs_steps) log_step("starting the GPU");
    try {
      choose_gpu(*local_rank);
    } catch (const std::exception& error) {
      // `choose_processor` tries again, when it can tell the other ranks.
      if (asked.logs_steps) log_step(error.what());
    }
  }
  return {asked.timeout, asked.logs_steps};
}

processor_choice choose_processor(job& ranks, const request& asked) {
  if (asked.device == processor::cpu) return {};
  const auto hosts = ranks.gather(host_name());
  const auto earlier = std::count(hosts.begin(), hosts.begin() + ranks.rank(), host_name());
  gpu_choice own;
  ranks.agree_on([&] {
    own = choose_gpu(launched_local_rank().value_or(static_cast<int>(earlier)));
    if (!own.gpu && asked.device) throw bad_input("--device gpu: " + own.why_none);
  });
  const auto reasons = ranks.gather(own.why_none);
  const auto first = std::ranges::find_if_not(reasons, &std::string::empty);
  if (first == reasons.end()) return {.gpu = own.gpu};
  if (std::ranges::count(reasons, "") == 0) return {.why_no_gpu = *first};
  return {.why_no_gpu = formatted("on rank {}, {}", first - reasons.begin(), *first)};
}

station::station(job& ranks, const request& asked, const processor_choice& chosen) {
  ranks.set_activity("reading the input");
  ranks.agree_on([&] {
    const auto paths = matching_files(asked.file_patterns);
    matched_files = paths.size();
    table = paths.empty() ? synthetic_table(asked.synthetic_kinds, asked.synthetic_bytes,
                                            asked.seed, ranks.rank())
                          : read_input_file(paths[ranks.rank() % paths.size()]);
  });

  // Before we allocate, so that UCX's hooks see what kind of memory each buffer is.
  ranks.set_activity("connecting");
  connection =
      asked.transport == transport_kind::ucx ? connect_over_ucx(ranks) : connect_over_mpi(ranks);
  if (chosen.gpu && (asked.forces_staging || !connection.takes_gpu_memory)) {
    staging = through_pinned_memory(*connection.link);
  }

  ranks.set_activity("loading the input");
  if (chosen.gpu) {
    const auto own = host_name() + " " + chosen.gpu->pci_address;
    ranks_on_gpu = std::ranges::count(ranks.gather(own), own);
  }
  ranks.agree_on([&] {
    place = chosen.gpu ? gpu_workplace({.allocator = asked.allocator.value_or(allocator_kind::pool),
                                        .ranks_on_gpu = ranks_on_gpu,
                                        .traces_with_cupti = asked.trace_prefix.has_value()})
                       : host_workplace();
    memory = std::make_unique<traced_memory>(*place, asked.trace_path(ranks.rank()));
  });
  load = std::make_unique<cargo>(ranks, *place, *memory, table, asked.packing);
}

findings describe_job(job& ranks, const request& asked, const processor_choice& chosen,
                      const station& here) {
  const auto allocator = static_cast<std::size_t>(asked.allocator.value_or(allocator_kind::pool));
  return {.ranks = gather_rank_facts(ranks, chosen, here),
          .on = chosen.on(),
          .transport = transport_names[static_cast<std::size_t>(asked.transport)],
          .allocator = chosen.gpu ? allocator_names[allocator] : "host",
          .packing = asked.packing,
          .settings = asked.settings,
          .element_bytes = asked.element_bytes,
          .segment_bytes = asked.segment_bytes,
          .link_rate = asked.link_rate,
          .warm_ups = asked.warm_ups,
          .runs = asked.runs,
          .exchanges = asked.exchanges,
          .checked_break_even = asked.checks_break_even,
          .notes = notes_on(asked, chosen, here, ranks.size())};
}
}  // namespace photofinish::transfer
