name: Set up profsum
description: Build profsum and put it on PATH, for later steps that run it themselves.

inputs:
  allow-perf-events:
    description: If "true", runs "sudo sysctl -w kernel.perf_event_paranoid=2" where the runner forbids the perf events that name a cause.
    default: "false"

runs:
  using: composite
  steps:
    - shell: sh
      run: '"$GITHUB_ACTION_PATH/../build.sh"'
      env:
        INPUT_PROGRAM: ""
    - shell: sh
      run: '"$GITHUB_ACTION_PATH/../perf-events.sh"'
      env:
        INPUT_ALLOW_PERF_EVENTS: ${{ inputs.allow-perf-events }}
