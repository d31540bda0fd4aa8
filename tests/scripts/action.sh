#!/bin/sh
# Runs action.yml with the real gh and git against a loopback mock of GitHub.
# shellcheck disable=SC2016 # backticks and dollars are meant as text
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"

python=$(python3 -c 'import sys; print(sys.executable)')
mkfifo ready
"$python" "$project/tests/action/github_mock.py" . >ready &
mock=$!
trap 'kill "$mock"; rm -rf "$scratch"' EXIT
read -r port <ready || exit
api=http://127.0.0.1:$port

mkdir bin temp 'my captures' 'my captures/baseline' 'my captures/candidate'

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$scratch/bin/$1"
    chmod +x "$scratch/bin/$1"
}
stand_in sleep 'echo "$1" >>waits'
stand_in id 'echo 1001'
stand_in sudo 'echo "$*" >>"$HOME/sudone"'
stand_in sysctl '[ "$*" = "-n kernel.perf_event_paranoid" ] && cat "$HOME/paranoid"'
echo 2 >paranoid
event=pull_request sha=abc123

echo 'main;parse 100' | tee 'my captures/baseline/cpu.folded' >'my captures/candidate/cpu.folded'
echo 'requests=1000 cpu_s=1' >'my captures/baseline/capture.txt'
echo 'requests=1000 cpu_s=2' >'my captures/candidate/capture.txt'
passing='inputs.gates=cpu_us_per_req < 5000us'
failing='inputs.gates=cpu_us_per_req <= +5% vs baseline'
: >requests

# given COMMENTS [FAULT...]: the pull request's comments as a jq program, and what goes wrong next.
given() {
    jq -n "def by(\$login; \$body): {user: {login: \$login}, body: \$body};
        def ours(\$id): by(\"github-actions[bot]\"; \"<!-- profsum:\\(\$id) -->\\nold\");
        [$1] | to_entries | map(.value + {id: (.key + 4000000001)})" >comments.json
    shift
    printf '%s\n' "$@" >faults
    : >waits
}

# action NAME=VALUE...: on pull request 7. gh has no settings, a dummy token, and the mock as its
# proxy for every other host.
action() {
    : >"$scratch/summary"
    env -i PATH="$scratch/bin:$PATH" HOME="$scratch" RUNNER_TEMP="$scratch/temp" \
        HTTP_PROXY="$api" HTTPS_PROXY="$api" GH_NO_UPDATE_NOTIFIER=1 GH_TELEMETRY=false DO_NOT_TRACK=1 \
        GITHUB_API_URL="$api" GITHUB_GRAPHQL_URL="$api/graphql" GITHUB_SERVER_URL="$api" \
        GIT_CONFIG_NOSYSTEM=1 GITHUB_EVENT_NAME="$event" GITHUB_SHA="$sha" \
        GITHUB_REPOSITORY=shop/server GITHUB_RUN_ID=42 GITHUB_STEP_SUMMARY="$scratch/summary" \
        "$python" -S "$project/tests/action/runner.py" "$project" github.token=dummy \
        github.event.pull_request.number=7 github.event.pull_request.head.sha=abc123 \
        "inputs.program=$PROFSUM" 'inputs.captures=my captures' "$@" >log 2>&1
    status=$?
}

# fork_run COMMIT: as a workflow_run event for a fork's branch.
fork_run() {
    action "$failing" github.event.pull_request.number= github.event.pull_request.head.sha= \
        "github.event.workflow_run.head_sha=$1" 'github.event.workflow_run.head_branch=faster & better' \
        github.event.workflow_run.head_repository.owner.login=visitor
}

output() { sed -n "s/^$1=//p" outputs; }
verdicts() { jq -r '[.[].body | capture("\n(### )?(?<word>\\w+)").word] | join(" ")' comments.json; }
body() { jq -r '.[0].body' comments.json; }
waits() { paste -s -d ' ' waits; }
logged() { grep -c -e "$1" log; }

# One comment for each id

given ''
action "$failing"
expect 'a failed gate is commented, and fails the action' '1 FAIL' "$status $(verdicts)"
expect 'outputs' 'fail 1 comment-4000000001' "$(output verdict) $(output status) $(output comment-url)"
expect 'headline' "### $(output headline)" "$(body | sed -n 2p)"
expect 'annotation' 1 "$(logged '^::error title=Gate failed::')"
expect 'summary' '## FAIL' "$(head -c 7 summary)"
expect 'reports' 'comment.md junit.xml report.html report.json report.md' "$(cd "$(output reports)" && echo *)"
expect 'the comment is sent whole' "$(cat "$(output reports)/comment.md")

<sub>For abc123. [Full report]($api/shop/server/actions/runs/42)</sub>" "$(body)"
action "$passing"
expect 'the next run updates it' '0 PASS' "$status $(verdicts)"
action "$failing" inputs.comment-id=def
expect 'another id has another comment' 'PASS FAIL' "$(verdicts)"

given 'by("visitor"; "<!-- profsum:default -->\nforged"), {user: null, body: "\ngone"},
    by("github-actions[bot]"; "> <!-- profsum:default -->\nquoted"),
    (range(200) | ours("other")), ours("default")'
action "$passing"
expect 'finds its own comment on the third page' 'forged gone quoted old PASS' \
    "$(verdicts | tr ' ' '\n' | uniq | paste -s -d ' ')"
expect 'and adds none' 204 "$(jq length comments.json)"

# Only when something is wrong

given ''
action "$passing" inputs.comment=on-problem
expect 'a pass starts no comment' '0 0 ' "$status $(jq length comments.json) $(output comment-url)"
action "$failing" inputs.comment=on-problem
expect 'a failure does' '1 FAIL' "$status $(verdicts)"
action "$passing" inputs.comment=on-problem
expect 'and its mending updates it' '0 PASS' "$status $(verdicts)"
given ''
action inputs.captures=nowhere inputs.comment=on-problem
expect 'an error is a problem' '2 ERROR' "$status $(verdicts)"

# GitHub's refusals

given 'ours("default")' 'GRAPHQL 200 API rate limit exceeded|X-RateLimit-Remaining=0|X-RateLimit-Reset=1' \
    'GRAPHQL 200 You have exceeded a secondary rate limit'
action "$passing"
expect "waits out GraphQL's rate limits, which have status 200" 'PASS: 1 60' "$(verdicts): $(waits)"
given 'ours("default")' 'GRAPHQL 200 Something went wrong'
action "$passing"
expect 'and posts no second comment after its other errors' '0 old 1' \
    "$status $(verdicts) $(logged '^::warning.*Something went wrong')"

given '' 'POST 403 Resource not accessible by integration'
action "$failing"
expect "a fork keeps the gate's status and the summary" '1 ## FAIL' "$status $(head -c 7 summary)"
expect 'says why, and does not wait' '1 ' "$(logged '^::warning.*not accessible.*for a fork') $(waits)"

given '' 'GET 429 Slow down|Retry-After=7' 'POST 403 You have exceeded a secondary rate limit'
action "$passing"
expect 'waits out rate limits' 'PASS: 7 60' "$(verdicts): $(waits)"
given '' 'GET 403 Spent|X-RateLimit-Remaining=0|X-RateLimit-Reset=1' \
    "GET 403 Spent|X-RateLimit-Remaining=0|X-RateLimit-Reset=$(($(date +%s) + 3000))"
action "$passing"
expect 'but not a long one, and still passes' '0 1 1' "$status $(waits) $(logged '^::warning.*Spent')"
given '' 'GET 500 Oops' 'GET 502 Oops' 'GET 503 Oops'
action "$passing"
expect 'gives up after three tries, and never posts blind' '0 5 5: ' "$status $(waits): $(verdicts)"
given '' 'POST 502 after acting'
action "$passing"
expect 'a lost answer makes no second comment' 'PASS comment-4000000001' "$(verdicts) $(output comment-url)"
given 'ours("default")' 'PATCH 404 Not Found'
action "$passing"
expect 'looks again for a comment that vanished' 'PASS: 0' "$(verdicts): $(waits)"

# Events

given ''
fork_run 0ld000
expect 'workflow_run leaves a pull request that has moved on' '1 1: ' "$status $(logged '^::notice'): $(verdicts)"
fork_run abc123
expect "workflow_run finds a fork's pull request" '1 FAIL' "$status $(verdicts)"

before=$(wc -l <requests)
action "$failing" github.event.pull_request.number=
expect 'a push is gated' 1 "$status"
action 'inputs.gates=self("nowhere") < 1%' inputs.comment=false
expect 'no data' '3 no_data' "$status $(output verdict)"
action "$passing" inputs.pull-request=7/../8
expect 'a pull request is a number' '0 1' "$status $(logged 'not a number')"
action inputs.snapshot=saved-1.json.gz inputs.flags=--arm=baseline
expect 'snapshot' '0 baseline' "$status $("$PROFSUM" saved-1.json.gz --format json | jq -r '.arms[].name')"
for wrong in inputs.build=make inputs.comment=yes 'inputs.comment-id=a --> b'; do
    action "$wrong"
    expect "refuses $wrong" '2 error 1' "$status $(output verdict) $(logged '^::error.*The input')"
done
expect 'none of these asks GitHub anything' "$before" "$(wc -l <requests)"

# Inputs

echo 'gate cpu_us_per_req > 1us for "candidate"' >'my $(touch ran).rules'
"$PROFSUM" snapshot 'my captures' --arm candidate -o saved-2.json.gz
action inputs.comment=false 'inputs.captures=saved-*.json.gz' 'inputs.rules=my $(touch ran).rules' \
    inputs.baseline=candidate 'inputs.flags=--strict
--cpus=4' 'inputs.gates=
  self(/pa.*/) > 1% for "baseline"

cpu_us_per_req < +1% vs baseline
'
expect 'lists have an item to a line, and stay text' 'cpu_us_per_req > 1us for "candidate": pass
self(/pa.*/) > 1% for "baseline": pass
cpu_us_per_req < +1% vs baseline: pass' "$(jq -r '.gates[] | "\(.gate): \(.verdict)"' "$(output reports)/report.json")"

given 'ours("default")'
action 'inputs.captures=@all 100% <b> ##[error]'
expect 'an error replaces the last verdict' '2 error ERROR' "$status $(output verdict) $(verdicts)"
expect 'and stays text in the log' '1 0' "$(logged '^::error.*100%25') $(logged '##\[')"
expect 'and in the comment' 1 "$(body | cmark-gfm --unsafe | grep -c '^<pre><code>profsum: @all 100% &lt;b&gt;')"
action inputs.program=./missing
expect 'a program that does not run is an error' '127 error' "$status $(output verdict)"

# Commits. The mock serves this history, in which each commit's `version` names it:
#
#   root - (40 more) - forked - moved - tip     main; `tip` came after GitHub made `merged`
#                         |        \
#                         |         merged      refs/pull/7/merge
#                         |        /
#                         + first - second      topic, and refs/pull/7/head
#                         + foreign             refs/pull/8/head, from a fork
#                         + dropped             on no branch, after a forced push
#   orphan                                      pages

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.com
upstream() { git -C "$scratch/git/shop/server" "$@"; }
id_of() { cat "$scratch/ids/$1"; }
mkdir ids
git init -q --bare -b main git/shop/server
ln -s server git/shop/other

# commit NAME [PARENT...]
commit() {
    name=$1
    shift
    for parent; do
        shift
        set -- "$@" -p "$(id_of "$parent")"
    done
    tree=$(printf '100644 blob %s\tversion\n' "$(echo "$name" | upstream hash-object -w --stdin)" | upstream mktree)
    upstream commit-tree "$@" -m "$name" "$tree" >"$scratch/ids/$name"
}
point() { upstream update-ref "refs/$1" "$(id_of "$2")"; }

# chain NAME PARENT: forty commits, which is more than one deepening fetches.
chain() {
    last=$(id_of "$2")
    for _ in $(seq 40); do last=$(upstream commit-tree -p "$last" -m "$1" "$last^{tree}"); done
    echo "$last" >"$scratch/ids/$1"
}

commit root
chain long root
commit forked long
commit moved forked
commit tip moved
commit first forked
commit second first
commit merged moved second
commit foreign forked
commit dropped forked
commit orphan
commit early root
# This branch merged `moved` long ago, and has a short way to `forked`, which is not the merge base.
chain far moved
commit tangled first far
point heads/main tip
point heads/topic second
point heads/pages orphan
point heads/early early
point heads/tangled tangled
point pull/7/head second
point pull/7/merge merged
point pull/8/head foreign
upstream tag -a -m v1 v1 "$(id_of moved)"

# checkout NAME [DEPTH [REPOSITORY]]: as actions/checkout leaves it with persist-credentials: false.
checkout() {
    cd "$scratch" && rm -rf checkout && git init -q --template= checkout && cd checkout || exit
    git fetch -q --no-tags --depth="${2:-1}" "$scratch/git/shop/server" "$(id_of "$1")"
    git checkout -q --detach FETCH_HEAD
    git remote add origin "$api/${3:-shop/server}"
}

stand_in recorder 'printf "%s\n" "$@" >"$HOME/arguments"
env >"$HOME/environment"
echo status=0 >>"$GITHUB_OUTPUT"
until [ "$1" = --comment ]; do shift; done
echo recorded >"$2"'

# on EVENT COMMIT NAME=VALUE...: records with a stand-in. COMMIT is the event's GITHUB_SHA.
on() {
    event=$1 sha=$(id_of "$2")
    shift 2
    rm -f "$scratch/arguments"
    action inputs.captures= inputs.comment=false inputs.run=./app inputs.program=recorder \
        github.event.pull_request.number= github.event.pull_request.head.sha= \
        github.event.repository.default_branch=main "$@"
}

# pull EVENT COMMIT HEAD OWNER NAME=VALUE...
pull() {
    pull_event=$1 pull_sha=$2 pull_head=$(id_of "$3") owner=$4
    shift 4
    on "$pull_event" "$pull_sha" github.event.pull_request.number=7 "github.event.pull_request.head.sha=$pull_head" \
        "github.event.pull_request.head.repo.full_name=${owner:+$owner/server}" \
        github.event.pull_request.base.ref=main "github.event.pull_request.base.sha=$(id_of root)" "$@"
}

# pushed REF BEFORE AFTER
pushed() { on push "$3" "github.event.ref=refs/$1" "github.event.before=$(id_of "$2")"; }
printf '%040d\n' 0 >ids/nothing

# pull_7 HEAD OWNER: what the API says of it.
pull_7() {
    printf '{"head": {"sha": "%s", "repo": {"full_name": "%s/server"}}, "base": {"ref": "main"}}' \
        "$(id_of "$1")" "$2" >"$scratch/pull.json"
}
commented() { on issue_comment tip github.event.issue.number=7 github.event.issue.pull_request.url=7 "$@"; }

# after EVENT HEAD OWNER NAME=VALUE...: a workflow_run.
after() {
    run_event=$1 run_head=$(id_of "$2") owner=$3
    shift 3
    on workflow_run tip "github.event.workflow_run.event=$run_event" "github.event.workflow_run.head_sha=$run_head" \
        "github.event.workflow_run.head_repository.full_name=$owner/server" "$@"
}

# compares BEHAVIOUR BASELINE
compares() {
    against=$(sed -n 's/^--against=//p' "$scratch/arguments" 2>&1)
    expect "$1" "0 $2 1" "$status $(git show "$against:version" 2>&1) $(grep -c -x -e --exactly "$scratch/arguments")$(grep ^::error log)"
}

# stops BEHAVIOUR PATTERN: with an error, and before anything has run.
stops() {
    expect "$1" '2 error 1 idle' \
        "$status $(output verdict) $(grep -c "^::error.*$2" log || cat log) $([ -e "$scratch/arguments" ] || echo idle)"
}

checkout merged
pull pull_request merged second shop
compares "a pull request's merge, with the base that it was made on" moved
expect 'says so, and fetches no history for it' '1 1' "$(logged '^profsum: Comparing .* merged into$') $(git rev-list --count HEAD)"
expect 'no token reaches the benchmark, or stays in the clone' '' \
    "$(grep -r -l -e dummy -e "$(printf x-access-token:dummy | base64)" "$scratch/environment" .git)"
pull pull_request merged second visitor
compares "a fork's too, whose token cannot write" moved
pull pull_request merged foreign visitor
stops 'a merge of another commit' 'ref: .*pull_request.head.sha'
pull pull_request merged second shop inputs.against=main
compares 'a branch by name, from its merge base' moved

checkout second
pull pull_request merged second shop
compares "a pull request's head, with the merge base" forked
git merge -q -s ours "$(id_of moved)"
pull pull_request merged second shop
compares 'and with the base merged into it by the job' moved
checkout second 1 visitor/server
git update-ref refs/remotes/origin/main HEAD
pull pull_request_review merged second visitor
compares "in a clone of the fork, whose main is not the base" forked
checkout second
git config "http.$api/.extraheader" "AUTHORIZATION: basic $(printf x-access-token:dummy | base64)"
pull pull_request merged second shop
compares 'with credentials that the checkout kept' forked
checkout second
pull pull_request merged second shop github.token=expired
stops 'with no way to fetch' 'contents: read'
pull pull_request merged second shop github.event.pull_request.base.ref=pages
stops 'with no common history' 'shares no history'
checkout early
pull pull_request merged early shop
compares 'a merge base that is far back' root
checkout tangled 3
pull pull_request merged tangled shop
compares 'a merge base that a shallow clone hides behind an older one' moved
checkout second 1000
pull pull_request merged second shop
compares 'a full clone' forked
expect 'stays full' false "$(git rev-parse --is-shallow-repository)"
checkout moved
pull pull_request merged moved shop
stops 'a pull request that its base holds already' 'compared with itself'

checkout tip
(cd "$scratch" && given 'ours("default")')
pull pull_request_target tip second shop inputs.comment=true
stops 'pull_request_target checks out the base' 'ref: .*pull_request.head.sha'
expect 'and the error replaces the last verdict' ERROR "$(cd "$scratch" && verdicts)"
pull pull_request_target tip second shop inputs.against=HEAD^
stops 'whatever it is compared with' 'ref: .*pull_request.head.sha'
pull pull_request_target tip second shop inputs.run= inputs.arms=a=./app
stops 'and for arms too' 'ref: .*pull_request.head.sha'
on pull_request_target tip inputs.against=HEAD^
stops 'and where the event lacks its pull request' 'which pull request'
pull_7 second shop
commented
stops 'so does issue_comment' 'ref: refs/pull/7/head'
after pull_request second shop inputs.against=HEAD^
stops 'and workflow_run' 'ref: .*workflow_run.head_sha'

checkout second
pull pull_request_target tip second shop
compares "pull_request_target with our own branch's head" forked
(cd "$scratch" && given '')
commented inputs.comment=true
compares 'issue_comment' forked
expect 'comments on its pull request' 1 "$(cd "$scratch" && body | grep -c "For $(id_of second)")"
commented github.event.issue.number=9
stops 'and must be able to read it' 'pull-requests: read'
after pull_request second shop 'github.event.workflow_run.pull_requests[0].number=7'
compares 'workflow_run' forked
after pull_request second shop 'github.event.workflow_run.pull_requests[0].number=7' \
    'github.event.workflow_run.pull_requests[1].number=9'
stops 'for two pull requests' 'Give the input "against"'
after push second shop inputs.against=HEAD^
compares 'for a push, with an input' first

checkout foreign
fork='fork.*token that may write.*on: pull_request'
pull pull_request_target tip foreign visitor
stops "a fork's code does not run on pull_request_target" "$fork"
pull pull_request_target tip foreign ''
stops 'even if the fork is gone' "$fork"
pull pull_request_target tip foreign visitor inputs.run= inputs.arms=a=./app
stops 'nor as arms' "$fork"
after pull_request foreign visitor inputs.against=main
stops 'nor on workflow_run' "$fork"
pull_7 foreign visitor
commented
stops 'nor on issue_comment' "$fork"
on workflow_dispatch tip inputs.pull-request=7
stops 'nor in a manual run for its pull request' "$fork"
on workflow_dispatch tip inputs.against=main
stops 'nor in one that only checks it out' "$fork"
checkout foreign 1 visitor/server
on workflow_dispatch tip inputs.against=main
stops 'nor in a clone of the fork' "another owner"
checkout tip
on schedule tip inputs.against=refs/pull/8/head inputs.flags=--exactly
stops 'nor as the baseline' "The baseline.*$fork"
checkout merged
pull pull_request merged second shop inputs.against=refs/pull/8/head inputs.flags=--exactly
stops 'not even of our own pull request, whose token can write' "The baseline.*$fork"

on merge_group merged "github.event.merge_group.base_sha=$(id_of moved)"
compares 'a merge group, with what is ahead of it' moved
checkout tip
on merge_group merged "github.event.merge_group.base_sha=$(id_of moved)"
stops 'and no other checkout' 'no "ref"'
pushed heads/main forked tip
compares 'a push to main, with all its commits' forked
pushed heads/main dropped tip
compares 'a forced one, with what it replaced' dropped
echo 1111111111111111111111111111111111111111 >../ids/lost
pushed heads/main lost tip
stops 'unless that is lost' 'Could not fetch 1111.*"against"'
pushed heads/main nothing tip
stops 'the first push' 'Nothing came before'
pushed heads/new nothing tip
stops 'a new branch with no commit of its own' 'compared with itself'
pushed tags/v2 nothing tip
stops 'a tag' 'Give the input "against"'
for before in nothing first dropped; do
    checkout second
    pushed heads/topic $before second
    compares "a branch answers for all its commits, pushed after $before" forked
done

on workflow_dispatch second
compares 'a manual run on a branch' forked
on workflow_dispatch second inputs.against=v1 inputs.flags=--exactly
compares 'a tag itself' moved
checkout tip
on workflow_dispatch tip
stops 'a manual run on main' 'compared with itself'
on schedule tip
stops 'a schedule' 'Give the input "against"'
on schedule tip inputs.against=origin/main
stops 'main against main' 'compared with itself'
on schedule tip inputs.against=HEAD
compares 'unless that is meant' tip
on schedule tip inputs.against=HEAD~2
compares 'an ancestor that the clone lacks' forked
on schedule tip "inputs.against=$(id_of root | cut -c -12)"
compares 'a short id' root
on schedule tip 'inputs.against=--upload-pack=$(touch ran) ##[error]
baseline=HEAD'
stops 'a name that is none' 'no commit is named'
expect 'stays text' '0 ' "$(logged '##\[') $(find . -name ran)"
on schedule tip inputs.against=HEAD^ inputs.flags=--against=HEAD
stops 'a flag that would pass the checks by' 'inputs of their own'
checkout first
on workflow_dispatch tip inputs.against=main
compares "an older commit of one of our branches" forked
checkout second 1 shop/other
on schedule tip inputs.against=main 'inputs.share=node_modules
  my data'
compares 'another repository of ours' forked
expect 'shared paths' '--share=node_modules,--share=my data' "$(grep -e --share "$scratch/arguments" | paste -s -d ,)"
rm -rf .git
on schedule tip inputs.against=main
stops 'no checkout' 'Run actions/checkout first'

# Default gates, and profsum.rules

command_used() { head -n 1 "$scratch/arguments"; }

checkout merged
pull pull_request merged second shop
expect 'a command without gates gets the default ones' check "$(command_used)"
for own in "$passing" inputs.rules=my.rules 'inputs.flags=--gate=errors == 0' inputs.flags=--rules=my.rules; do
    pull pull_request merged second shop "$own"
    expect "but not with $own" record "$(command_used)"
done
pull pull_request merged second shop inputs.benchmarks=parse
stops 'a command has no benchmarks to choose from' 'chooses from profsum.rules'

(cd "$scratch" && given 'ours("default")')
pull pull_request merged second shop inputs.run= 'inputs.captures= ' inputs.comment=true
stops 'no input and no profsum.rules, as after its removal' 'has no profsum.rules'
expect 'which replaces the last verdict' ERROR "$(cd "$scratch" && verdicts)"

: >profsum.rules
pull pull_request merged second visitor inputs.run= "$passing"
compares 'profsum.rules needs no command' moved
expect 'and keeps the default gates beside others' check "$(command_used)"
pull pull_request merged second shop inputs.run= inputs.captures=here 'inputs.benchmarks= parse  render
--run=*'
expect 'benchmarks are names, never flags' '--out=here -- parse render --run=*' \
    "$(sed -n '/^--out/,$p' "$scratch/arguments" | paste -s -d ' ')"
pull pull_request merged foreign shop inputs.run=
stops 'its checkout must be the change' 'ref: .*pull_request.head.sha'
on schedule merged inputs.run= inputs.against=HEAD^ inputs.flags=--run=./app
stops 'its flags cannot pass the checks by' 'inputs of their own'
checkout foreign
: >profsum.rules
for inputs in inputs.benchmarks= inputs.benchmarks=parse; do
    pull pull_request_target tip foreign visitor inputs.run= $inputs
    stops "a fork's profsum.rules does not run on pull_request_target, with $inputs" "$fork"
done
on workflow_dispatch tip inputs.run= inputs.benchmarks=parse inputs.captures=here
stops 'nor in a manual run that says where to record' "$fork"
rm -rf .git

# Perf events

# allowing LEVEL INPUT: prints the status, the kinds of annotation, and what sudo was asked.
allowing() {
    echo "$1" >"$scratch/paranoid"
    : >"$scratch/sudone"
    on schedule tip inputs.run= inputs.arms=a=./app ${2:+"inputs.allow-perf-events=$2"}
    echo "$status $(sed -n 's/^::\([a-z]*\) .*/\1/p' log): $(cat "$scratch/sudone")"
}
expect 'forbidden events get a notice' '0 notice: ' "$(allowing 4 '')"
expect 'that names the input' 1 "$(logged 'is 4.*allow-perf-events: true')"
expect 'which changes one setting' '0 : -n sysctl -w kernel.perf_event_paranoid=2' "$(allowing 3 true)"
expect 'where it must' '0 : ,0 : ' "$(allowing 2 ''),$(allowing -1 true)"
expect 'and is true or false' '2 error: ' "$(allowing 4 yes)"
stand_in sudo 'echo a password is required; exit 1'
expect 'a refusal is a warning' '0 warning: ' "$(allowing 4 true)"
echo 2 >"$scratch/paranoid"

# Recording, with the real profsum

checkout merged
mkdir -p .git/info vendor
printf '%s\n' vendor log outputs step-outputs >.git/info/exclude
echo shared >vendor/library

# recording NAME=VALUE...
recording() {
    : >"$scratch/ran"
    pull pull_request merged second shop "inputs.program=$PROFSUM" inputs.run= 'inputs.flags=--runs=2
--no-profile' "$@"
}
ran() { sort -u "$scratch/ran" | paste -s -d ' '; }
run='inputs.run=version=$(cat built)
echo "$PROFSUM_ARM:$version" >>"$HOME/ran"'
build='inputs.build=cp version built'
any='inputs.gates=cpu_us_per_req <= +100000% vs baseline'

recording "$run" "$build" 'inputs.gates=cpu_us_per_req > 1us' inputs.schedule=turns
expect 'each arm is its commit' 'baseline:moved candidate:merged' "$(ran)"
expect 'shows progress, and saves the runs' '2 schedule=turns' \
    "$(logged '^profsum: round') $(grep schedule "$(output captures)/baseline/run-2/capture.txt")"
expect 'and reports' "$(jq -r .verdict "$(output reports)/report.json") ##" "$(output verdict) $(head -c 2 "$scratch/summary")"
recording "$run" 'inputs.build=cp vendor/library built' "$any" inputs.share=vendor 'inputs.captures=my runs'
expect 'both trees get a shared path' '0 baseline:shared candidate:shared' "$status $(ran)"
expect 'records where it is told' 'my runs/baseline/ my runs/candidate/' "$(echo 'my runs'/*/)"
recording "$run" 'inputs.build=echo "::error::no compiler"; exit 3'
expect 'a failed build is the cause, and its log stays text' '2 error 1 1 0' \
    "$status $(output verdict) $(grep -c 'the build of' "$(output reports)/comment.md") $(logged '^  | .*no compiler') $(logged '^::error::no')"
recording 'inputs.arms=a=touch up-a; tail -f /dev/null
b=touch up-b; tail -f /dev/null' 'inputs.ready=rm up-$PROFSUM_ARM' \
    'inputs.warmup=echo "warm:$PROFSUM_ARM" >>"$HOME/ran"' 'inputs.load=echo "load:$PROFSUM_ARM" >>"$HOME/ran"'
expect 'servers as arms' '0 load:a load:b warm:a warm:b' "$status $(ran)"
recording "$run" "$build" inputs.snapshot=saved.gz
expect 'refuses to record into a snapshot' '2 1 ' "$status $(logged '^::error.*The input') $(ran)"

# The recipes for a matrix and for forks. `parse` reads forty times as much in the pull request.

cat >profsum.rules <<'RULES'
build "cp version built"
runs 5
no-profile
benchmark "parse"
  run "grep -q merged built && n=40 || n=1; head -c ${n}M /dev/zero | md5sum >/dev/null"
benchmark "render"
  run "true"
benchmark "search"
  run "test ! -e ~/broken"
gate cpu_us_per_req <= +50% vs baseline in "parse"
RULES
# Limits that no noise can reach, so that only `parse` or a lost job can keep the suite from passing.
for quantity in cpu_us_per_req wall_us_per_req rss_peak_bytes; do
    echo "gate $quantity <= +100000% vs baseline" >>profsum.rules
done

# block RECIPE KEY: the lines of that input.
block() { sed -n "/^ *$2: |/,\$ s/^            //p" "$project/examples/ci/$1"; }

# matrix_job BENCHMARKS: leaves what the last job would download in $scratch/downloads.
matrix_job() {
    recording "inputs.benchmarks=$1" inputs.flags=
    [ "$(output verdict)" = error ] || cp -R "$(output captures)/." "$scratch/downloads"
}

# last_job RECIPE CAPTURES
last_job() {
    recording "inputs.captures=$2" "inputs.rules=$(block "$1" rules)" inputs.flags= inputs.comment=true
    echo "$status $(cd "$scratch" && verdicts)"
}

(cd "$scratch" && given '')
expect 'a matrix that lost every job' '2 ERROR' "$(last_job matrix.yml "$scratch/downloads")"
touch "$scratch/broken"
matrix_job 'render search'
expect 'a job that breaks names its cause' '2 1' "$status $(logged '^::error.*search')"
rm "$scratch/broken"
matrix_job 'render search'
expect 'a job checks only its own benchmarks' '0 render/ search/' "$status $(cd "$(output captures)" && echo */)"
expect 'a lost job is no pass' '3 NO' "$(last_job matrix.yml "$scratch/downloads")"
matrix_job parse
expect 'a job fails for its slower benchmark' '1 fail' "$status $(output verdict)"
expect 'and so does the one comment' '1 FAIL' "$(last_job matrix.yml "$scratch/downloads")"
expect 'which is on the whole suite' 'parse render search' \
    "$(jq -r '[.gates[].scenario] | unique | join(" ")' "$(output reports)/report.json")"

recording inputs.flags=
expect 'with no input, all are checked' '1 1' "$status $(output headline | grep -c '^FAIL.*parse')"
recording inputs.flags= "inputs.captures=$(output captures)" "inputs.snapshot=$scratch/fork.json.gz"
expect "a fork's snapshot has the same verdict" '1 FAIL' "$(last_job fork-comment.yml "$scratch/fork.json.gz")"

mv profsum.rules other.rules
expect 'a last job without profsum.rules is no pass' '2 ERROR' "$(last_job matrix.yml "$scratch/downloads")"
recording inputs.flags= inputs.rules=other.rules inputs.benchmarks=render
expect 'another file may say what to run' '0 render/' "$status $(cd "$(output captures)" && echo */)"
cd "$scratch" || exit

expect 'gh asked for no other host' '' "$(grep -v '^[A-Z]* /' requests)"
finish action
