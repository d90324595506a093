# Posts the result of race.yml, for forks too. It may write, so it must never check out or run a
# pull request's code. GitHub runs the default branch's copy of this file.
name: Race comment

on:
  workflow_run:
    workflows: [Race]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

# Two at once could each find no comment yet, and add one.
concurrency: >-
  race-comment-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: >-
      vars.PHOTOFINISH_RUNNER != '' &&
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # The default branch, for the action itself. Elsewhere, leave this step out.
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./action/comment # elsewhere: OWNER/photofinish/action/comment@COMMIT
