#!/bin/sh
# Runs the shell in the CI recipes against stand-ins, which change nothing on this machine.
# shellcheck disable=SC2016 # the stand-ins expand their own arguments
set -u
recipes=$(cd "$(dirname "$0")/../../examples/ci" && pwd)
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"
mkdir bin

# stand_in PATH SCRIPT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# matrix_baseline SECOND_PARENT: the commit that the recipe checks out, or its error.
matrix_baseline() {
    stand_in bin/git "case \$1 in rev-parse) echo $1 ;; worktree) echo \"\$4\" ;; esac"
    sed -n '/- run: |/,/env:/ s/^          //p' "$recipes/matrix.yml" |
        PATH=$scratch/bin PULL_REQUEST_HEAD=change /bin/sh -e | cut -c -9
}

expect "a pull request's merge" 'HEAD^' "$(matrix_baseline change)"
expect 'any other checkout' '::error::' "$(matrix_baseline another)"

# gitlab_baseline TARGET_SHA: the commit that the recipe checks out.
gitlab_baseline() {
    stand_in bin/git '[ "$1" != worktree ] || echo "$5"'
    sed -n '/^  script:/,/bench.sh/ { /bench.sh/d; s/^    - //p; }' "$recipes/gitlab-ci.yml" |
        PATH=$scratch/bin CI_MERGE_REQUEST_DIFF_BASE_SHA=fork-point \
            CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$1 /bin/sh
}

expect 'a merge request pipeline' fork-point "$(gitlab_baseline '')"
expect 'a merged-results pipeline' tip "$(gitlab_baseline tip)"

finish recipes
