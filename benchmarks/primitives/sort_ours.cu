// Compiled once for each type of key, as sort_peer.cu is.
#include "methods.hpp"
#include "our_sorts.cuh"

#ifndef SORT_KEY
#define SORT_KEY float
#endif

namespace photofinish::bench {
template <typename Key>
void our_sort(nvbench::state& state) {
  sort_by_axes<our_sorts<tuning::sort_policies>, Key>(state);
}

template void our_sort<SORT_KEY>(nvbench::state& state);
}  // namespace photofinish::bench
