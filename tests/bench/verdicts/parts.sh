# shellcheck shell=sh disable=SC2034,SC2154 # the variables are shared with run.sh
# The parts of the benchmark, each of which prints one table.

# hyperfine_pair WORKLOAD RUNS: hyperfine times a command, so a server's command is a wrk that stops
# after a fixed number of responses.
hyperfine_pair() {
    timed=$(command_of "$1")
    if [ "$1" = server ]; then
        port=$("$python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
        ./server "$port" &
        server=$!
        sleep 1
        kill -0 "$server"
        echo 'n = 0; function response() n = n + 1; if n == 10000 then os.exit(0) end end' >stop.lua
        timed="wrk -t1 -c4 -d60s -s stop.lua http://127.0.0.1:$port/products/1"
    fi
    hyperfine --shell none --style none --warmup 1 --runs "$2" --export-json "$reports/hyperfine-$1.json" \
        "$timed" "$timed" 2>log || { cat log >&2 && exit 2; }
    [ -z "$server" ] || kill "$server"
    server=''
}

part_noise() {
    echo '| Workload | CPU a run, ms | Together | In turn | hyperfine | In turn / together |'
    echo '|---|---:|---:|---:|---:|---:|'
    for kind in $workloads; do
        record_identical "together-$kind" "$kind" --schedule together --runs 16 --no-profile
        record_identical "turns-$kind" "$kind" --runs 16 --no-profile --schedule turns
        hyperfine_pair "$kind" 16
        row "$kind" '(.[0].arms[0].values | .cpu_us_per_req * (.requests // 1) / 1000 | round),
            ([(.[0, 1] | rounds), (.[2].results | map(.times) | log_ratios) | deviation]
                | (.[] | percent), (.[1] / .[0] | fixed(1)))' \
            "$reports/together-$kind.json" "$reports/turns-$kind.json" "$reports/hyperfine-$kind.json"
    done
}

tally_heading() {
    echo "| $1 | Recordings | Pass | Fail | Undecided | Rounds, median / most | Seconds, median / most |"
    echo '|---|---:|---:|---:|---:|---:|---:|'
}

gate() {
    echo "cpu_us_per_req <= $1 vs baseline"
}

part_gates() {
    tally_heading 'C program'
    for trial in $(seq 10); do
        record_pair "slower-$trial" './orders-c 1400 0' './orders-c 1400 14' --gate "$(gate +0.5%)" \
            --schedule together --no-profile --max-time 115
    done
    row '+1%, against a +0.5% gate' tally "$reports"/slower-*.json
}

# bias_row TITLE TRUTH NAME [FILTER]: FILTER turns the recording's log ratios into those to average.
bias_row() {
    row "$1" "\"$2\", (.[0] | rounds | ${4:-.} | length, estimate)" "$reports/$3.json"
}

# The sampled arm's CPU time would include perf's own, so each program reports its time itself.
sampling_row() {
    rm -f plain.txt sampled.txt
    record_pair sampling './orders-c 1400 0 >>plain.txt' \
        'perf record -q -N --no-bpf-event -e cpu-clock -F 999 -g -o perf.data ./orders-c 1400 0 >>sampled.txt' \
        --schedule together --runs 10 --no-profile
    paste plain.txt sampled.txt | awk '{ print log($4 / $2) }' >"$reports/sampling-ratios.json"
    row 'sampled by perf, against not sampled' '"", length, estimate' "$reports/sampling-ratios.json"
}

part_bias() {
    echo '| C program | Truth | Rounds | Measured [95%] |'
    echo '|---|---:|---:|---|'
    size=10
    plain=$(command_of C)
    record_identical order C --schedule together --runs 40 --no-profile
    bias_row 'identical arms' 0 order
    bias_row 'started second, against started first' 0 order '[to_entries[] | .value * (1 - .key % 2 * 2)]'

    long=a-name-that-is-a-good-deal-longer-than-that-of-the-other-arm
    mkdir -p "$long/$long"
    cp orders-c "$long/$long/$long"
    record long-name --arm "base=$plain" --arm "$long=$plain" --schedule together --runs 24 --no-profile
    bias_row 'a longer arm name' 0 long-name
    record_pair long-path "$plain" "$scratch/$long/$long/$long 700 0" --schedule together --runs 24 --no-profile
    bias_row 'a copy at a longer path' 0 long-path

    git init -q repository
    cp "$here/orders.c" repository
    git -C repository add orders.c
    git -C repository -c user.name=bench -c user.email=bench@example.com commit -qm Add
    (cd repository && record rebuilt --against HEAD --build 'cc -O2 -g -o orders-c orders.c' --run './orders-c 700 0' \
        --schedule together --runs 24 --no-profile)
    bias_row 'the same source built twice' 0 rebuilt

    record_pair early "$plain" './orders-c 700 350' --schedule together --runs 24 --no-profile
    bias_row 'one arm finishes early' +50% early
    sampling_row
}

# with PROFSUM COMMAND...
with() {
    usual=$profsum profsum=$1
    shift
    "$@"
    profsum=$usual
}

# The milliseconds that two shells which do nothing take to start and end.
commands_ms() {
    start_ms=$(date +%s%3N)
    for _ in $(seq 200); do sh -c :; done
    jq -n "($(date +%s%3N) - $start_ms) / 100"
}

# own_ms FLAG...: what 40 more rounds of two such shells add to a recording, less the shells.
own_ms() {
    for rounds in 5 45; do
        record_pair "own-$rounds" : : --schedule together --runs "$rounds" "$@"
    done
    jq -rs -L "$here" --argjson commands "$(commands_ms)" \
        'include "figures"; (.[1].seconds - .[0].seconds) * 1000 / 40 - $commands | fixed(1)' \
        "$reports/own-5.json" "$reports/own-45.json"
}

# own_row TITLE FLAG...
own_row() {
    printf '| %s |' "$1"
    shift
    for binary in "$profsum" ${other:+"$other"}; do
        cell=$(with "$binary" own_ms "$@")
        printf ' %s |' "$cell"
    done
    echo
}

# steadiness_rows WORKLOAD: the binaries take turns, so that they meet the same machine.
steadiness_rows() {
    kind=$1
    for turn in $(seq 12); do
        record_identical "steady-$kind-this-$turn" "$kind" --schedule together --runs 10 --no-profile
        [ -z "$other" ] ||
            with "$other" record_identical "steady-$kind-other-$turn" "$kind" --schedule together --runs 10 --no-profile
    done
    for quantity in cpu_us_per_req rss_peak_bytes; do
        row "$kind, \`$quantity\`" "range(0; length; 12) as \$first | .[\$first:\$first + 12]
            | map(rounds(\"$quantity\")[]) | deviation | percent" \
            "$reports/steady-$kind-this"-*.json ${other:+"$reports/steady-$kind-other"-*.json}
    done
}

own_heading() {
    echo "| $1 | This profsum |${other:+ The other |}"
    echo "|---|---:|${other:+---:|}"
}

# Its own time is taken on a quiet machine, and the deviations beside the neighbour.
part_own() {
    own_heading 'Own time a round, ms'
    own_row 'with profiles'
    own_row 'without profiles' --no-profile
    for _ in $(seq 1000); do
        sleep 600 &
        sleepers="$sleepers $!"
    done
    own_row 'the same, among 1,000 other processes' --no-profile
    # shellcheck disable=SC2086 # a list
    kill $sleepers
    sleepers=''
    echo
    start_neighbour
    own_heading 'Deviation of identical arms, over 120 rounds'
    size=5
    for kind in C Node Java; do
        steadiness_rows "$kind"
    done
}
