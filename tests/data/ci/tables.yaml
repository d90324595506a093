# All of a matrix but its workflows, which each test adds.
all_stds: [17, 20, 23]
ctk_versions:
  12.6: {stds: [17, 20], alias: [old]}
  12.10: {}
host_compilers:
  gcc:
    name: GCC
    exe: g++
    versions: {9: {stds: [17]}, 13: {}}
  clang: {name: Clang, versions: {18: {stds: [17, 20]}}}
  msvc: {name: MSVC, versions: {14.40: {alias: 2022}}}
device_compilers:
  clang: {name: ClangCUDA, exe: clang++}
gpus:
  h100: {sm: 90}
  t4: {name: Tesla T4, sm: 75, runner: t4-pool}
jobs:
  build:
  test: {gpu: true, needs: build}
  test_cpu: {name: TestCPU, needs: [build]}
  soak: {gpu: true, needs: test, invoke: {prefix: test, args: --soak}}
  wheel_test: {name: Wheel, needs: build, force_producer_ctk: old}
projects:
  kernels: {name: Kernels}
  cli: {stds: [20, 23], job_map: {test: [test_cpu]}}
tags:
  project: {default: kernels}
  mode:
