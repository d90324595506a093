#pragma once
#include <photofinish/radix_sort/counting.cuh>
#include <photofinish/radix_sort/one_block.cuh>
#include <photofinish/radix_sort/scratch.hpp>

#include <algorithm>

namespace photofinish::detail::sort {
/// Chooses and launches the kernels that sort one sequence.
template <typename Policies, typename Job>
class sequence_sort {
 public:
  sequence_sort(const Job& job, const kernel_facts& facts, void* temp, cudaStream_t stream)
      : m_job(job), m_facts(facts), m_stream(stream), m_scratch(temp) {
    if (job.count > full_tile()) cut_scratch();
  }

  /// It never falls as the count or the range of bits grows.
  std::size_t scratch_bytes() const { return m_scratch.needed_bytes(); }

  cudaError_t run() const {
    if (m_job.count <= full_tile()) {
      const auto kernel = sort_one_tile<Policies, Job>;
      if (const auto error = allow_shared_bytes(kernel, m_tile_bytes)) return error;
      return launch(kernel, shape(1, m_policy.threads, m_tile_bytes, false), m_job);
    }
    if constexpr (can_count<Job>) {
      if (is_worth_counting()) return count_and_write();
    }
    if (const auto error = find_starts(m_books)) return error;
    return move_items();
  }

 private:
  using key = typename Job::key;
  using order = typename Job::key_order;
  /// With fewer, adding up every block's 16-bit counters takes longer than two passes.
  static constexpr std::int64_t fewest_short_keys = 1 << 21;

  int full_tile() const { return m_policy.threads * Job::rows(m_policy); }

  /// A small sort has short tiles, so that every multiprocessor gets one.
  int tile_items() const {
    const auto rows = divided_up<std::int64_t>(
        m_job.count, std::int64_t{m_facts.multiprocessors} * m_policy.threads);
    return m_policy.threads * static_cast<int>(std::min<std::int64_t>(rows, Job::rows(m_policy)));
  }

  std::int64_t portion_items() const { return std::int64_t{tile_items()} * m_policy.most_tiles; }
  int portions() const { return static_cast<int>(divided_up(m_job.count, portion_items())); }

  void cut_scratch() {
    const auto most_tiles = std::max<std::int64_t>(
        divided_up<std::int64_t>(m_job.count, full_tile()), m_facts.multiprocessors);
    const auto passes = std::int64_t{m_job.order.passes()};
    const bool counts_shorts = can_count<Job> && passes == 2 && m_job.count >= fewest_short_keys;
    m_books.starts =
        m_scratch.take<item_count>(counts_shorts ? std::int64_t{2} * half_bins : passes * digits);
    m_books.varying = m_scratch.take<std::uint32_t>(1);
    m_books.tickets =
        m_scratch.take<int>(passes * divided_up<std::int64_t>(most_tiles, m_policy.most_tiles));
    m_cleared_bytes = m_scratch.taken_bytes();
    m_books.carried = m_scratch.take<item_count>(std::int64_t{2} * digits);
    m_books.status_tiles =
        static_cast<int>(std::min<std::int64_t>(most_tiles, m_policy.most_tiles));
    m_books.statuses = m_scratch.take<std::uint32_t>(std::int64_t{m_books.status_tiles} * digits);
    m_scratch.take_spare(m_job);
  }

  launch_shape shape(std::int64_t blocks, int threads, int shared_bytes,
                     bool follows = true) const {
    return {blocks, threads, m_stream, follows && can_overlap(m_facts),
            static_cast<std::size_t>(shared_bytes)};
  }

  /// At most `most`, unless a block would then count more keys than 32 bits hold.
  std::int64_t counting_blocks(std::int64_t most, std::int64_t bytes_each) const {
    const auto wanted = divided_up(m_job.count * bytes_of<key>, bytes_each);
    return std::max(std::min(wanted, most), (m_job.count >> 31) + 1);
  }

  cudaError_t clear_books() const {
    const auto words = static_cast<int>(m_cleared_bytes / sizeof(uint4));
    return launch(clear<uint4>, shape(divided_up(words, 256), 256, 0, false),
                  reinterpret_cast<uint4*>(m_books.starts), words);
  }

  cudaError_t find_starts(const ledger& books) const {
    if (const auto error = clear_books()) return error;
    const auto blocks = counting_blocks(m_facts.multiprocessors, 16 * histogram_threads);
    return launch(count_digits<order>, shape(blocks, histogram_threads, digit_table<order>::bytes),
                  m_job.order, m_job.in.keys, m_job.count, books);
  }

  cudaError_t move_items() const {
    const auto kernel = move_by_digit<Policies, Job>;
    if (const auto error = allow_shared_bytes(kernel, m_tile_bytes)) return error;
    // Neither clusters nor prefetching help a sort that fits in L2.
    const bool is_large = m_job.count * Job::item_bytes >= m_policy.large_bytes;
    const int cluster = is_large && m_facts.compiled_sm >= 90 ? m_policy.cluster : 1;
    const int tiles_ahead = is_large ? m_policy.ahead * m_facts.multiprocessors : 0;
    for (int pass = 0; pass < m_job.order.passes(); ++pass) {
      for (int index = 0; index < portions(); ++index) {
        const auto first = index * portion_items();
        const auto count = static_cast<int>(std::min(portion_items(), m_job.count - first));
        const portion part{pass, index, portions(), first, count, tile_items(), tiles_ahead};
        const int clusters = divided_up(part.count, part.tile_items * cluster);
        auto grid = shape(std::int64_t{clusters} * cluster, m_policy.threads, m_tile_bytes);
        grid.cluster = cluster;
        if (const auto error = launch(kernel, grid, m_job, m_books, part)) return error;
      }
    }
    return cudaSuccess;
  }

  bool is_worth_counting() const {
    if (m_job.order.end_bit - m_job.order.begin_bit < order::bits) return false;
    return sizeof(key) == 1 ||
           (m_job.count >= fewest_short_keys && m_facts.most_shared_bytes >= half_bins_bytes);
  }

  cudaError_t count_keys() const {
    if constexpr (sizeof(key) == 1) {
      ledger without_tiles = m_books;
      without_tiles.status_tiles = 0;
      return find_starts(without_tiles);
    } else {
      const auto kernel = count_short_keys<order>;
      if (const auto error = allow_shared_bytes(kernel, half_bins_bytes)) return error;
      if (const auto error = clear_books()) return error;
      const auto pairs = counting_blocks(m_facts.multiprocessors / 2, half_bins_bytes);
      return launch(kernel, shape(2 * pairs, histogram_threads, half_bins_bytes), m_job.order,
                    m_job.in.keys, m_job.count, m_books.starts);
    }
  }

  cudaError_t count_and_write() const {
    if (const auto error = count_keys()) return error;
    const auto block_rows =
        divided_up<std::int64_t>(m_job.count * bytes_of<key>, 16 * fill_threads);
    const auto rows = std::clamp<std::int64_t>(block_rows / 8 / m_facts.multiprocessors, 1, 16);
    return launch(write_counted<key>, shape(divided_up(block_rows, rows), fill_threads, 0),
                  m_job.out.keys, m_job.count, m_books.starts, m_job.order.flip,
                  static_cast<int>(rows));
  }

  Job m_job;
  kernel_facts m_facts;
  cudaStream_t m_stream;
  tuning::sort_policy m_policy = Policies::choose(m_facts.compiled_sm, Job::tuned_bytes);
  int m_tile_bytes = layout_of<Job>(m_policy.threads, Job::rows(m_policy)).bytes;
  scratch_cutter m_scratch;
  ledger m_books{};
  std::size_t m_cleared_bytes = 0;
};

/// The `Parts` of a call that sorts all its items as one sequence.
template <typename Policies>
struct one_sequence {
  bool is_empty() const { return false; }

  template <typename Job>
  cudaError_t sort(void* temp, std::size_t& temp_bytes, const Job& job, cudaStream_t stream) const {
    thread_local kernel_facts facts;
    if (const auto error = refresh(facts, sort_one_tile<Policies, Job>)) return error;
    const sequence_sort<Policies, Job> plan(job, facts, temp, stream);
    if (temp == nullptr) temp_bytes = plan.scratch_bytes();
    if (temp == nullptr || job.count == 0) return cudaSuccess;
    return temp_bytes < plan.scratch_bytes() ? cudaErrorInvalidValue : plan.run();
  }
};
}  // namespace photofinish::detail::sort
