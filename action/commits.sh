#!/bin/sh
# Before a recording: decides whether the checked-out code may run, whether it is the change that the
# event is about, and what to compare it with. Sets the step's output `baseline`, or `error`.
# It is a step of its own because it has tokens, which the benchmark's step must not.
set -eu
# shellcheck source=action/log.sh
. "$(dirname "$0")/log.sh"
# shellcheck source=action/task.sh
. "$(dirname "$0")/task.sh"
# shellcheck source=action/git.sh
. "$(dirname "$0")/git.sh"

[ "$task" != captures ] || exit 0
scratch=$(mktemp -d "$RUNNER_TEMP/profsum.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export GIT_TERMINAL_PROMPT=0
event=$GITHUB_EVENT_NAME

# The next step reports it, in the comment too, so that an old verdict does not stand.
stop() {
    set_output error "$(printf '%s' "$1" | tr '\r\n' '  ')"
    exit 0
}

short() { printf '%.10s' "$1"; }
lower() { printf '%s' "$1" | tr '[:upper:]' '[:lower:]'; }

# Only on these events does GitHub give a fork's run no secrets, and a token that cannot write.
is_safe_for_forks() {
    case $event in pull_request | pull_request_review | pull_request_review_comment) ;; *) return 1 ;; esac
}

# refuse_foreign WHAT_IT_IS
refuse_foreign() {
    stop "$1, and on $event its code would run with a token that may write, and with this repository's secrets and caches. Record a fork's changes \"on: pull_request\"; fork-measure.yml and fork-comment.yml in profsum's examples/ci also comment on them"
}

# ask_about NUMBER: for the events that do not describe their pull request.
ask_about() {
    case $1 in *[!0-9]*) stop 'The input "pull-request" is not a number' ;; esac
    set_output pull-request "$1"
    GH_NO_UPDATE_NOTIFIER=1 GH_PROMPT_DISABLED=1 GH_TELEMETRY=false \
        gh api "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pulls/$1" \
        --jq '"\(.head.sha) \(.base.ref) \(.head.repo.full_name // "")"' >"$scratch/pull" 2>"$scratch/error" ||
        stop "Could not read pull request $1 ($(head -n 1 "$scratch/error")). The token needs the permission \"pull-requests: read\""
    read -r change base_branch source <"$scratch/pull"
    set_output head "$change"
    mend="ref: refs/pull/$1/head"
}

# Sets `change` to the last commit of the pull request or the run that the event is about, if any,
# `base_branch` to where it is to be merged, and `mend` to the way to check it out.
# shellcheck disable=SC2016 # the expressions are advice
find_change() {
    change='' base_branch='' source=''
    number=$INPUT_PULL_REQUEST
    if [ "$event" = workflow_run ]; then
        [ "$RUN_REPOSITORY" = "$GITHUB_REPOSITORY" ] || refuse_foreign 'The run that started this one is for a fork'
        change=$RUN_COMMIT source=$RUN_REPOSITORY mend='ref: ${{ github.event.workflow_run.head_sha }}'
        if [ "$RUN_EVENT" = pull_request ] && [ -z "$RUN_OTHER_PULL_REQUEST" ]; then number=${number:-$RUN_PULL_REQUEST}; fi
    elif [ -n "$ISSUE_PULL_REQUEST_URL" ]; then
        number=${number:-$ISSUE_NUMBER}
    fi
    if [ -n "$HEAD_COMMIT" ]; then
        change=$HEAD_COMMIT base_branch=$BASE_REF source=$HEAD_REPOSITORY
        mend='ref: ${{ github.event.pull_request.head.sha }}'
    elif [ -n "$number" ]; then
        ask_about "$number"
    fi
    case $event:$change in pull_request*:) stop 'The event does not say which pull request it is about. Give the input "pull-request"' ;; esac
    # A fork that was deleted has no name.
    if [ -n "$change" ] && [ "$source" != "$GITHUB_REPOSITORY" ] && ! is_safe_for_forks; then
        refuse_foreign 'The pull request is from a fork'
    fi
}

# The change's last commit will do, and so will its merge with the base.
check_change_is_checked_out() {
    case " $head $(parents_of HEAD) " in *" $change "*) return ;; esac
    stop "The checkout is $(short "$head"), but the change to measure on $event ends in $(short "$change"). Give actions/checkout \"$mend\""
}

# A job may check out another repository of the same owner, such as the one that a suite measures.
choose_remote() {
    origin=$(lower "$(git config --get remote.origin.url || true)")
    origin=${origin%/}
    repository=$(lower "$GITHUB_REPOSITORY")
    url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
    if [ -z "$change" ] && [ "$head" != "$GITHUB_SHA" ]; then
        case ${origin%.git} in
            '' | *[:/]"$repository") ;;
            *[:/]"${repository%/*}/"*) url=origin ;;
            *) refuse_foreign "The checkout is of another owner's repository" ;;
        esac
    fi
    use_remote "$url"
}

# check_own COMMIT ROLE
check_own() {
    if is_safe_for_forks && [ "$source" != "$GITHUB_REPOSITORY" ]; then return; fi
    [ "$1" = "$GITHUB_SHA" ] || is_on_a_branch "$1" ||
        refuse_foreign "The $2, $(short "$1"), is on no branch or tag of this repository, so it may be a fork's"
}

need_against() { stop "$1. Give the input \"against\": a branch, a tag, or a commit such as HEAD^"; }

# since_leaving COMMIT NAME
since_leaving() {
    merge_base "$1" ||
        stop "The checkout shares no history with $2. To compare the two anyway, name it in \"against\" and put --exactly in \"flags\""
    baseline=$found reason="its merge base with $2"
}

# since_branch NAME
since_branch() {
    remote_commit "refs/heads/$1" || need_against "There is no branch $1 to compare with"
    since_leaving "$found" "$1"
}

# exactly COMMIT REASON
exactly() {
    have "$1" || need_against "Could not fetch $(short "$1"), $2 ($(head -n 1 "$scratch/error"))"
    baseline=$1 reason=$2
}

baseline_of_input() {
    resolve "$INPUT_AGAINST" || stop "The input \"against\" is \"$INPUT_AGAINST\", and no commit is named so"
    if has_flag --exactly; then
        baseline=$found reason="which is $INPUT_AGAINST"
        [ "$baseline" = "$head" ] || check_own "$baseline" baseline
    else
        since_leaving "$found" "$INPUT_AGAINST"
    fi
}

# A merge's first parent differs from it by the pull request alone. The event's own base commit is
# of no use, since it may be older than what the pull request has merged.
baseline_of_pull_request() {
    parents=$(parents_of HEAD)
    if [ "$parents" = "${parents%% *} $change" ]; then
        exactly "${parents%% *}" 'the base that the pull request was merged into'
    else
        since_branch "$base_branch"
    fi
}

# A branch answers for all its commits, or a harmless push would clear the slow one before it.
baseline_of_push() {
    case $PUSH_REF in
        "refs/heads/$DEFAULT_BRANCH")
            case $PUSH_BEFORE in *[!0]*) ;; *) need_against "Nothing came before this push to $DEFAULT_BRANCH" ;; esac
            exactly "$PUSH_BEFORE" "where $DEFAULT_BRANCH was before the push"
            ;;
        refs/heads/*) since_branch "$DEFAULT_BRANCH" ;;
        *) need_against 'A tag has no base to compare with' ;;
    esac
}

baseline_of_event() {
    [ "$remote" != origin ] || need_against 'The checkout is of another repository than the event'
    case $event in push | merge_group)
        [ "$head" = "$GITHUB_SHA" ] ||
            stop "The checkout is $(short "$head"), but this $event is of $(short "$GITHUB_SHA"). Give actions/checkout no \"ref\""
        ;;
    esac
    case $event in
        push) baseline_of_push ;;
        merge_group) exactly "$QUEUE_BASE" 'what is ahead of it in the merge queue' ;;
        workflow_dispatch) since_branch "$DEFAULT_BRANCH" ;;
        *) need_against "This $event has no one base to compare with" ;;
    esac
}

# These would get past the checks.
if has_flag '--(against|run)(=.*)?'; then stop 'The input "flags" has --against or --run, which are inputs of their own'; fi
if has_flag --exactly && [ -z "$INPUT_AGAINST" ]; then stop 'The input "flags" has --exactly, which needs the input "against"'; fi

find_change
# An input may name a rule file that says what to run; then profsum tells if none does.
if [ "$task" = project ] && [ ! -e profsum.rules ] && [ -z "$(items "$INPUT_RULES")" ]; then
    stop 'Nothing says what to run, since the workspace has no profsum.rules. Run actions/checkout first, and keep that file at the top of the repository, or give the input "run", "arms" or "captures"'
fi
if ! head=$(git rev-parse --verify HEAD 2>"$scratch/error"); then
    if [ "$task" = arms ] && [ ! -e .git ]; then exit 0; fi
    stop "The workspace is not a checkout that git can read ($(head -n 1 "$scratch/error")). Run actions/checkout first, with no \"path\", on a runner that has git"
fi
choose_remote
if [ -z "$change" ]; then
    check_own "$head" checkout
elif [ "$task" != arms ] || ! is_safe_for_forks; then
    check_change_is_checked_out
    # Without a pull request, nothing vouches for the other side of a merge.
    [ -n "$base_branch" ] || [ "$head" = "$change" ] || check_own "$head" checkout
fi
[ "$task" != arms ] || exit 0

if [ -n "$INPUT_AGAINST" ]; then
    baseline_of_input
elif [ -n "$base_branch" ]; then
    baseline_of_pull_request
else
    baseline_of_event
fi
if [ "$INPUT_AGAINST" != HEAD ] && { [ "$baseline" = "$head" ] || [ "$baseline" = "$change" ]; }; then
    stop "The baseline, $(short "$baseline"), $reason, is the commit to measure, so it would be compared with itself. Check out the change, or give the input \"against\" an earlier commit, such as HEAD^. If this is meant, write \"against: HEAD\""
fi
say "Comparing $(short "$head") with $(short "$baseline"), $reason"
set_output baseline "$baseline"
