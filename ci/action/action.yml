name: benchgate
description: Records benchmark results, and judges them by their history. It takes github-action-benchmark's inputs.

inputs:
  name:
    description: The suite's name, which is its set in data.js.
    default: 'Benchmark'
  tool:
    description: What wrote the results. By default, their content decides.
  output-file-path:
    description: The file of results.
    required: true
  testbed:
    description: The machine's name. Each has a history and a chart of its own.
  github-token:
    description: For pushing and for comments.
  ref:
    description: The commit that was measured, if it is not the event's.
  pull-request:
    description: The number of the pull request that was measured, if the event does not name it.
  gh-pages-branch:
    description: The branch that holds the history.
    default: 'gh-pages'
  gh-repository:
    description: Another repository for that branch, such as github.com/acme/results.
  benchmark-data-dir-path:
    description: The folder of data.js on that branch.
    default: 'dev/bench'
  auto-push:
    description: Push the branch. Otherwise the commit stays local.
    default: 'false'
  skip-fetch-gh-pages:
    description: Use the local branch as it is.
    default: 'false'
  external-data-json-path:
    description: Keep the history in this file, and not on a branch.
  save-data-file:
    description: Add the results to the history. A pull request's never are.
    default: 'true'
  max-items-in-chart:
    description: Keep only this many runs of the suite.
  comment-always:
    description: Comment on the pull request or commit.
    default: 'false'
  summary-always:
    description: Write the report to the job summary.
    default: 'false'
  comment-on-alert:
    description: Comment when something regressed.
    default: 'false'
  alert-threshold:
    description: 150% alerts at 1.5 times worse. Without it, each benchmark's history decides.
  fail-on-alert:
    description: Fail the step when something regressed.
    default: 'false'
  fail-threshold:
    description: Fail only beyond this ratio.
  alert-comment-cc-users:
    description: Whom an alert notifies, such as "@first,@second".
  go-force-package-suffix:
    description: Name a Go benchmark's package even when there is only one.
    default: 'false'
  sha256:
    description: The checksum of the release's archive. With it, the step uses that archive or fails. By default, it is the one that the release states.
  releases-from:
    description: The URL of the repository that has benchgate's releases. By default, it is the Action's repository on this job's forge.

runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" find'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        EXPECTED_SHA256: ${{ inputs.sha256 }}
        RELEASES_FROM: ${{ inputs.releases-from }}
    - id: cache
      if: steps.find.outputs.cache-key
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.folder }}
    - if: steps.find.outputs.cache-key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" build'
    - if: steps.find.outputs.cache-key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.folder }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/record"'
      env:
        BENCHGATE: ${{ steps.find.outputs.program }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_TOOL: ${{ inputs.tool }}
        INPUT_OUTPUT_FILE_PATH: ${{ inputs.output-file-path }}
        INPUT_TESTBED: ${{ inputs.testbed }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_REF: ${{ inputs.ref }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_GH_PAGES_BRANCH: ${{ inputs.gh-pages-branch }}
        INPUT_GH_REPOSITORY: ${{ inputs.gh-repository }}
        INPUT_BENCHMARK_DATA_DIR_PATH: ${{ inputs.benchmark-data-dir-path }}
        INPUT_AUTO_PUSH: ${{ inputs.auto-push }}
        INPUT_SKIP_FETCH_GH_PAGES: ${{ inputs.skip-fetch-gh-pages }}
        INPUT_EXTERNAL_DATA_JSON_PATH: ${{ inputs.external-data-json-path }}
        INPUT_SAVE_DATA_FILE: ${{ inputs.save-data-file }}
        INPUT_MAX_ITEMS_IN_CHART: ${{ inputs.max-items-in-chart }}
        INPUT_COMMENT_ALWAYS: ${{ inputs.comment-always }}
        INPUT_SUMMARY_ALWAYS: ${{ inputs.summary-always }}
        INPUT_COMMENT_ON_ALERT: ${{ inputs.comment-on-alert }}
        INPUT_ALERT_THRESHOLD: ${{ inputs.alert-threshold }}
        INPUT_FAIL_ON_ALERT: ${{ inputs.fail-on-alert }}
        INPUT_FAIL_THRESHOLD: ${{ inputs.fail-threshold }}
        INPUT_ALERT_COMMENT_CC_USERS: ${{ inputs.alert-comment-cc-users }}
        INPUT_GO_FORCE_PACKAGE_SUFFIX: ${{ inputs.go-force-package-suffix }}
