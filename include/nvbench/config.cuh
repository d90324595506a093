#pragma once

#if __cplusplus > 202002L
#define NVBENCH_CPP_DIALECT 2023
#elif __cplusplus > 201703L
#define NVBENCH_CPP_DIALECT 2020
#else
#define NVBENCH_CPP_DIALECT 2017
#endif
