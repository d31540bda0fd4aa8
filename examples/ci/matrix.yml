# Measures each scenario on a runner of its own, and merges them into one report. Both sides of a
# comparison share a runner.
name: Performance
on: pull_request

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  measure:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        scenario: [search, checkout]
    env:
      SCENARIO: ${{ matrix.scenario }}
      REQUEST_PATH: /${{ matrix.scenario }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      # The first parent is the baseline only if this is the pull request merged into its base.
      - run: |
          if [ "$(git rev-parse HEAD^2)" != "$PULL_REQUEST_HEAD" ]; then
            echo '::error::This job needs "on: pull_request", and a checkout with no "ref"'
            exit 1
          fi
          git worktree add ../base HEAD^
        env:
          PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq wrk
      - uses: OWNER/profsum/action/setup@REF
        with:
          allow-perf-events: true
      - run: bench/bench.sh "$SCENARIO-base=../base" "$SCENARIO-pr=."
      - uses: OWNER/profsum@REF
        with:
          captures: captures
          snapshot: ${{ matrix.scenario }}.json.gz
      - uses: actions/upload-artifact@v7
        with:
          name: snapshot-${{ matrix.scenario }}
          path: ${{ matrix.scenario }}.json.gz

  report:
    needs: measure
    # A skipped job counts as passed, so this one runs even if a scenario broke. That scenario's
    # gate then has no data.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: snapshot-*
          merge-multiple: true
          path: snapshots
      - uses: OWNER/profsum@REF
        with:
          captures: snapshots/*.json.gz
          flags: --paired
          gates: |
            cpu_us_per_req <= +5% vs arm "search-base" for "search-pr"
            cpu_us_per_req <= +5% vs arm "checkout-base" for "checkout-pr"
            errors == 0
