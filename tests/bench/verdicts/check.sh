# shellcheck shell=sh disable=SC2034,SC2154 # the variables are shared with run.sh
# The parts of the benchmark that judge `profsum check`, and its estimate of elapsed time.

# check_change NAME BEFORE AFTER: checks a branch that changes a script from one command to the
# other. Nothing is built, and all else is as a user has it.
check_change() {
    rm -rf project
    git init -q -b main project
    echo "exec $2" >project/bench.sh
    git -C project add bench.sh
    git -C project -c user.name=bench -c user.email=bench@example.com commit -qm Add
    printf '# A change.\nexec %s\n' "$3" >project/bench.sh
    (cd project && verb=check record "$1" --run 'exec sh bench.sh')
}

# regression_row TITLE QUANTITY BEFORE AFTER: only a failure of that quantity's gate counts.
regression_row() {
    for trial in $(seq $((${TRIALS:-20} / 2))); do
        check_change "$2-$trial" "$3" "$4"
    done
    row "$1" "map(.verdict = (.gates[] | select(.gate | startswith(\"$2\")).verdict)) | tally" "$reports/$2"-*.json
}

# fit WORKLOAD: sets the size at which a run takes about 0.3 s on this machine.
fit() {
    size=20
    for _ in 1 2; do
        record_identical fit "$1" --schedule together --runs 2 --no-profile
        size=$(jq "$size * 300000 / .arms[0].values.cpu_us_per_req | ceil" "$reports/fit.json")
    done
}

part_check() {
    export XDG_CACHE_HOME="$scratch/cache"
    kinds='C Python Node Java Go'
    for kind in $kinds; do
        fit "$kind"
        for trial in $(seq "${TRIALS:-20}"); do
            check_change "harmless-$kind-$trial" "$(command_of "$kind")" "$(command_of "$kind")"
        done
    done
    tally_heading Change
    for kind in $kinds; do
        row "harmless, $kind" tally "$reports/harmless-$kind"-*.json
    done
    row 'harmless, all' tally "$reports"/harmless-*.json
    fit C
    regression_row '+3% of CPU time' cpu_us_per_req "$(command_of C)" "$scratch/orders-c $((70 * size)) $((70 * size * 3 / 100))"
    regression_row '+10% of elapsed time, by waiting' wall_us_per_req "$scratch/shapes sleep 250 0" "$scratch/shapes sleep 250 15"
    regression_row '+20% of memory' rss_peak_bytes "$scratch/shapes work 250 19" "$scratch/shapes work 250 23"
}

# Each line has a title, the command before, and the command after.
elapsed_changes() {
    cat <<'END'
none, one thread;shapes work 300 1;shapes work 300 1
none, two threads;shapes threads 400 2 0 1;shapes threads 400 2 0 1
none, a pipeline;shapes give 200 | shapes take;shapes give 200 | shapes take
sleeps added;shapes sleep 300 0;shapes sleep 300 40
waits for the disk added;shapes sync 300 0;shapes sync 300 100
a pipeline made two steps;shapes give 200 | shapes take;shapes give 200 >blocks && shapes take <blocks
two threads made one;shapes threads 400 2 0 1;shapes threads 400 1 0 1
two threads under a lock;shapes threads 400 2 0 1;shapes threads 400 2 100 1
the same, for 70% of each 10 us;shapes threads 400 2 0 100;shapes threads 400 2 70 100
eight threads under a lock;shapes threads 400 8 0 1;shapes threads 400 8 100 1
END
}

# record_elapsed STATE: keeps each round's ratio on the clock beside the report.
record_elapsed() {
    number=0
    elapsed_changes | while IFS=';' read -r _ before after; do
        number=$((number + 1))
        PATH=$scratch:$PATH record_pair "$1-$number" "$before" "$after" --runs 8 --confidence 95 --no-profile \
            --gate 'wall_us_per_req <= +5% vs baseline'
        for round in $(seq 8); do
            sed -n 's/^wall_s=//p' "captures/baseline/run-$round/solo/capture.txt" \
                "captures/candidate/run-$round/solo/capture.txt" | jq -s '.[1] / .[0] | log'
        done | jq -s . >"$reports/$1-$number-clock.json"
    done
}

part_elapsed() {
    record_elapsed idle
    start_neighbour
    ./neighbour 2 &
    sleepers=$!
    record_elapsed busy
    kill "$sleepers"
    sleepers='' number=0
    echo '| Change | Clock, idle | Estimate, idle | Clock, busy | Estimate, busy |'
    echo '|---|---:|---:|---:|---:|'
    elapsed_changes | while IFS=';' read -r title _; do
        number=$((number + 1))
        row "$title" '(.[0] | estimate), (.[1].gates[0] | measured), (.[2] | estimate), (.[3].gates[0] | measured)' \
            "$reports/idle-$number-clock.json" "$reports/idle-$number.json" \
            "$reports/busy-$number-clock.json" "$reports/busy-$number.json"
    done
}
