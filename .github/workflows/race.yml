# Races each pull request on a GPU runner. To use it in another repository, see
# docs/pull-requests.md. It runs the pull request's code, so it must never be given a secret.
name: Race

on: pull_request

permissions:
  contents: read
  pull-requests: read

concurrency:
  group: race-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  race:
    # The label of the GPU runners. Without this variable the job is skipped, not queued for ever.
    if: vars.PHOTOFINISH_RUNNER != ''
    runs-on: ${{ vars.PHOTOFINISH_RUNNER }}
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./ # elsewhere: OWNER/photofinish@COMMIT
        with:
          arguments: --budget 15m
          report-only: false
