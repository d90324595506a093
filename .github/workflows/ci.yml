# Runs the jobs of .ci/matrix.yaml that a change needs. `check` passes only if they all do.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    outputs:
      jobs: ${{ steps.matrix.outputs.STAGE_1 }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # a pull request is checked out merged into its base, the first parent
          persist-credentials: false

      - name: Get photofinish
        run: action/install

      - name: Find the changed projects
        id: changes
        if: github.event_name == 'pull_request'
        run: |
          photofinish ci changes HEAD^1 HEAD --projects .ci/projects.yaml \
            --format markdown >>"$GITHUB_STEP_SUMMARY"

      - name: Expand the matrix
        id: matrix
        env:
          FULL_BUILD: ${{ steps.changes.outputs.FULL_BUILD }}
          LITE_BUILD: ${{ steps.changes.outputs.LITE_BUILD }}
        run: |
          projects=()
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            projects=(--full "$FULL_BUILD" --lite "$LITE_BUILD")
          fi
          photofinish ci matrix .ci/matrix.yaml "${projects[@]}" --github stages \
            --plan "$RUNNER_TEMP/plan/plan.json" >>"$GITHUB_OUTPUT"
          cp "$(command -v photofinish)" "$RUNNER_TEMP/plan"

      - name: Keep the plan and the program
        uses: actions/upload-artifact@v4
        with:
          name: ci-plan
          path: ${{ runner.temp }}/plan
          overwrite: true

  run:
    needs: plan
    if: needs.plan.outputs.jobs != ''
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.jobs) }}
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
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
      - name: Run command
        env:
          COMMAND: ${{ matrix.run.prefix }} ${{ matrix.run.args }}
        run: bash -c "$COMMAND"

  check:
    needs: [plan, run]
    if: always() # GitHub takes a skipped check for a pass
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: read
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ci-plan

      - name: Summarise
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          chmod +x photofinish
          ./photofinish ci summary plan.json --step "Run command" --format markdown --all \
            --run "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" \
            >>"$GITHUB_STEP_SUMMARY"
