#pragma once

#include <photofinish/transfer/channel.hpp>

#include <mpi.h>

#include <deque>
#include <stdexcept>
#include <string>

namespace photofinish::transfer {
/// @throws std::runtime_error with MPI's words, unless `status` is MPI_SUCCESS.
inline void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  std::string text(MPI_MAX_ERROR_STRING, ' ');
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error("MPI failed: " + text.substr(0, length));
}

/// All in this header, so that it is compiled against your MPI and the library needs none.
///
/// For GPU memory, MPI must be CUDA-aware, or wrap this in `through_pinned_memory`. Call
/// cudaSetDevice before MPI_Init: otherwise Open MPI 5 moves GPU memory in small copies.
class mpi_channel final : public channel {
 public:
  /// Nothing else may use this tag between those ranks meanwhile.
  mpi_channel(MPI_Comm ranks, int to, int from, int tag = 0)
      : m_ranks(ranks), m_to(to), m_from(from), m_tag(tag) {}

  void start_send(const void* data, std::size_t bytes) override {
    check_mpi(MPI_Isend(data, static_cast<int>(bytes), MPI_BYTE, m_to, m_tag, m_ranks,
                        &m_sends.emplace_back()));
  }

  void start_receive(void* data, std::size_t capacity) override {
    check_mpi(MPI_Irecv(data, static_cast<int>(capacity), MPI_BYTE, m_from, m_tag, m_ranks,
                        &m_receives.emplace_back()));
  }

  bool finish_send() override { return finish(m_sends, MPI_STATUS_IGNORE); }

  std::optional<std::size_t> finish_receive() override {
    MPI_Status status;
    if (!finish(m_receives, &status)) return std::nullopt;
    int bytes = 0;
    check_mpi(MPI_Get_count(&status, MPI_BYTE, &bytes));
    return bytes;
  }

 private:
  static bool finish(std::deque<MPI_Request>& requests, MPI_Status* status) {
    int is_complete = 0;
    check_mpi(MPI_Test(&requests.front(), &is_complete, status));
    if (is_complete != 0) requests.pop_front();
    return is_complete != 0;
  }

  MPI_Comm m_ranks;
  int m_to;
  int m_from;
  int m_tag;
  std::deque<MPI_Request> m_sends;
  std::deque<MPI_Request> m_receives;
};
}  // namespace photofinish::transfer
