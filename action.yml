name: benchgate
description: Builds a change and its base, measures them in turn on this runner's GPU, and comments on the pull request.

inputs:
  command:
    description: ci measures and publishes. publish posts reports that another job made.
    default: 'ci'
  arguments:
    description: More for that command, such as --report json=report.json. Quotes group words, and nothing is expanded but ~/.
  working-directory:
    description: The folder to run in, for a benchgate.toml that is not at the top of the workspace.
    default: '.'
  github-token:
    description: For the comment. The measured commands do not get it.
    default: ${{ github.token }}
  server-token:
    description: A write token, if the arguments have --server.
  sha256:
    description: The checksum of the release's archive. With it, the step uses that archive or fails. By default, it is the one that the release states.
  releases-from:
    description: The URL of the repository that has benchgate's releases. By default, it is the Action's repository on this job's forge.

runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action/install" find'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        EXPECTED_SHA256: ${{ inputs.sha256 }}
        RELEASES_FROM: ${{ inputs.releases-from }}
    - if: steps.find.outputs.cache-key
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action/install" build'
    - shell: bash
      run: 'exec "$GITHUB_ACTION_PATH/ci/action/start"'
      env:
        BENCHGATE: ${{ steps.find.outputs.program }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
        BENCHGATE_TOKEN: ${{ inputs.server-token }}
        # In a container job, the runner translates a value that starts with a host's path. The colon prevents that.
        HOST_TEMP: ':${{ runner.temp }}'
        HOST_WORKSPACE: ':${{ github.workspace }}'
