# Races main each night against the last nightly and against a pinned release, and opens an issue
# for the regressions that are new. To use it in another repository, see docs/history.md.
name: Nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read
  issues: write

# Each run goes on from the history that the one before it left.
concurrency: nightly

jobs:
  race:
    # The label of the GPU runners, and the release's tag. Without them the job is skipped.
    if: vars.PHOTOFINISH_RUNNER != '' && vars.PHOTOFINISH_RELEASE != ''
    runs-on: ${{ vars.PHOTOFINISH_RUNNER }}
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Get photofinish
        run: action/install # elsewhere: from a checkout of OWNER/photofinish at COMMIT

      # A failure here must stop the job, or an empty history would replace the real one.
      - name: Restore the history
        id: restore
        env:
          GH_TOKEN: ${{ github.token }}
        shell: bash
        run: |
          echo "PHOTOFINISH_HISTORY=$RUNNER_TEMP/nightly/history.sqlite" >>"$GITHUB_ENV"
          # A pull request can upload an artifact of any name, from a fork's branch of any name.
          run=$(gh api --paginate "repos/$GITHUB_REPOSITORY/actions/artifacts?name=nightly-history&per_page=100" \
            --jq '.artifacts[] | select(.expired | not) | select(.workflow_run
              | .head_repository_id == .repository_id and .head_branch == env.GITHUB_REF_NAME)
              | "\(.created_at) \(.workflow_run.id)"' | sort | tail -n 1 | cut -d ' ' -f 2)
          if [ -n "$run" ]; then
            gh run download "$run" --name nightly-history --dir "$RUNNER_TEMP/nightly"
          fi

      - name: Race
        timeout-minutes: 330
        env:
          RELEASE: ${{ vars.PHOTOFINISH_RELEASE }}
        shell: bash
        run: |
          last=$(photofinish history --last-raced)
          if [ "$last" = "$GITHUB_SHA" ]; then last=; fi
          code=0
          for base in $last "$RELEASE"; do
            photofinish ab HEAD --base "$base" --all-suites --budget 30m --report-only \
              --output-dir "$RUNNER_TEMP/races" || code=$?
          done
          exit "$code"

      - name: Announce new regressions
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        env:
          GH_TOKEN: ${{ github.token }}
        shell: bash
        run: |
          photofinish history --announce \
            "gh issue create --title 'Nightly regressions at ${GITHUB_SHA::10}' --body-file -"

      - name: Show the trends
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        shell: bash
        run: |
          photofinish history --format markdown >>"$GITHUB_STEP_SUMMARY"
          photofinish history -o "$RUNNER_TEMP/nightly/history.html"

      - name: Keep the history
        if: ${{ always() && steps.restore.outcome == 'success' }}
        uses: actions/upload-artifact@v4
        with:
          name: nightly-history
          path: ${{ runner.temp }}/nightly
          overwrite: true

      # Their reports and build logs. `photofinish bisect --from` takes one of these folders.
      - name: Keep the races
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        uses: actions/upload-artifact@v4
        with:
          name: nightly-races
          path: ${{ runner.temp }}/races
          overwrite: true
