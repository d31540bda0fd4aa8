#!/bin/sh
# Takes each recipe from docs/recipes.md, and runs it on a tiny project with a planted slowdown.
#
#   tests/recipes/run.sh PROFSUM
# shellcheck disable=SC2016 # backticks and dollars are meant as text
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)

# need COMMAND PACKAGE: a toolchain from elsewhere will do.
need() { command -v "$1" >/dev/null || "$project/tools/deps.sh" "$2" || exit; }
need c++ g++
need cmake cmake
need cargo cargo
need go golang-go
need python3 python3
need node nodejs
need npm npm
need javac default-jdk-headless
need wrk wrk

# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
mkdir bin
ln -s "$1" bin/profsum

export PATH="$scratch/bin:$PATH" XDG_CACHE_HOME="$scratch/cache"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.com
# Both arms get these, as they would from a developer's shell. Nothing is downloaded.
export CARGO_TARGET_DIR="$scratch/target" CARGO_NET_OFFLINE=true
export GOCACHE="$scratch/go-cache" GOFLAGS='' GOPROXY=off GOTOOLCHAIN=local XDG_CONFIG_HOME="$scratch/config"
export npm_config_cache="$scratch/npm" npm_config_offline=true npm_config_audit=false npm_config_update_notifier=false
mkdir -p config/go/telemetry
echo off >config/go/telemetry/mode

# recipe HEADING: the first block of code below it.
recipe() {
    HEADING=$1 awk '/^#/ { sub(/^#* /, ""); if ($0 == ENVIRON["HEADING"]) found = 1 }
        found && /^```/ { if (inside++) exit; next } inside' "$project/docs/recipes.md"
}

# start PROJECT: makes a repository of that folder, and enters it. Each has a line `STEPS = 1`.
start() {
    cd "$(mktemp -d "$scratch/$1.XXXXXX")" || exit
    cp -R "$project/tests/recipes/$1/." .
    echo 'the quick brown fox' >input.txt
    printf '%s\n' .venv node_modules __pycache__ >.gitignore
    git init -q -b main
}

# Commits the project as it is, and makes it do ten times the work.
slow_down() {
    git add -A
    git commit -q -m Start
    git grep -l 'STEPS.* = 1' | xargs sed -i 's/STEPS.* = 1/&0/'
}

# fails BEHAVIOUR STATUS PATTERN: the report in $scratch/report must have the pattern on top.
fails() {
    expect "$1" '1 found' "$2 $(
        if head -n 3 "$scratch/report" | tr '\n' ' ' | grep -q "^## FAIL.*$3"; then echo found; else
            head -n 5 "$scratch/report"
            tail -n 20 "$scratch/log"
        fi
    )"
}

# check_rules HEADING CAUSE: the cause must have a line. Naming it takes perf events.
check_rules() {
    recipe "$1" >profsum.rules
    slow_down
    profsum check --runs 3 >"$scratch/report" 2>"$scratch/log"
    fails "$1" $? "${2}[^ ]* (\`[^ ]*:[0-9]"
}

# check_briefly COMMAND: for recipes whose rounds are long, so only for a verdict.
check_briefly() {
    slow_down
    sh -c "$1 --runs 3" >"$scratch/report" 2>"$scratch/log"
}

start cpp
check_rules 'C or C++' checksum

start rust
check_rules Rust checksum

start go
check_rules Go Checksum

start python
python3 -m venv --without-pip .venv
# What `pip install -e .` leaves.
echo "$PWD/src" >"$(echo .venv/lib/python*/site-packages)/app.pth"
check_rules Python checksum

start node
mkdir -p node_modules
cp -R vendor/modulus node_modules
check_rules Node checksum

start java
check_rules Java checksum

start node
npm install --package-lock-only >"$scratch/log" 2>&1
recipe 'Dependencies and other ignored files' >profsum.rules
check_briefly 'profsum check --no-profile'
fails 'dependencies that each arm installs' $? 'more CPU'

start server
check_briefly "$(recipe 'Gate a pull request for a server') --no-profile"
fails 'a server' $? 'more CPU per request'
expect 'and its comment' '### FAIL' "$(sed -n 2p comment.md | cut -c -8)"

start go
check_briefly "$(recipe 'Gate a pull request for a suite')"
fails "a harness's suite" $? 'Checksum.*parser.go:[0-9]'

finish 'recipes of docs/recipes.md'
