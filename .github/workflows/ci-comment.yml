# Posts the summary of ci.yml, with the verdict of race.yml once there is one, for forks too. It may
# write, so it must never run a pull request's code. GitHub runs the default branch's copy.
name: CI comment

on:
  workflow_run:
    workflows: [CI, Race]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

# Two at once could each find no comment yet, and add one.
concurrency: >-
  ci-comment-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'skipped'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      # Not the program beside the plan, which the pull request's code built.
      - name: Get photofinish
        run: action/install

      - name: Post the summary
        env:
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
          HEAD_OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
          HEAD_BRANCH: ${{ github.event.workflow_run.head_branch }}
          GH_TOKEN: ${{ github.token }}
        run: .ci/post-summary
