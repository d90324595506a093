#pragma once

#if __cplusplus > 202002L
#define NVBENCH_CPP_DIALECT 2023
#elif __cplusplus > 201703L
#define NVBENCH_CPP_DIALECT 2020
#else
#define NVBENCH_CPP_DIALECT 2017
#endif

// Whether this build can use the two libraries. A machine may still lack them: both are loaded at
// run time. The CMake target says when a build is without one.
#ifndef PHOTOFINISH_WITHOUT_NVML
#define NVBENCH_HAS_NVML 1
#endif
#ifndef PHOTOFINISH_WITHOUT_CUPTI
#define NVBENCH_HAS_CUPTI 1
#endif
