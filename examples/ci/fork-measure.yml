# The first of two workflows for pull requests from forks. It runs their code, so it can write
# nothing; it checks the gates and leaves a snapshot for fork-comment.yml.
name: Performance
on: pull_request

permissions:
  contents: read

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
          rules: bench/gates.rules
          allow-perf-events: true
          comment: false
      # A failed gate needs its comment most.
      - uses: OWNER/profsum@REF
        if: ${{ !cancelled() && steps.profsum.outputs.verdict != 'error' }}
        with:
          captures: ${{ steps.profsum.outputs.captures }}
          snapshot: captures.json.gz
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: snapshot
          path: captures.json.gz
