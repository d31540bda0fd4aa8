# Divides the benchmarks of profsum.rules among runners, and makes one comment of them all. Both
# arms of a benchmark share a runner.
name: Performance
on: pull_request
permissions: { contents: read }
concurrency: { group: "${{ github.workflow }}-${{ github.ref }}", cancel-in-progress: true }
jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        benchmarks: [parse, render search]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/profsum@REF
        id: profsum
        with:
          benchmarks: ${{ matrix.benchmarks }}
          allow-perf-events: true
          comment: false
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.profsum.outputs.verdict != 'error' }}
        with:
          name: captures-${{ strategy.job-index }}
          path: ${{ steps.profsum.outputs.captures }}

  # A skipped job counts as passed, so this one runs even if another broke. It fails unless every
  # benchmark of profsum.rules has captures.
  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions: { contents: read, pull-requests: write }
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: captures-*
          merge-multiple: true
          path: ${{ runner.temp }}/captures
      - uses: OWNER/profsum@REF
        with:
          captures: ${{ runner.temp }}/captures
          rules: |
            check
            profsum.rules
