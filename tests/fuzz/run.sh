#!/bin/sh
# Runs libFuzzer on the targets in DIR, and on each format by itself.
#
#   tests/fuzz/run.sh DIR [NAME...]
#
# A NAME is a target, such as `rules`, a format, such as `perf-script`, or `gzip` or `zstd`; the
# default is all of them. Each runs for FUZZ_SECONDS (300). Its corpus, its log and any finding
# stay in DIR/work/NAME. To keep a finding as a test, copy it into tests/fuzz/inputs/TARGET.
set -eu

targets=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/../.."
formats=tests/fixtures/formats

all_names() {
    for path in "$formats"/*/ "$targets"/*_fuzz; do
        basename "$path" _fuzz
    done | grep -vx formats
    echo samply-symbols igprof-symbols address-map snapshot criterion gzip zstd
}

# Copies files into the corpus, inflated: a mutated gzip file seldom passes its checksum.
seed() {
    for file; do
        [ ! -f "$file" ] || gzip -dcf "$file" >"$corpus/$(basename "$file" .gz)"
    done
}

seed_with_sidecar() {
    { gzip -dcf "$formats/$1" && echo --sidecar-- && gzip -dcf "$formats/$2"; } >"$corpus/paired"
}

seed_corpus() {
    seed "$formats/$1"/* "tests/fuzz/inputs/$1"/* "tests/fuzz/inputs/formats/$1"-*
    case $1 in
    samply-symbols) seed_with_sidecar firefox/profile.json.gz firefox/profile.json.syms.json.gz ;;
    igprof-symbols) seed_with_sidecar igprof/pool.pp igprof/pool.pp.syms ;;
    address-map) seed_with_sidecar heap/jemalloc.heap.gz heap/jemalloc.symbols ;;
    gzip | zstd) for file in "$formats"/wrk/* "$formats"/cgroup-cpu-stat/*; do
        "$1" -c "$file" >"$corpus/$(basename "$file")"
    done ;;
    json) seed "$formats"/k6/* ;;
    rules) seed rules/* examples/*.rules ;;
    template) seed templates/*.md ;;
    esac
}

fuzz() {
    work=$targets/work/$1
    corpus=$work/corpus
    mkdir -p "$corpus"
    seed_corpus "$1"
    target=$targets/$1_fuzz
    [ -x "$target" ] || target=$targets/formats_fuzz
    if [ -z "$(ls "$corpus")" ] && [ ! -x "$targets/$1_fuzz" ]; then
        echo "fuzz: no target or format is named $1" >&2
        return 1
    fi
    most_bytes=50000
    [ "$1" != jfr ] || most_bytes=130000 # the JDK's metadata alone takes 100 kB
    if FUZZ_FORMAT=$1 "$target" -max_total_time="${FUZZ_SECONDS:-300}" -timeout=60 -max_len=$most_bytes \
        -entropic_scale_per_exec_time=1 -print_final_stats=1 -artifact_prefix="$work/" \
        "$corpus" >"$work/log" 2>&1; then
        echo "$1: $(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log") executions, no finding"
    else
        tail -n 40 "$work/log" >&2
        echo "$1: a finding; see $work/log"
        return 1
    fi
}

status=0
# shellcheck disable=SC2046 # one word for each name
[ $# -gt 0 ] || set -- $(all_names)
for name; do
    fuzz "$name" || status=1
done
exit $status
