# The jobs of .github/workflows/ci.yml. See docs/ci-matrix.md.
workflows:
  override:

  pull_request:
    - {project: toolkit, jobs: check}
    - {project: demo, jobs: demo}

  # The tests race the demo's project too, so a change to the toolkit alone needs only its build.
  pull_request_lite:
    - {project: demo, jobs: build}

jobs:
  check: {invoke: {prefix: .ci/run}}
  demo: {invoke: {prefix: make, args: demo}}
  build: {invoke: {prefix: make, args: build KERNELS=OFF}}

projects:
  toolkit:
  demo:

# What the workflow's container has.
ctk_versions:
  13.0:
host_compilers:
  gcc: {name: GCC, exe: g++, versions: {12: }}

runner_labels:
  linux-amd64-cpu16: ubuntu-latest
