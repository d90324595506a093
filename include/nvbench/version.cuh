#pragma once

// The release of NVBench whose interface these headers offer; not photofinish's own.
#define NVBENCH_VERSION_MAJOR 0
#define NVBENCH_VERSION_MINOR 1
#define NVBENCH_VERSION_PATCH 0
#define NVBENCH_VERSION \
  (NVBENCH_VERSION_MAJOR * 10000 + NVBENCH_VERSION_MINOR * 100 + NVBENCH_VERSION_PATCH)
