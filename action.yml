name: photofinish
description: Races a pull request against its base branch, and writes the job summary.

inputs:
  arguments:
    description: More arguments for `photofinish ab`, quoted as for a shell but never run by one.
    default: ""
  report-only:
    description: With `true`, a regression does not fail the job.
    default: "false"
  pull-request:
    description: The pull request's number.
    default: ${{ github.event.pull_request.number }}
  head:
    description: The commit of it to race. Empty for whatever its head is by then.
    default: ${{ github.event.pull_request.head.sha }}
  artifact:
    description: The name under which the results are uploaded.
    default: photofinish
  token:
    description: For gh and git to read the pull request. It needs no right to write.
    default: ${{ github.token }}

outputs:
  verdict:
    description: regression, improvement, unchanged or unresolved; empty if there is no result.
    value: ${{ steps.race.outputs.verdict }}
  exit-code:
    description: That of `photofinish ab`.
    value: ${{ steps.race.outputs.exit-code }}
  results:
    description: The results folder, with comparison.json and report.html; empty if there is none.
    value: ${{ steps.race.outputs.results }}

runs:
  using: composite
  steps:
    - name: Get photofinish
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install"'

    - name: Race the pull request
      id: race
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        REPORT_ONLY: ${{ inputs.report-only }}
        PULL_REQUEST: ${{ inputs.pull-request }}
        HEAD_SHA: ${{ inputs.head }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/action/race"'

    - name: Upload the results
      if: ${{ !cancelled() && steps.race.outputs.results != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.race.outputs.results }}
        overwrite: true

    - name: Pass or fail
      shell: bash
      env:
        EXIT_CODE: ${{ steps.race.outputs.exit-code }}
      run: exit "$EXIT_CODE"
