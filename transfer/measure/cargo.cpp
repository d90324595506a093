#include "transfer/measure/cargo.hpp"

#include "support/format.hpp"

namespace photofinish::transfer {
cargo::cargo(job& ranks, workplace& place, std::pmr::memory_resource& memory,
             const input_table& table, packing_mode mode)
    : m_place(&place), m_sender(ranks.previous()), m_plan(plan_packing(table, mode)) {
  std::vector<label> own;
  ranks.agree_on([&] {
    load(memory);
    pack();
    for (const auto& buffer : m_plan.buffers) {
      own.push_back({buffer.offset, buffer.bytes,
                     place.checksum(m_packed.data() + buffer.offset, buffer.bytes)});
    }
  });
  m_expected = ranks.gather(own)[m_sender];
  if (!m_expected.empty()) m_received_bytes = m_expected.back().offset + m_expected.back().bytes;
  ranks.agree_on([&] { m_received = block<>(memory, m_received_bytes); });
}

void cargo::load(std::pmr::memory_resource& memory) {
  m_packed = block<>(memory, m_plan.total_bytes);
  m_place->fill(m_packed.data(), m_plan.total_bytes, 0);
  for (const auto& [bytes, offset] : m_plan.leaves) {
    const void* resident = bytes.data();
    if (m_place->on() == processor::gpu) {
      auto* const copy = m_leaves.emplace_back(memory, bytes.size()).data();
      m_place->copy(std::array{copy_order{copy, bytes.data(), bytes.size()}});
      resident = copy;
    }
    m_packing_orders.push_back({m_packed.data() + offset, resident, bytes.size()});
  }
}

std::vector<outgoing> cargo::to_send(const std::vector<codec>& codecs) const {
  std::vector<outgoing> buffers(m_plan.buffers.size());
  for (std::size_t at = 0; at < buffers.size(); ++at) {
    buffers[at] = {m_packed.data() + m_plan.buffers[at].offset, m_plan.buffers[at].bytes,
                   codecs.at(at)};
  }
  return buffers;
}

std::vector<incoming> cargo::to_receive(const std::vector<codec>& codecs) const {
  std::vector<incoming> buffers(m_expected.size());
  for (std::size_t at = 0; at < buffers.size(); ++at) {
    buffers[at] = {m_received.data() + m_expected[at].offset, m_expected[at].bytes, codecs.at(at)};
  }
  return buffers;
}

void cargo::spoil_received() { m_place->fill(m_received.data(), m_received_bytes, 0xa5); }

std::string cargo::find_mismatch() {
  for (std::size_t at = 0; at < m_expected.size(); ++at) {
    const auto& [offset, bytes, checksum] = m_expected[at];
    if (m_place->checksum(m_received.data() + offset, bytes) != checksum) {
      return formatted("buffer {} differs from what rank {} sent", at, m_sender);
    }
  }
  return "";
}
}  // namespace photofinish::transfer
