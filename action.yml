name: profsum
description: Check whether a change made the benchmarks slower or bigger, and keep a pull-request comment up to date.
branding:
  icon: bar-chart-2
  color: blue

# None is needed in a repository that has a profsum.rules.
inputs:
  benchmarks:
    description: The benchmarks of profsum.rules to check, with spaces or line ends between them. The default is all.
  run:
    description: Instead of those, a program or a server to record in this tree and in that of "against".
  against:
    description: A commit, branch or tag, whose merge base with the checkout is the baseline. The default follows from the event.
  build:
    description: A command that runs first, in both trees.
  share:
    description: Paths that git ignores and both trees need, such as node_modules, one to a line.
  arms:
    description: Instead of "run", the commands to compare, as NAME=COMMAND, one to a line.
  load:
    description: The load for a server that listens on $PROFSUM_PORT.
  ready:
    description: A command that succeeds once a server is ready. By default, its port must accept.
  warmup:
    description: A command that runs before each program or load, unmeasured.
  schedule:
    description: Whether arms run "together" on one CPU, in "turns", or "both", which is the default.
  allow-perf-events:
    description: If "true", runs "sudo sysctl -w kernel.perf_event_paranoid=2" where the runner forbids the perf events that name a cause.
    default: "false"
  captures:
    description: Capture directories or snapshots, one to a line, with wildcards. With "benchmarks", "run" or "arms", where to record.
  rules:
    description: Rule packs or files, one to a line.
  gates:
    description: More gates, one to a line, such as "cpu_us_per_req <= +5% vs baseline". With "run", these and "rules" replace all default gates.
  baseline:
    description: The reference arm, or a snapshot.
  flags:
    description: Other flags of profsum, one to a line, such as "--paired" or "--cpus=4".
  snapshot:
    description: Save the captures to this file, and make no report.
  comment:
    description: Whether to comment on the pull request, "true", "false" or "on-problem", which starts a comment only when something is wrong.
    default: "true"
  comment-id:
    description: Names the comment. Each use of the action on a pull request needs its own.
    default: default
  pull-request:
    description: The number of the pull request, where the event does not tell it.
  token:
    description: Writes the comment, for which it needs the permission "pull-requests" at "write".
    default: ${{ github.token }}
  program:
    description: A profsum to run instead of building one.

outputs:
  captures:
    description: The directory of the runs, if the action recorded them.
    value: ${{ steps.run.outputs.captures }}
  verdict:
    description: pass, fail, inconclusive, no_data, none (there are no gates) or error.
    value: ${{ steps.run.outputs.verdict }}
  status:
    description: The exit status of profsum, which is the action's too.
    value: ${{ steps.run.outputs.status }}
  headline:
    description: The first line of the report.
    value: ${{ steps.run.outputs.headline }}
  reports:
    description: A directory with report.md, report.json, report.html, junit.xml and comment.md.
    value: ${{ steps.run.outputs.reports }}
  comment-url:
    description: The address of the comment, if one was written.
    value: ${{ steps.comment.outputs.url }}

# Values reach the scripts through the environment alone, so that none can become shell code.
runs:
  using: composite
  steps:
    - id: commits
      shell: sh
      run: '"$GITHUB_ACTION_PATH/action/commits.sh"'
      env:
        INPUT_BENCHMARKS: ${{ inputs.benchmarks }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_ARMS: ${{ inputs.arms }}
        INPUT_CAPTURES: ${{ inputs.captures }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        HEAD_COMMIT: ${{ github.event.pull_request.head.sha }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        BASE_REF: ${{ github.event.pull_request.base.ref }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_REF: ${{ github.event.ref }}
        PUSH_BEFORE: ${{ github.event.before }}
        ISSUE_NUMBER: ${{ github.event.issue.number }}
        ISSUE_PULL_REQUEST_URL: ${{ github.event.issue.pull_request.url }}
        RUN_EVENT: ${{ github.event.workflow_run.event }}
        RUN_COMMIT: ${{ github.event.workflow_run.head_sha }}
        RUN_REPOSITORY: ${{ github.event.workflow_run.head_repository.full_name }}
        RUN_PULL_REQUEST: ${{ github.event.workflow_run.pull_requests[0].number }}
        RUN_OTHER_PULL_REQUEST: ${{ github.event.workflow_run.pull_requests[1].number }}
        JOB_TOKEN: ${{ github.token }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
    - id: build
      shell: sh
      run: '"$GITHUB_ACTION_PATH/action/build.sh"'
      env:
        INPUT_PROGRAM: ${{ inputs.program }}
    # The build and the benchmark inherit this environment, so it has no token.
    - id: run
      shell: sh
      run: '"$GITHUB_ACTION_PATH/action/run.sh"'
      env:
        PROFSUM: ${{ steps.build.outputs.program }}
        INPUT_BENCHMARKS: ${{ inputs.benchmarks }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_ARMS: ${{ inputs.arms }}
        INPUT_LOAD: ${{ inputs.load }}
        INPUT_READY: ${{ inputs.ready }}
        INPUT_WARMUP: ${{ inputs.warmup }}
        INPUT_SCHEDULE: ${{ inputs.schedule }}
        INPUT_SHARE: ${{ inputs.share }}
        INPUT_ALLOW_PERF_EVENTS: ${{ inputs.allow-perf-events }}
        BASELINE_COMMIT: ${{ steps.commits.outputs.baseline }}
        COMMITS_ERROR: ${{ steps.commits.outputs.error }}
        INPUT_CAPTURES: ${{ inputs.captures }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_GATES: ${{ inputs.gates }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_ID: ${{ inputs.comment-id }}
    - id: comment
      shell: sh
      run: '"$GITHUB_ACTION_PATH/action/comment.sh"'
      env:
        COMMENT_FILE: ${{ steps.run.outputs.comment }}
        INPUT_COMMENT: ${{ inputs.comment }}
        STATUS: ${{ steps.run.outputs.status }}
        PULL_REQUEST: ${{ inputs.pull-request || github.event.pull_request.number || steps.commits.outputs.pull-request }}
        HEAD_COMMIT: ${{ github.event.pull_request.head.sha || steps.commits.outputs.head || github.event.workflow_run.head_sha }}
        HEAD_OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
        HEAD_BRANCH: ${{ github.event.workflow_run.head_branch }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
    - id: verdict
      shell: sh
      run: 'exit "$STATUS"'
      env:
        STATUS: ${{ steps.run.outputs.status }}
