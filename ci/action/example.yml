# A workflow that uses the action. In your own, "uses" is OWNER/benchgate/ci/action@VERSION.
name: Benchmarks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: write
  pull-requests: write

jobs:
  benchmark:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: go test -bench . | tee results.txt
      - uses: ./ci/action
        with:
          tool: go
          output-file-path: results.txt
          github-token: ${{ secrets.GITHUB_TOKEN }}
          auto-push: true
          comment-on-alert: true
          summary-always: true
