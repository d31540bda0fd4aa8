#!/bin/sh
# Every format gives the same result however it was saved, and never a clean one once it is damaged.
set -eu
LC_ALL=C
export LC_ALL
formats=$(cd "$(dirname "$0")/../fixtures/formats" && pwd)
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

# What was read from standard input, and the doubts about damage. jq is slow to start, so it sees
# each distinct output once.
result() {
    "$PROFSUM" inspect - --format json >inspected 2>&1 || :
    kept="result $(cksum <inspected)"
    [ -f "$kept" ] || jq -c 'del(.notes) | .doubts |= map(select(.kind == "damage"))' <inspected 2>&1 | cksum >"$kept"
    cat "$kept"
}

as_crlf() { sed 's/$/\r/'; }
as_bom() { printf '\357\273\277' && cat; }
as_powershell() { printf '\377\376' && as_crlf | iconv -f UTF-8 -t UTF-16LE; }
as_big_endian() { iconv -f UTF-8 -t UTF-16BE; }
as_coloured() { sed 's/.*/\x1b[1;32m&\x1b[0m/'; }
as_gzip() { gzip; }
as_two_members() { head -c 50 plain | gzip && tail -c +51 plain | gzip; }
as_zstd() { zstd -q; }
as_two_frames() { head -c 50 plain | zstd -q && tail -c +51 plain | zstd -q; }
as_skippable_frame() { printf 'P*M\030\002\0\0\0ab' && zstd -q; }
as_after_noise() { printf '+ ./bench.sh --fast\n##[group]Run the benchmark\n' && cat; }
as_stamped() { sed 's/^/2026-06-07T07:39:58.2348128Z /'; }
as_padded() { cat && printf ' \n\n'; }

# cut_in_word SIZE: the file up to about that size. A cut between lines cannot always be seen.
cut_in_word() {
    head -c "$1" plain | sed -z '$s/[[:space:]]*$//'
}

corrupt() {
    head -c 40 "$1" && printf xxxx && tail -c +45 "$1"
}

for file in "$formats"/*/*; do
    name=${file#"$formats"/}
    gzip -dcf "$file" >plain
    case $name in
    *.sym* | capture/*) continue ;;
    pprof/* | perf-data/* | jfr/*) forms= ;;
    *.json.gz | *.cpuprofile.gz) forms='crlf bom powershell big_endian after_noise padded' ;;
    *) forms='crlf bom powershell big_endian coloured after_noise padded' ;;
    esac
    case $name in go-bench/* | libtest/* | catch2/* | *-text/* | wrk/* | perf-stat/*) forms="$forms stamped" ;; esac
    clean=$(result <plain)
    expect "$name is read" 0 "$("$PROFSUM" inspect plain >/dev/null; echo $?)"
    for form in $forms gzip two_members zstd two_frames skippable_frame; do
        expect "$name as $form" "$clean" "$("as_$form" <plain | result)"
    done

    # A gate that the whole file passes must not pass beside the same file, cut off or corrupt.
    rm -rf root
    mkdir -p root/whole root/damaged
    echo 'rps=1' | tee root/whole/capture.txt >root/damaged/capture.txt
    case $name in csv/*) input=csv/rps-ramp-1.csv ;; *) input=input ;; esac
    mkdir root/whole/csv root/damaged/csv
    cp plain "root/whole/$input"
    size=$(wc -c <plain)
    gzip <plain >packed
    zstd -q <plain >packed.zst
    for damage in "head -c 0 plain" "cut_in_word $((size / 3))" "cut_in_word $((size * 2 / 3))" \
        "head -c -4 packed" "corrupt packed" "head -c -4 packed.zst" "corrupt packed.zst"; do
        $damage >"root/damaged/$input"
        # These two have all their figures near the start.
        case $name:$damage in cgroup*:cut* | gnu-time*:cut*)
            [ "$(result <"root/damaged/$input")" != "$clean" ] || continue ;;
        esac
        status=0
        "$PROFSUM" root --gate 'rps > 0' >/dev/null 2>&1 || status=$?
        expect "$name after $damage" refused "$(case $status in 2 | 3) echo refused ;; *) echo $status ;; esac)"
    done
done

# As with gzip itself, what follows the last member gets a warning, unless it is padding.
for lines in 10 1000000; do
    yes 'main;work 1' | head -n $lines | gzip -1 >member
    { cat member && echo 'main;lost 5'; } >followed
    { cat member && head -c 512 /dev/zero; } >padded
    expect 'the member is read' "main;work $lines" "$("$PROFSUM" stacks followed --format folded 2>/dev/null)"
    expect 'what follows it is reported' 1 "$("$PROFSUM" top followed | grep -c 'other bytes follow the gzip data')"
    expect 'padding is not' 0 "$("$PROFSUM" top padded | grep -c 'other bytes')"
done

# A name means the same with either suffix: for a sidecar, a file known by its name, and a backup.
for tool in gzip zstd; do
    mkdir -p $tool/arm
    gzip -dcf "$formats/heap/jemalloc.heap.gz" >$tool/app.0001.heap
    cp "$formats/heap/jemalloc.symbols" $tool/app.symbols
    echo 'rps=7' >$tool/arm/capture.txt
    echo 'rps=9' >$tool/arm/capture.txt.bak
    case $tool in gzip) gzip -r gzip ;; zstd) zstd -qr --rm zstd ;; esac
    expect "a value in $tool" 0 "$("$PROFSUM" $tool/arm --gate 'rps < 8' >/dev/null; echo $?)"
done
cp "$formats/heap/jemalloc.symbols" names
named=$("$PROFSUM" stacks gzip/app.0001.heap.gz --symbols names --format folded)
expect 'a sidecar in gzip' "$named" "$("$PROFSUM" stacks gzip/app.0001.heap.gz --format folded)"
expect 'a sidecar in zstd' "$named" "$("$PROFSUM" stacks zstd/app.0001.heap.zst --format folded)"
finish encodings
