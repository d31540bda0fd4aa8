# profsum gates its own pull requests: it runs beside its base, on a large profile of each kind.
name: Performance
on: pull_request
permissions: { contents: read, pull-requests: write }
concurrency: { group: "performance-${{ github.ref }}", cancel-in-progress: true }
jobs:
  cpu:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Outside the checkout, so that both builds read the same bytes.
      - run: tests/bench/inputs.sh "$RUNNER_TEMP/inputs"
      - uses: ./
        with:
          build: make -j "$(nproc)" deps all
          run: build/profsum
          flags: |
            --scenario=perf-script=top ${{ runner.temp }}/inputs/perf-script.gz
            --scenario=firefox=top ${{ runner.temp }}/inputs/firefox.gz
            --scenario=igprof=top ${{ runner.temp }}/inputs/igprof.gz
            --scenario=callgrind=top ${{ runner.temp }}/inputs/callgrind.gz
            --scenario=heap=top ${{ runner.temp }}/inputs/heap.gz
            --scenario=arms=${{ runner.temp }}/inputs/arms --cpus 2 --rules twp
            --call-graph=dwarf
          gates: cpu_us_per_req <= +5% vs baseline
          allow-perf-events: true
