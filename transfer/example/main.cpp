// Each rank sends a column to the next one, compressed and pipelined.
#include <photofinish/transfer/exchange.hpp>
#include <photofinish/transfer/mpi_channel.hpp>

#include <cstdio>

namespace transfer = photofinish::transfer;

int main() {  // NOLINT(bugprone-exception-escape): a failure should end the job
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const std::vector<int> column(1'000'000, 100 + rank);
  std::vector<int> received(column.size());
  const auto bytes = column.size() * sizeof(int);
  const transfer::codec winner{transfer::algorithm::zstd, 64 << 10};

  transfer::mpi_channel ring(MPI_COMM_WORLD, (rank + 1) % ranks, (rank + ranks - 1) % ranks);
  transfer::exchange shuffle({{column.data(), bytes, winner}}, {{received.data(), bytes, winner}});
  shuffle.run(ring);

  std::printf("rank %d received %d\n", rank, received.back());
  MPI_Finalize();
}
