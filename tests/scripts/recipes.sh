#!/bin/sh
# Runs the shell in the CI recipes against stand-ins, which change nothing on this machine.
# The recipes of docs/recipes.md need toolchains, so `make test-recipes` runs those.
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

# gitlab_baseline TARGET_SHA: the commit that the recipe fetches, and what it compares with.
gitlab_baseline() {
    stand_in bin/git 'echo "$3"'
    stand_in bin/profsum 'echo "$1 $2 $3 $4"'
    sed -n '/^  script:/,/^  artifacts:/ s/^    - //p' "$recipes/gitlab-ci.yml" |
        PATH=$scratch/bin CI_MERGE_REQUEST_DIFF_BASE_SHA=fork-point \
            CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$1 /bin/sh | paste -s -d ,
}

expect 'a merge request pipeline' 'fork-point,check --against fork-point --exactly' "$(gitlab_baseline '')"
expect 'a merged-results pipeline' 'tip,check --against tip --exactly' "$(gitlab_baseline tip)"

finish recipes
