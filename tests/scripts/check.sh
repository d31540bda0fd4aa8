#!/bin/sh
# Tests profsum check, and the recording that a profsum.rules describes.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"

run_check() {
    : >"$CASE/events"
    "$PROFSUM" check --no-profile "$@" >"$CASE/stdout" 2>"$CASE/stderr"
    status=$?
}

# Gates that no noise can fail, for the tests that are not about a verdict.
loose='gate cpu_us_per_req <= +100000% vs baseline
gate wall_us_per_req <= +100000% vs baseline'

# project TEXT: a repository whose main has these rules, on a branch.
project() {
    repository
    printf '%s\n' "$1" >profsum.rules
    commit rules
    git checkout -q -b change
}

noted() { sort -u "$CASE/events" | joined; }
report() { jq -r "$1" "$CASE/stdout" | joined; }

scenario 'a change that sleeps'
repository
echo 'burn' >app/run
commit burn
echo 'burn; sleep 0.3' >app/run
run_check --run 'sh app/run' --format json
ends 1
check 'fails on elapsed time' 'wall_us_per_req <= +5% vs baseline' "$(report '.gates[] | select(.verdict == "fail" and .value > 50).gate')"
check 'says so first' 1 "$(report .headline | grep -c 'takes .* longer')"
check 'counts the waiting' true "$(report '.arms[1].values.wait_us_per_req > 290000 and .arms[0].values.wait_us_per_req < 100000')"
check 'has the gates of a program' 'cpu_us_per_req wall_us_per_req rss_peak_bytes' "$(report '.gates[].gate | split(" ")[0]')"
check 'leaves the working tree alone' ' M app/run' "$(git status --porcelain --ignored)"
check 'gives the same gates later' "$(report .gates)" \
    "$("$PROFSUM" .git/profsum/captures/* --rules check --format json | jq -r .gates | joined)"
"$PROFSUM" snapshot .git/profsum/captures/* -o "$CASE/saved.json.gz" >/dev/null
check 'and from a snapshot' "$(report .gates)" "$("$PROFSUM" "$CASE/saved.json.gz" --rules check --format json | jq -r .gates | joined)"

scenario 'a change that holds more memory'
repository
echo 'dd if=/dev/zero of=/dev/null bs=20M count=1' >app/run
commit small
sed -i s/20M/40M/ app/run
echo "$loose" >"$CASE/loose.rules"
run_check --run 'sh app/run' --rules "$CASE/loose.rules" --format json
ends 1
check 'says so first' 1 "$(report .headline | grep -c 'more memory')"
check "the user's gates replace the defaults" '10 100000 100000' "$(report '[.gates[].limit] | sort[]')"

scenario 'a project'
project 'build "echo all >built"
share "data"
runs 1
warmup "true"
benchmark "parse"
  run "note parse:$(cat app/version built data | xargs)"
benchmark "render"
  build "cd app && echo own >built"
  run "note render:$(cat app/built)"
  gate cpu_us_per_req <= +200000% vs baseline
'"$loose"
echo 'data' >.git/info/exclude
echo 7 >data
echo 3 >app/version
cd app || exit
run_check --format json
ends 0
check 'runs each benchmark where the file is' 'parse:2 all 7 parse:3 all 7 render:own' "$(noted)"
check "keeps a benchmark's gate to it" render "$(report '.gates[] | select(.limit == 200000).scenario')"
run_check parse --runs 2 --format json
ends 0
check 'runs only the chosen one' 'parse:2 all 7 parse:3 all 7' "$(noted)"
check 'and lets a flag win' '2 2' "$(report '.arms[].runs')"
run_check prase
ends 2 'did you mean `parse`?'
cd ..
run_check --run 'note typed:$(cat built)'
ends 0
check 'builds for a typed command too' 'typed:all' "$(noted)"
: >"$CASE/events"
record --against main --no-profile render
ends 0
check 'is for record too' 'render:own' "$(noted)"
for _ in 1 2 3; do run_check parse; done
check 'keeps the last few recordings' 5 "$(find .git/profsum/captures -mindepth 1 -maxdepth 1 | wc -l)"
check 'does not call its rules edited' 0 "$(grep -c 'edits' "$CASE/stdout")"

scenario 'a suite divided among machines'
project 'runs 2
benchmark "a"
  run "true"
benchmark "b"
  run "true"
'"$loose"
mkdir "$CASE/all"
for name in a b; do
    run_check "$name" --out "$CASE/$name"
    cp -r "$CASE/$name"/* "$CASE/all"
done
"$PROFSUM" "$CASE/all" --rules check --rules profsum.rules --format json >"$CASE/stdout"
check 'is judged as one' 'a b' "$(report '[.gates[].scenario] | unique[]')"
"$PROFSUM" "$CASE/a" --rules check --rules profsum.rules >"$CASE/stdout"
check 'and does not pass without a part' 3 $?

scenario 'a change to the rules'
project 'include "gates.rules"
run "true"
runs 1'
echo "$loose" >gates.rules
run_check --template comment
check 'shows above the fold' 1 "$(sed '/<details/,$d' "$CASE/stdout" | grep -c 'edits `gates.rules`')"
rm profsum.rules
run_check --run true --runs 1 --template comment
check 'as does their removal' 1 "$(sed '/<details/,$d' "$CASE/stdout" | grep -c 'edits `profsum.rules`')"

# refuses RULES MESSAGE
refuses() {
    scenario "the rules $1"
    project "$(printf '%b' "$1")"
    run_check
    ends 2 "$2"
}
refuses 'benchmark "a"\n  warmup "x"' 'profsum.rules:1:11: this benchmark needs an indented `run`'
refuses 'benchmark "a"\n  run "x"\n  ready "y"' 'profsum.rules:1:11: `ready` is for servers'
refuses 'run "x"\nschedule nightly' 'profsum.rules:2:10: --schedule takes both|together|turns'
refuses 'run "x"\nruns 0' 'profsum.rules:2:6: --runs must be above 0'
refuses 'run "x"\nmax-time 3d' 'profsum.rules:2:10: --max-time needs a time'
refuses 'build "make"' 'nothing says what to run'

scenario 'a repository without a default branch'
repository
git branch -m trunk
run_check --run true
ends 2 'name another with --against'
git update-ref refs/remotes/origin/trunk HEAD^
git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk
run_check --run 'note "$(cat app/version)"' --runs 1
check "takes the remote's" '1 2' "$(noted)"

stand_in wrk <<'END'
p99=2
[ "$PROFSUM_ARM" = baseline ] || p99=$(cat "$CASE/p99")
printf 'Running 1s test @ http://127.0.0.1/\n  1 threads and 1 connections\n'
printf '  Thread Stats   Avg      Stdev     Max   +/- Stdev\n    Latency     1.00ms  100.00us  90.00ms   90.00%%\n'
[ "$1" != --latency ] || printf '  Latency Distribution\n     50%%    1.00ms\n     99%%    %s.00ms\n' "$p99"
printf '  1000 requests in 1.00s, 1.00MB read\nRequests/sec:   1000.00\nTransfer/sec:      1.00MB\n'
ask true
END
stand_in harness <<'END'
printf 'goos: linux\npkg: shop\nBenchmarkParse-2\t1000\t2000 ns/op\nPASS\n'
END

scenario 'programs, servers and harnesses mixed'
project 'runs 3
benchmark "program"
  run "true"
benchmark "server"
  run "server"
  ready "ready"
  load "wrk -d1s"
benchmark "micro"
  run "harness"
'"$loose"
echo 2 >"$CASE/p99"
run_check --format json
ends 0
gates_of() { report ".gates[] | select(.scenario | startswith(\"$1\")).gate | split(\" \")[0]"; }
check "a program's gates" 'rss_peak_bytes cpu_us_per_req wall_us_per_req' "$(gates_of program)"
check "a server's" 'rss_peak_bytes error_pct rps p99_ms cpu_us_per_req' "$(gates_of server)"
check "a harness's" 'wall_us_per_req' "$(gates_of micro)"
echo 70 >"$CASE/p99"
run_check server --format json
ends 1
check 'asks wrk for the tail of latency' 'p99_ms <= +25% vs baseline guard' "$(report '.gates[] | select(.verdict == "fail").gate')"
run_check server --load 'true; wrk -d1s'
ends 2 'give it `--latency`'
check 'or says so before any round' 0 "$(grep -c 'round 1' "$CASE/stderr")"

finish check
