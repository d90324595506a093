name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12 # for its clang-tidy 22, the first to read CUDA 13
    timeout-minutes: 40
    steps:
      - name: Install git, make and the CUDA compiler
        run: |
          apt-get update
          apt-get install -y ca-certificates curl git make
          curl -fsSLO https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i cuda-keyring_1.1-1_all.deb && rm cuda-keyring_1.1-1_all.deb
          apt-get update
          apt-get install -y cuda-nvcc-13-0 cuda-cudart-dev-13-0 libcurand-dev-13-0
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - name: Install actionlint
        run: |
          curl -fsSL https://github.com/rhysd/actionlint/releases/download/v1.7.12/actionlint_1.7.12_linux_amd64.tar.gz |
            tar -xz -C /usr/local/bin actionlint
      - uses: actions/checkout@v4
      - run: .ci/run
