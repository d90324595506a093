#pragma once

#include "transfer/inputs/packing.hpp"
#include "transfer/job/job.hpp"
#include "transfer/library/block.hpp"
#include "transfer/memory/workplace.hpp"

#include <photofinish/transfer/exchange.hpp>

namespace photofinish::transfer {
/// A rank's data in its workplace, and room for that of the previous rank.
class cargo {
 public:
  /// Every rank calls it. `table` must outlive it.
  cargo(job& ranks, workplace& place, std::pmr::memory_resource& memory, const input_table& table,
        packing_mode mode);

  const packing& plan() const { return m_plan; }

  /// Copies the leaves into the buffers that are sent.
  void pack() { m_place->copy(m_packing_orders); }

  std::vector<outgoing> to_send(const std::vector<codec>& codecs) const;
  std::vector<incoming> to_receive(const std::vector<codec>& codecs) const;

  /// So that the last exchange's bytes cannot pass for the next one's.
  void spoil_received();

  /// Empty if every buffer has the checksum that its sender took before anything was sent.
  std::string find_mismatch();

 private:
  struct label {
    std::size_t offset;
    std::size_t bytes;
    std::uint64_t checksum;
  };

  void load(std::pmr::memory_resource& memory);

  workplace* m_place;
  int m_sender;
  packing m_plan;
  std::vector<block<>> m_leaves;
  std::vector<copy_order> m_packing_orders;
  block<> m_packed;
  std::vector<label> m_expected;
  std::size_t m_received_bytes = 0;
  block<> m_received;
};
}  // namespace photofinish::transfer
