# shellcheck shell=sh
# Answers questions about history in a checkout that is usually one commit deep, and fetches what
# the answers need from the repository at $remote. The caller defines `stop MESSAGE`.
# shellcheck disable=SC2154 # and $scratch, a directory

commit_of() { git rev-parse --verify --quiet --end-of-options "$1^{commit}" 2>/dev/null; }

is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }

# From the commit's own text, since git hides the parents that a shallow clone lacks.
parents_of() { git cat-file commit "$1" | sed -n '/^$/q; s/^parent //p' | paste -s -d ' ' -; }

# use_remote URL: the job's token serves where the checkout kept no credentials. It goes to GitHub
# alone, and into no file and no command line.
use_remote() {
    remote=$1
    if git config --get-urlmatch http.extraheader "$GITHUB_SERVER_URL/" | grep -qi '^authorization'; then return; fi
    count=${GIT_CONFIG_COUNT:-0}
    export "GIT_CONFIG_KEY_$count=http.$GITHUB_SERVER_URL/.extraheader" GIT_CONFIG_COUNT=$((count + 1))
    export "GIT_CONFIG_VALUE_$count=Authorization: basic $(printf 'x-access-token:%s' "$JOB_TOKEN" | base64 | tr -d '\n')"
}

# fetch OPTION [COMMIT]: the option may be empty.
fetch() {
    git fetch --quiet --no-tags --no-recurse-submodules ${1:+"$1"} -- "$remote" ${2:+"$2"} 2>"$scratch/error"
}

cannot_fetch() {
    stop "Could not fetch $1 ($(head -n 1 "$scratch/error")). The job needs the permission \"contents: read\""
}

# have COMMIT: fetches it if it is missing. A depth would make a full clone shallow.
have() {
    commit_of "$1" >/dev/null && return
    if is_shallow; then fetch --depth=1 "$1"; else fetch '' "$1"; fi
}

# deepen COMMIT: fetches more history each time, and fails once there is no more to be had.
deepen() {
    is_shallow || return
    depth=$((${depth:-4} * 8))
    [ "$depth" -le 16384 ] || return
    if [ "$depth" -lt 16384 ] && fetch "--deepen=$depth" "$1"; then return; fi
    depth=16384
    fetch --unshallow "$1" || fetch --unshallow HEAD || cannot_fetch 'the history'
}

# remote_commit REF...: sets `found` to where the first of these that exists is now. The clone's own
# idea of a branch may be an earlier job's, or a fork's.
remote_commit() {
    found=
    for ref; do
        git ls-remote -- "$remote" "$ref" "$ref^{}" >"$scratch/refs" 2>"$scratch/error" || cannot_fetch "$ref"
        found=$(REF=$ref awk '$2 == ENVIRON["REF"] || $2 == ENVIRON["REF"] "^{}" { id = $1 } END { print id }' "$scratch/refs")
        if [ -n "$found" ]; then
            have "$found" || cannot_fetch "$ref"
            return 0
        fi
    done
    return 1
}

# resolve REVISION: sets `found` to the commit that a name such as main, origin/main~2 or HEAD^ means.
resolve() {
    name=${1%%[~^]*}
    steps=${1#"$name"}
    case $name in
        origin/HEAD) remote_commit HEAD ;;
        origin/*) remote_commit "refs/heads/${name#origin/}" ;;
        *) false ;;
    esac || found=$(commit_of "$name") || remote_commit "refs/tags/$name" "refs/heads/$name" "$name" || {
        case $name in '' | *[!0-9a-f]*) return 1 ;; esac
        # Only a whole id can be fetched. A short one may be further back.
        have "$name" || true
        until found=$(commit_of "$name"); do deepen "$(commit_of HEAD)" || return; done
    }
    start=$found
    until found=$(commit_of "$start$steps"); do deepen "$start" || return; done
}

# In a shallow clone, a newer common ancestor may hide behind any cut that is not below this one.
is_cut_above() {
    is_shallow && git rev-list HEAD "$2" "^$1" | grep -q -F -f "$(git rev-parse --git-path shallow)"
}

# merge_base COMMIT: sets `found` to the newest ancestor that it shares with HEAD.
merge_base() {
    until found=$(git merge-base HEAD "$1") && ! is_cut_above "$found" "$1"; do
        deepen "$1" || return
    done
}

# is_on_a_branch COMMIT: or under a tag. GitHub also serves the commits of forks, which are neither.
is_on_a_branch() {
    git ls-remote --heads --tags -- "$remote" >"$scratch/refs" 2>"$scratch/error" || cannot_fetch 'the branches'
    cut -f 1 "$scratch/refs" | sort -u >"$scratch/tips"
    grep -q -x -F "$1" "$scratch/tips" && return
    if is_shallow; then fetch --unshallow HEAD || cannot_fetch 'the history'; fi
    fetch --stdin <"$scratch/tips" || cannot_fetch 'the branches'
    outside=$(sed 's/^/^/' "$scratch/tips" | git rev-list -n 1 --stdin "$1") && [ -z "$outside" ]
}
