# profsum gates its own pull requests on the benchmarks of profsum.rules.
name: Performance
on: pull_request
permissions: { contents: read, pull-requests: write }
concurrency: { group: "performance-${{ github.ref }}", cancel-in-progress: true }
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: tests/bench/inputs.sh build/inputs
      - uses: ./
        with:
          allow-perf-events: true
