# Checks a server's CPU time, memory, latency and throughput with no profsum.rules, and keeps the reports.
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
  check:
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
          load: wrk -d2s --latency http://127.0.0.1:$PROFSUM_PORT/
          allow-perf-events: true

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.profsum.outputs.reports }}
        with:
          name: profsum
          path: ${{ steps.profsum.outputs.reports }}
