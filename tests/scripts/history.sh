#!/bin/sh
# The recipe that keeps a history in a git branch, and the times that `record` gives its runs.
set -eu
recipe=$(cd "$(dirname "$0")/../../examples/ci" && pwd)/history.sh
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

# commit DAY
commit() {
    GIT_COMMITTER_DATE="2025-03-${1}T12:00:00+02:00" git -c user.name=a -c user.email=a@localhost \
        commit -q --allow-empty -m "Day $1"
}

# measure ARM CPU_SECONDS
measure() {
    rm -rf "$scratch/captures"
    mkdir -p "$scratch/captures/$1"
    echo "requests=1000 cpu_s=$2 commit=$(git rev-parse HEAD)" >"$scratch/captures/$1/capture.txt"
    "$PROFSUM" snapshot "$scratch/captures" -o "$scratch/$1.json.gz"
}

git init -q --bare -b main origin.git
git clone -q origin.git work 2>/dev/null
cd work
commit 09
"$recipe" fetch ../snapshots
expect 'there is nothing to fetch before the first save' no "$([ -e ../snapshots ] && echo yes || echo no)"

for day in 10 11 12 13 14 15 16 17 18 19; do
    commit $day
    [ $day -ne 15 ] || slow=$(git rev-parse HEAD)
    measure main "$((1 + day / 15)).00$((day % 3))"
    "$recipe" save ../main.json.gz
done
"$recipe" save ../main.json.gz
expect 'saving leaves the tree and the branches alone' 1 "$({ git status --porcelain && git branch; } | wc -l)"
git push -q origin HEAD:main

git clone -q --depth 1 "file://$scratch/origin.git" ../shallow
mkdir ../shallow/bench
cd ../shallow/bench
"$recipe" fetch snapshots
expect 'a commit that is saved twice has one snapshot' 10 "$(find snapshots -type f | wc -l)"
expect 'a shallow clone sees the step' "step $slow" \
    "$("$PROFSUM" history snapshots --format json | jq -r '.changes[] | "\(.kind) \(.commit)"')"
for case in 2.002:pass 2.5:fail; do
    measure candidate "${case%:*}"
    expect "a pull request at ${case%:*} s is held against the commits since the step" "${case#*:}" \
        "$("$PROFSUM" "$scratch/captures" --baseline snapshots --format json \
            --gate 'cpu_us_per_req <= +5% vs baseline' | jq -r '.gates[0].verdict')"
done

# The remote turns the first push down, as it does when another job was faster.
cat >"$scratch/origin.git/hooks/pre-receive" <<'HOOK'
#!/bin/sh
! mkdir refused-once 2>/dev/null
HOOK
chmod +x "$scratch/origin.git/hooks/pre-receive"
commit 20
"$recipe" save "$scratch/main.json.gz" 2>/dev/null
"$recipe" fetch snapshots
expect 'a push that lost a race is made again' 11 "$(find snapshots -type f | wc -l)"
expect 'a remote that is gone is no empty history' failed \
    "$(HISTORY_REMOTE=$scratch/gone "$recipe" fetch other 2>/dev/null || echo failed)"

# A rebase gives commits one time, and leaves only git to tell their order.
git init -q -b main "$scratch/rebased"
(
    cd "$scratch/rebased"
    mkdir all
    for number in 1 2 3 4 5 6 7 8 9 10; do
        commit 21
        id=$(git rev-parse HEAD)
        git tag "n$number"
        mkdir -p one/main
        echo "requests=1000 cpu_s=$((1 + number / 6)).00$((number % 3)) commit=$id time=1740000000" >one/main/capture.txt
        "$PROFSUM" snapshot one -o "all/$id.json.gz"
    done
)
# in_rebased JQ_FILTER
in_rebased() { (cd "$scratch/rebased" && "$PROFSUM" history all --format json | jq -r "$1"); }
id_of() { git -C "$scratch/rebased" rev-parse "$1"; }
expect 'git orders commits of one second' "git $(id_of n6) null 0" \
    "$(in_rebased '"\(.order) \(.changes[].commit) \(.changes[].bisect) \(.doubts | length)"')"
expect 'a repository that lacks them does not, and the report says so' 1 \
    "$("$PROFSUM" history "$scratch/rebased/all" | grep -c 'the order of 10 snapshots .* is a guess')"
expect 'and so does a gate' 1 \
    "$("$PROFSUM" "$scratch/captures" --baseline "$scratch/rebased/all" --format json | jq '[.doubts[] | select(.text | test("is a guess"))] | length')"
rm "$scratch/rebased/all/$(id_of n5).json.gz"
expect 'a commit without a snapshot may have made the step' \
    "profsum bisect $(id_of n4 | cut -c 1-10) $(id_of n6 | cut -c 1-10)" "$(in_rebased '.changes[].bisect')"

before=$(date +%s)
"$PROFSUM" record --arm main=true --arm loose=true --commit "main=$(git rev-parse HEAD)" --runs 2 \
    --no-profile --schedule turns --out recorded >/dev/null 2>&1
expect 'a run of a known commit has its time' time=2025-03-20T10:00:00Z \
    "$(grep '^time=' recorded/main/run-1/capture.txt)"
recorded=$(date -d "$(sed -n 's/^time=//p' recorded/loose/run-1/capture.txt)" +%s)
expect 'any other run has the time of its recording' 1 $((recorded >= before))

finish history
