# The second of two workflows for pull requests from forks. It can write, so it takes nothing from
# the fork but a snapshot, and makes the comment itself with the default branch's rules.
name: Performance comment
on:
  workflow_run:
    workflows: [Performance]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

concurrency:
  group: ${{ github.workflow }}-${{ github.event.workflow_run.head_sha }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Outside the checkout, where the fork's files can replace nothing.
      - uses: actions/download-artifact@v8
        continue-on-error: true # without a snapshot, the comment says that there is no report
        with:
          name: snapshot
          path: ${{ runner.temp }}/snapshot
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: OWNER/profsum@REF
        continue-on-error: true # the pull request has its status from the first workflow
        with:
          captures: ${{ runner.temp }}/snapshot/captures.json.gz
          rules: |
            check
            profsum.rules
