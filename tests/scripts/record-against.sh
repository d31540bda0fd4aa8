#!/bin/sh
# Tests that profsum record --against builds and runs the right two trees.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"

against() {
    rm -rf "$CASE/out"
    : >"$CASE/events"
    record --runs 1 --no-profile --against "$@"
}

# What the arms noted, each once.
noted() { sort -u "$CASE/events" | joined; }
version='note "$PROFSUM_ARM:$(cat app/version)"'

scenario 'a subdirectory of a dirty tree'
repository
cd app || exit
echo 3 >version
against HEAD^ --build 'cp version built' --run 'note "$PROFSUM_ARM:$(cat built)"; echo ${#PWD} >>"$CASE/lengths"'
ends 0
check 'builds and runs each tree' 'baseline:1 candidate:3' "$(noted)"
check 'in paths of one length' 1 "$(sort -u "$CASE/lengths" | wc -l)"
check 'records the commits' "$(git rev-parse HEAD^) $(git rev-parse HEAD)-dirty" \
    "$(setting commit baseline/run-1) $(setting commit candidate/run-1)"
check 'changes nothing' ' M app/version 1' "$(git status --porcelain --ignored | joined) $(git worktree list | wc -l)"
check 'keeps the trees in the git directory' trees-1 "$(ls ../.git/profsum)$(find "$XDG_CACHE_HOME" -mindepth 2)"

scenario 'a branch that is behind'
repository
git checkout -q -b behind HEAD^
against main --run "$version"
ends 0 'the merge base of HEAD and `main`'
check 'meets the merge base' 'baseline:1 candidate:1' "$(noted)"
against main --exactly --run "$version"
check 'or the tip' 'baseline:2 candidate:1' "$(noted)"
git checkout -q --orphan unrelated
commit unrelated
against main --run true
ends 2 'have no merge base'

scenario 'files of every kind'
repository
echo 'data*' >.gitignore
echo 7 >data.bin
rm app/version
ln -s .gitignore link
echo true >tool && chmod +x tool
against HEAD --run 'note $PROFSUM_ARM $(find . -name .git -prune -o -type l -print -o -type f \( -perm -100 -o -name "[dv]*" \) -print | sort)'
check 'are copied unless ignored' 'baseline ./app/version candidate ./link ./tool' "$(noted)"
against HEAD --run 'cat data.bin'
ends 2 'ignores in yours: data.bin' '--share PATH'
against HEAD --run 'cat data.bin' --share data.bin
ends 0
against HEAD --run true --share app
ends 2 'git tracks `app/version`'

scenario 'a submodule, in a hook'
repository
git clone -q . "$CASE/library"
git -c protocol.file.allow=always submodule -q add "$CASE/library" lib
commit library
git tag v1
git -C lib checkout -q HEAD^
git add lib
export GIT_INDEX_FILE=.git/index GIT_DIR="$PWD/.git"
against HEAD --build 'git submodule update --init' --run 'note $(cat lib/app/version) $(git describe --tags --dirty) ${GIT_DIR-}'
unset GIT_INDEX_FILE GIT_DIR
ends 0
check "is at each arm's commit" '1 v1-dirty 2 v1' "$(noted)"
check 'and stays staged' 'M  lib' "$(git status --porcelain)"

scenario 'kept trees'
repository
echo 1 | tee a.c b.c >c.h
commit sources
build='for f in a b; do [ -e $f.o ] && [ ! $f.c -nt $f.o ] || { cat $f.c c.h >$f.o; note $PROFSUM_ARM:$f; }; done; [ ! -e cache ]'
against HEAD --build "$build" --run ': >cache'
echo 2 >a.c
against HEAD --build "$build" --run ': >cache'
ends 0
check 'rebuild only an edited source' candidate:a "$(noted)"
echo 2 >c.h
against HEAD --build "$build" --run true
check 'but all after a header' 'candidate:a candidate:b' "$(noted)"
for value in 3 4; do
    echo $value >a.c
    against HEAD --build '[ -e once ] || cp a.c once' --run 'note $(cat once)'
done
check 'or if the build misses an edit' '1 4' "$(noted)"
against HEAD --no-watch --run true --build "cd '$PWD' && '$PROFSUM' record --against HEAD --no-watch --runs 1 --no-profile --run true --out '$CASE'/\$PROFSUM_ARM"
ends 0
check 'serve one recording at a time' 'trees-1 trees-2' "$(cd .git/profsum && echo *)"

scenario 'code from outside'
repository
export TOP="$PWD"
against HEAD^ --run 'cat "$TOP/app/version"'
ends 2 'the run of `baseline` read `app/version`'
against HEAD^ --build 'cp "$TOP/app/version" .' --run true
ends 2 'the build of `baseline` read `app/version`'
for _ in first second; do
    against HEAD^ --build 'cp -u app/version "$CASE/product"' --run 'cat "$CASE/product"'
    ends 2 'both arms use the same file'
done
against HEAD^ --build 'ln -sfn "$PWD" "$CASE/installed"' --run 'cat "$CASE/installed/app/version"'
ends 2 "from the other arm's tree"
echo built >.git/info/exclude
cp /bin/true built
against HEAD^ --run '"$TOP/built"'
ends 2 'both arms run the same file'
against HEAD^ --run '"$TOP/built"' --share built
ends 0
against HEAD^ --run server --ready ready --load 'cat app/version' --requests 1
ends 0
check "is right for a server's load" '2 2' "$(cat "$CASE"/out/*/run-1/load.log | joined)"

scenario 'arms that want one file'
record --arm 'a=mkdir taken' --arm 'b=mkdir taken' --no-profile
ends 2 '--schedule turns'

finish record-against
