#pragma once
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace photofinish::detail {
inline constexpr int lanes = 32;
inline constexpr unsigned all_lanes = ~0U;
inline constexpr std::int64_t most_blocks = 0x7fffffff;

#ifdef __CUDA_ARCH__
#define PHOTOFINISH_COMPILED_SM (__CUDA_ARCH__ / 10)
#else
#define PHOTOFINISH_COMPILED_SM 75
#endif

/// For kernels. The host learns from `refresh` which architecture's code will run.
template <typename Policies, int ItemBytes>
constexpr auto compiled_policy = Policies::choose(PHOTOFINISH_COMPILED_SM, ItemBytes);

template <typename Integer>
__host__ __device__ constexpr Integer divided_up(Integer dividend, Integer divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

struct kernel_facts {
  int device = -1;
  int multiprocessors = 0;
  int compiled_sm = 0;        // of the code that the device runs, which may be older than it
  int most_shared_bytes = 0;  // for a block
};

/// `facts` are kept by the caller, since asking CUDA would be a good part of a small call.
template <typename Kernel>
cudaError_t refresh(kernel_facts& facts, Kernel kernel) {
  kernel_facts fresh;
  if (const auto error = cudaGetDevice(&fresh.device)) return error;
  if (fresh.device == facts.device) return cudaSuccess;
  cudaFuncAttributes attributes{};
  if (const auto error = cudaFuncGetAttributes(&attributes, kernel)) return error;
  fresh.compiled_sm = attributes.ptxVersion;
  if (const auto error = cudaDeviceGetAttribute(
          &fresh.most_shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, fresh.device)) {
    return error;
  }
  const auto error =
      cudaDeviceGetAttribute(&fresh.multiprocessors, cudaDevAttrMultiProcessorCount, fresh.device);
  if (error == cudaSuccess) facts = fresh;
  return error;
}

struct launch_shape {
  std::int64_t blocks;
  int threads;
  cudaStream_t stream;
  /// To let it start before the kernel ahead of it ends. It must then call `await_earlier_kernel`.
  bool overlaps = false;
  std::size_t shared_bytes = 0;
  int cluster = 1;  // blocks; more need sm_90
};

/// Graphs take overlapping launches from CUDA 12.3 on.
constexpr bool can_overlap(const kernel_facts& facts) {
  return facts.compiled_sm >= 90 && CUDART_VERSION >= 12030;
}

template <typename... Parameters, typename... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const launch_shape& shape,
                   const Arguments&... arguments) {
  if (shape.blocks > most_blocks) return cudaErrorInvalidValue;
  cudaLaunchAttribute attributes[2] = {};
  unsigned count = 0;
  if (shape.overlaps) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  if (shape.cluster > 1) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {static_cast<unsigned>(shape.cluster), 1, 1};
  }
  const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(shape.blocks)),
                                  dim3(static_cast<unsigned>(shape.threads)),
                                  shape.shared_bytes,
                                  shape.stream,
                                  attributes,
                                  count};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/// A kernel needs leave to use more than 48 KiB of shared memory, its static variables included.
template <typename Kernel>
cudaError_t allow_shared_bytes(Kernel kernel, int bytes) {
  if (bytes <= 47 * 1024) return cudaSuccess;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

__device__ inline void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ inline void await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// The caller's scratch may have any alignment. Never 0, so that an allocation of it is not null.
template <typename T>
constexpr std::size_t scratch_bytes_for(std::int64_t count) {
  return static_cast<std::size_t>(count) * sizeof(T) + alignof(T);
}

template <typename T>
T* aligned_in(void* scratch) {
  const auto address = reinterpret_cast<std::uintptr_t>(scratch);
  return reinterpret_cast<T*>(static_cast<char*>(scratch) + (0 - address) % alignof(T));
}
}  // namespace photofinish::detail
