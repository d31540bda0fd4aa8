# Checks the benchmarks of profsum.rules in a pull request and in its base, and comments.
# Replace OWNER/profsum@REF with the repository and commit that you trust.
name: Performance
on: pull_request
permissions: { contents: read, pull-requests: write }
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/profsum@REF
        with:
          allow-perf-events: true
