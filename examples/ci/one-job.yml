# Measures a pull request and its base in turns on one runner, as latency and throughput need.
# Replace OWNER/profsum@REF with the repository and commit that you trust.
name: Performance
on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  cpu:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq wrk

      - uses: OWNER/profsum@REF
        id: profsum
        with:
          build: make CFLAGS='-O2 -g -fno-omit-frame-pointer'
          run: ./server $PROFSUM_PORT
          warmup: wrk -d2s http://127.0.0.1:$PROFSUM_PORT/
          load: wrk -d10s --latency http://127.0.0.1:$PROFSUM_PORT/
          schedule: turns
          rules: bench/gates.rules
          allow-perf-events: true

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.profsum.outputs.reports }}
        with:
          name: profsum
          path: ${{ steps.profsum.outputs.reports }}
