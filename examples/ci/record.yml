# Runs a pull request and its base side by side until the gate is decided. For a server, add `load`.
# Replace OWNER/profsum@REF with the repository and commit that you trust.
name: Performance
on: pull_request
permissions: { contents: read, pull-requests: write }
jobs:
  cpu:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/profsum@REF
        with:
          build: make
          run: ./app bench/input.txt
          gates: cpu_us_per_req <= +2% vs baseline
          allow-perf-events: true
