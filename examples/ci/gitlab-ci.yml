# Checks the benchmarks of profsum.rules in a merge request and in its base. The gates show among the
# merge request's tests, and the page is linked from it. Set PROFSUM_REPOSITORY and PROFSUM_REF to a
# source that you trust.
# The runner must allow perf events, or the report names no cause. A container needs CAP_PERFMON, on a
# host whose kernel.perf_event_paranoid is at most 2. Debian's 3 and Ubuntu's 4 ask for
# CAP_SYS_ADMIN instead.
performance:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  before_script:
    - apt-get update -qq
    - apt-get install -y -qq --no-install-recommends ca-certificates git make
    - git clone "$PROFSUM_REPOSITORY" /tmp/profsum
    - git -C /tmp/profsum checkout "$PROFSUM_REF"
    - make -C /tmp/profsum -j "$(nproc)" deps install
  script:
    # A merged-results pipeline builds the merge with the target's tip, and only it names that tip.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - git fetch origin "$base"
    - profsum check --against "$base" --exactly --junit junit.xml --html report.html
  artifacts:
    when: always
    expose_as: Performance report
    paths: [report.html]
    reports:
      junit: junit.xml
