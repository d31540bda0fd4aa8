# Measures main once for each push, and compares pull requests with that snapshot. It takes half
# the time of check.yml, but the two sides run on different machines.
name: Performance
on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "0 3 * * 1,4" # GitHub drops a cache that goes unused for a week

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  save:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq wrk
      - uses: OWNER/profsum/action/setup@REF
        with:
          allow-perf-events: true
      - run: bench/bench.sh main=.
      - uses: OWNER/profsum@REF
        with:
          captures: captures
          snapshot: main.json.gz
      - uses: actions/cache/save@v6
        with:
          path: main.json.gz
          key: profsum-${{ github.sha }}-${{ github.run_id }}

  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The base commit's snapshot, else the newest. With none, the verdict is "no data".
      - uses: actions/cache/restore@v6
        with:
          path: main.json.gz
          key: profsum-${{ github.event.pull_request.base.sha }}
          restore-keys: profsum-
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq wrk
      - uses: OWNER/profsum/action/setup@REF
        with:
          allow-perf-events: true
      - run: bench/bench.sh candidate=.
      - uses: OWNER/profsum@REF
        with:
          captures: captures
          baseline: main.json.gz
          # Two machines differ in speed, so the raw cost gets a wide limit.
          gates: |
            cpu_us_per_req <= +30% vs baseline
            corrected_cpu_us_per_req <= +5% vs baseline
            errors == 0
