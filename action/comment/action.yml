name: photofinish comment
description: On `workflow_run`, posts the result of a race on its pull request.

inputs:
  artifact:
    description: The name under which the race uploaded its results.
    default: photofinish
  token:
    description: "It needs `actions: read` and `pull-requests: write`."
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Get photofinish
      shell: bash
      run: '"$GITHUB_ACTION_PATH/../install"'

    # Outside the workspace, since the pull request's code chose these files.
    - name: Download the results
      uses: actions/download-artifact@v4
      with:
        pattern: ${{ inputs.artifact }} # unlike a name, it may match nothing
        merge-multiple: true
        path: ${{ runner.temp }}/photofinish-untrusted
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}

    - name: Post the comment
      shell: bash
      env:
        RESULT: ${{ runner.temp }}/photofinish-untrusted/comparison.json
        HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
        HEAD_OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
        HEAD_BRANCH: ${{ github.event.workflow_run.head_branch }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/post"'
