# The first of two workflows for pull requests from forks. It runs their code, so it can write
# nothing; it checks the benchmarks of profsum.rules and leaves a snapshot for fork-comment.yml.
name: Performance
on: pull_request

permissions:
  contents: read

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
      - uses: OWNER/profsum@REF
        id: profsum
        with:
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
