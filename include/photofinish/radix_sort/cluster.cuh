// Blocks that start and meet together. Before sm_90, every block is a cluster of one.
#pragma once
#include <photofinish/primitives/warp.cuh>

namespace photofinish::detail::sort {
__device__ inline int cluster_size() {
#if __CUDA_ARCH__ >= 900
  return static_cast<int>(__clusterSizeInBlocks());
#else
  return 1;
#endif
}

/// A barrier that orders no memory.
__device__ inline void keep_step_with_cluster() {
#if __CUDA_ARCH__ >= 900
  if (cluster_size() > 1) asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
#endif
}

/// Numbers the blocks in the order in which they start, a cluster at a time.
class ticket {
 public:
  __device__ explicit ticket(int* counter) {
    if (is_drawing()) m_drawn = atomicAdd(counter, cluster_size());
  }

  /// For all the cluster's threads, once.
  __device__ __forceinline__ int number() const {
    __shared__ int own;
#if __CUDA_ARCH__ >= 900
    if (cluster_size() > 1) {
      send_to_cluster(shared_address(&own));
      return own;
    }
#endif
    if (is_drawing()) own = m_drawn;
    __syncthreads();
    return own;
  }

 private:
  __device__ static bool is_drawing() {
#if __CUDA_ARCH__ >= 900
    if (__clusterRelativeBlockRank() > 0) return false;
#endif
    return own_thread() == 0;
  }

#if __CUDA_ARCH__ >= 900
  __device__ static unsigned shared_address(const void* variable) {
    return static_cast<unsigned>(__cvta_generic_to_shared(variable));
  }

  /// A plain store and a barrier would cost a fence of all the GPU's memory.
  __device__ __forceinline__ void send_to_cluster(unsigned number) const {
    __shared__ std::uint64_t arrival;
    const unsigned barrier = shared_address(&arrival);
    if (own_thread() == 0) {
      asm volatile(
          "mbarrier.init.shared.b64 [%0], 1;"
          "fence.mbarrier_init.release.cluster;" ::"r"(barrier)
          : "memory");
    }
    __syncthreads();
    if (own_thread() == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 4;" ::"r"(barrier) : "memory");
    }
    keep_step_with_cluster();
#pragma unroll 1
    for (int rank = 0; is_drawing() && rank < cluster_size(); ++rank) {
      asm volatile(
          "{ .reg .u32 number, barrier;"
          "  mapa.shared::cluster.u32 number, %0, %2;"
          "  mapa.shared::cluster.u32 barrier, %1, %2;"
          "  st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [number], %3, [barrier]; "
          "}" ::"r"(number),
          "r"(barrier), "r"(rank), "r"(m_drawn + rank)
          : "memory");
    }
    asm volatile(
        "{ .reg .pred has_come;"
        "  again: mbarrier.try_wait.parity.acquire.cluster.shared.b64 has_come, [%0], 0;"
        "  @!has_come bra again; }" ::"r"(barrier)
        : "memory");
  }
#endif

  int m_drawn = 0;
};
}  // namespace photofinish::detail::sort
