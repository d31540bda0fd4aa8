# Keeps a snapshot of each push to main in the branch profsum-history, reports on them all, and
# holds pull requests against the recent past. Copy history.sh to bench/ too.
name: Performance
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  save:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # so that git can order commits of the same second
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq wrk
      - uses: OWNER/profsum/action/setup@REF
        with:
          allow-perf-events: true
      - run: bench/bench.sh main=.
      - run: |
          profsum snapshot captures -o main.json.gz
          bench/history.sh save main.json.gz
          bench/history.sh fetch snapshots
          profsum history snapshots --html history.html >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: history
          path: history.html

  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # so that git can order commits of the same second
      # Before the first snapshot is saved, the verdict is "no data".
      - run: bench/history.sh fetch snapshots
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq wrk
      - uses: OWNER/profsum/action/setup@REF
        with:
          allow-perf-events: true
      - run: bench/bench.sh candidate=.
      - uses: OWNER/profsum@REF
        with:
          captures: captures
          baseline: snapshots
          gates: |
            cpu_us_per_req <= +10% vs baseline
            corrected_cpu_us_per_req <= +5% vs baseline
