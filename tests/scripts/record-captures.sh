#!/bin/sh
# Tests what counts as a recording's captures: its manifest, its commands' output, and its gates.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"

report() {
    "$PROFSUM" "$@" >stdout 2>stderr
    status=$?
}

arms() { jq -r '.arms[] | "\(.scenario // "")/\(.name):\(.runs)"' stdout | sort | joined; }
doubts() { jq -r '.doubts[].kind' stdout | sort -u | joined; }
any_cost='cpu_us_per_req <= +100000% vs baseline'

# The manifest

scenario 'names that look like others'
record --arm r1=true --arm r2=true --scenario main= --scenario logs= --runs 2 --no-profile --format json
ends 0
check 'are read as the manifest has them' 'logs/r1:2 logs/r2:2 main/r1:2 main/r2:2' "$(arms)"
check 'later too' "$(cat stdout)" "$("$PROFSUM" "$CASE/out" --format json)"

scenario 'an earlier recording in --out'
record --arm baseline=true --arm candidate=true --runs 1 --no-profile
record --arm 'main=note ran' --arm pr=true --runs 1 --no-profile
ends 2 'out/baseline holds earlier captures'
check 'is refused before anything runs' '' "$(events)"
rm -r out/baseline out/candidate
mkdir out/notes
echo 'to do' >out/notes/plan.txt
record --arm main=true --arm pr=true --runs 1 --no-profile --format json
ends 0
check 'is forgotten once its arms are gone' '/main:1 /pr:1' "$(arms)"

scenario 'folders that change later'
record --arm main=true --arm pr=true --runs 2 --no-profile
cp -R out/main out/baseline
report out
ends 2 'out/baseline: holds captures that are not of the recording'
rm -r out/baseline out/pr
report out --gate "$any_cost" --format json
ends 3
check 'an arm that is gone is missed' missing_arm "$(doubts)"
echo '{"arms": ["../main"], "scenarios": []}' >"$(echo out/recording-*.json)"
report out
ends 2 'a manifest needs'

scenario 'recordings that are put together'
record --arm main=true --arm pr=true --scenario small= --runs 1 --no-profile
mv out both
record --arm main=true --arm pr=true --scenario large= --runs 2 --no-profile
cp -R out/. both
report both --format json
check 'are read as one' 'large/main:2 large/pr:2 small/main:1 small/pr:1' "$(arms)"
rm -r out
record --arm main=true --arm pr=true --scenario large= --runs 1 --no-profile
cp -R out/. both
report both
ends 2 'both/large/main: two recordings were saved here'

# Output

scenario 'output that looks like a capture'
printf '\375\067zXZ\000\000\004' >packed
printf 'name,email\nAnn,ann@example.com\nBob,bob@example.com\n' >people
record --arm 'baseline=cat packed; cat people >&2' --arm 'candidate=echo "main;f 1"; echo "a;b"; cat people >&2' \
    --runs 2 --no-profile --gate "$any_cost" --format json
ends 0
check 'raises no doubt' '' "$(doubts)"
check 'is kept' 'main;f 1' "$(head -n 1 out/candidate/run-1/stdout.log)"
for captures in out out/candidate/run-1; do
    "$PROFSUM" snapshot "$captures" -o saved.json.gz >/dev/null 2>&1
    check "is in no snapshot of $captures" '1 0' \
        "$(gzip -dc saved.json.gz | grep -c -m 1 cpu_s) $(gzip -dc saved.json.gz | grep -c 'email\|example\|stdout')"
done

scenario "a load's output"
printf 'name,email\nAnn,ann@example.com\n' >people
record --arm a=server --ready ready --load 'cat people; cat people >&2' --requests 1 --runs 1 --no-profile
"$PROFSUM" snapshot out -o saved.json.gz >/dev/null 2>&1
check 'is in no snapshot' '1 0' "$(gzip -dc saved.json.gz | grep -c -m 1 cpu_s) $(gzip -dc saved.json.gz | grep -c email)"

scenario 'a run from before there were manifests'
mkdir -p out/a/run-1
echo 'recording=0123 schedule=turns cpu_s=1 requests=1' >out/a/run-1/capture.txt
echo 'BenchmarkParse-2 1000 2000 ns/op' >out/a/run-1/stdout.log
report out --format json
check 'still has its output read' 2 "$(jq '.arms[0].values.wall_us_per_req' stdout)"

stand_in go-test <<'END'
seq "$1" | sed 's/.*/{"level": "info", "line": &}/'
printf 'goos: linux\npkg: shop\nBenchmarkParse-2\t1000\t%s ns/op\nPASS\n' "$2"
END
for lines in 0 300 8000 50000; do
    scenario "a harness's report after $lines lines"
    record --arm "a=go-test $lines 2000" --runs 1 --no-profile --format json
    ends 0
    check 'is read' 2 "$(jq '.arms[0].values.wall_us_per_req' stdout)"
done

scenario 'reports in JSON among other output'
cat >timed <<'END'
starting
{
  "results": [{"command": "NAME", "mean": 0.5, "user": 0.25, "system": 0, "times": [0.5]}]
}
stopping
END
record --arm 'a=sed s/NAME/first/ timed; sed s/NAME/second/ timed' --runs 1 --no-profile --format json
ends 0
check 'are all read' 'first/a:1 second/a:1' "$(arms)"

scenario "the log of a failed run"
record --arm 'a=printf "name,email\nAnn,ann@example.com\nBob,bob@example.com\n"; [ $PROFSUM_ROUND = 1 ]' --runs 2 --no-profile
"$PROFSUM" snapshot out -o saved.json.gz >/dev/null 2>&1
check 'is in no snapshot' '1 0' "$(gzip -dc saved.json.gz | grep -c -m 1 cpu_s) $(gzip -dc saved.json.gz | grep -c 'failure.log\|example')"

# printed COMMAND: the doubts and the headline, where the candidate is the cheaper.
printed() {
    rm -rf "$CASE/out"
    record --against HEAD^ --run "grep -q 2 app/version || burn; $1" --runs 2 --no-profile --format json
    jq -r '([.doubts[].kind] | join(" ")), .headline' "$CASE/stdout" | joined | grep -o '^[a-z]*\|less CPU\|no gain' | joined
}

scenario 'what two builds print'
repository
check 'may be the same' 'less CPU' "$(printed 'echo same candidate')"
check 'may vary' 'less CPU' "$(printed 'cat app/version; echo $PROFSUM_ROUND')"
check 'may hold their own paths' 'less CPU' "$(printed 'echo "$PWD" $PROFSUM_ARM $PROFSUM_RUN')"
check 'must not differ steadily' 'output no gain' "$(printed 'cat app/version')"
check 'nor vanish' 'output no gain' "$(printed 'grep 1 app/version || true')"

# A harness that times only its main thread

# benchmark CPU_MS ITERATIONS
stand_in benchmark <<'END'
echo 'Benchmark      Time      CPU   Iterations'
echo "BM_Pool      $1 ms    $1 ms    $2"
END
gate='cpu_us_per_req <= +50% vs baseline'

scenario 'work outside the main thread'
record --arm 'baseline=burn; benchmark 20 1' --arm 'candidate=burn; burn; benchmark 20 1' --runs 2 --no-profile --gate "$gate" --format json
ends 3
check 'keeps the gate from passing' cpu_mismatch "$(doubts)"

scenario 'a harness that ran for longer'
record --arm 'baseline=burn; benchmark 2.00 89' --arm 'candidate=burn; burn; benchmark 2.00 140' --runs 2 --no-profile --gate "$gate" --format json
ends 0
check 'accounts for that, with its trial iterations' '' "$(doubts)"

# Rounds and gates

scenario 'rounds'
record --arm 'a=note $PROFSUM_ROUND' --runs 3 --no-profile
check 'have their numbers' '1 2 3' "$(events)"

stand_in uneven <<'END'
echo "p50_ms=$(($1 + $2 * (PROFSUM_ROUND % 2)))" >"$PROFSUM_RUN/capture.txt"
END
set -- --arm 'baseline=uneven 100 0' --schedule turns --no-profile --gate 'p50_ms <= +10% vs baseline'

scenario 'no time, and an estimate beyond the limit'
record "$@" --arm 'candidate=uneven 150 80' --max-time 0.001
ends 3
check 'says what to do' 1 "$(grep -c 'times as long with `--max-time`' stdout)"
report out --gate 'p50_ms <= +10% vs baseline'
ends 3

scenario 'no time, and an estimate within the limit'
record "$@" --arm 'candidate=uneven 90 20' --max-time 0.001
ends 0

scenario 'as many rounds as were asked for'
record "$@" --arm 'candidate=uneven 150 80' --runs 2
ends 0

# refuses MESSAGE GATE FLAG...
refuses() {
    scenario "the gate $2"
    message=$1 gate=$2
    shift 2
    record --arm 'baseline=note ran' --build 'note built' --gate "$gate" "$@"
    ends 2 "$message"
    check 'is refused before anything runs' '' "$(events)"
}

refuses 'did you mean `cpu_us_per_req`?' 'cpu_us_per_request <= 1'
refuses 'did you mean `cpu_us_per_req`?' 'cpu_ms_per_req <= 1'
refuses 'no quantity is named `memory`' 'memory <= 1'
refuses 'no bucket is named `Kernal`' 'share("Kernal") <= 1%'
refuses 'needs a second arm' "$any_cost"
refuses 'did you mean `baseline`?' 'cpu_us_per_req <= +1% vs basline' --arm b=true
refuses 'leave out `--schedule together`' 'wall_us_per_req <= +5% vs baseline' --arm b=true --schedule together

scenario 'a gate on a counter'
record --arm 'a=echo 1000,,page-faults,1000000,100.00,, >"$PROFSUM_RUN/perf-stat.csv"' --runs 2 --no-profile --gate 'page_faults_per_req <= 2000'
ends 0

finish record-captures
