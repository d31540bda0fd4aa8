#!/bin/sh
# Past a limit the refusal is quick and clear, and trouble with the output destroys nothing.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

# Sanitizers reserve terabytes of address space, so their builds run without the limit on memory.
memory_kib=$(sh -c 'ulimit -v 1000000 && "$0" --version || exit' "$PROFSUM" >/dev/null 2>&1 && echo 1000000 || echo unlimited)

# refuses BEHAVIOUR MESSAGE ARGUMENT...: with status 2, within a gigabyte and a minute.
refuses() {
    behaviour=$1 message=$2
    shift 2
    status=0
    # shellcheck disable=SC3045 # dash and bash both have it
    (ulimit -v "$memory_kib" && exec timeout 60 "$PROFSUM" "$@") >out 2>log || status=$?
    expect "$behaviour" "2 $message" "$status $(grep -oF "$message" log || cat log)$(cat out)"
}

# accepts BEHAVIOUR ARGUMENT...
accepts() {
    behaviour=$1
    shift
    expect "$behaviour" 0 "$(timeout 60 "$PROFSUM" "$@" 2>&1 >/dev/null; echo $?)"
}

repeat() {
    yes "$1" | head -n "$2" | tr -d '\n'
}

{ echo 'P=(HEX ID=1 N=(a) T=0)' && head -c 70000000 /dev/zero | tr '\0' a; } >input
refuses 'a long line' 'input:2: the line is longer than the limit of 64 MiB' top input

# Members of a gzip file add up, which makes a large one cheap.
echo '# callgrind format' | gzip >input
{ printf '#' && head -c 33554430 /dev/zero | tr '\0' a && echo; } | gzip -9 >member
for _ in $(seq 40); do cat member; done >>input
refuses 'a gzip bomb' 'inflates past the limit' top input
echo '# callgrind format' | zstd -q >input
gzip -dc member | zstd -q >frame
for _ in $(seq 40); do cat frame; done >>input
refuses 'a zstd bomb' 'inflates past the limit' top input
echo '# callgrind format' | gzip >input
head -c 60000000 /dev/zero | tr '\0' '\n' | gzip >>input
refuses 'a gzip of line ends' 'input: inflates past the limit (50 million lines' top input
echo 'main 1' | zstd -q --long=28 >input
refuses 'a wide zstd window' 'larger than the limit of 128 MiB' top input

{ printf '{"meta":{"preprocessedProfileVersion":49},"x":' && repeat '[' 100000; } >input
refuses 'deep JSON' 'nests deeper than the limit of 200' top input

nested_report() {
    printf '{"x":%s%s,' "$(repeat '[' $(($1 - 1)))" "$(repeat ']' $(($1 - 1)))"
    tail -c +2 "$scripts/../fixtures/formats/hyperfine/two-commands.json"
}
nested_report 1000 >input
accepts "a harness's JSON at the limit" inspect input
nested_report 1001 >input
refuses 'and past it' 'input:1: the JSON nests deeper than the limit of 1000 levels' inspect input

while read -r shape most message; do
    python3 "$scripts/limit_inputs.py" "$shape" "$most" >input
    accepts "$shape at the limit" top input
    python3 "$scripts/limit_inputs.py" "$shape" $((most + 1)) >input
    refuses "$shape past it" "$message" top input
done <<END
jfr-frames 100000 too large: a stack is deeper than the limit of 100,000 frames
jfr-strings 1000000 too large: its metadata has more strings than the limit of 1,000,000
jfr-elements 1000000 too large: its metadata has more elements than the limit of 1,000,000
jfr-nesting 200 too large: a value nests deeper than the limit of 200
perf-events 256 more events than the limit of 256
END
python3 "$scripts/limit_inputs.py" perf-forks 4097 >input
refuses 'many inherited mappings' 'more mappings than the limit' top input

for sample in pprof/cpu.pb.gz k6/summary.json go-bench/one-package.txt; do
    gzip -dcf "$scripts/../fixtures/formats/$sample" | gzip >input
    for _ in $(seq 8); do cat member; done >>input
    refuses "a long $sample" 'input: larger than the limit of 256 MiB' inspect input
done

{ repeat 'f;' 100001 && echo 'g 1'; } >input.folded
refuses 'a deep stack' 'deeper than the limit of 100000 frames' top input.folded
{ repeat 'f;' 99999 && echo 'g 1'; } >input.folded
expect 'a stack at the limit' 0 "$("$PROFSUM" stacks input.folded --html page.html >/dev/null; echo $?)"

printf 'version: 1\nevents: Ir\nfn=(16777216) f\n1 1\n' >input
refuses 'a large id' 'input:3: the id is above the limit of 16777215' top input
printf 'version: 1\nevents: Ir\nfn=(16777215) f\n1 1\n' >input
expect 'an id at the limit' 0 "$("$PROFSUM" top input >/dev/null; echo $?)"
# igprof_dump ID COUNTERS
igprof_dump() {
    printf 'P=(ID=1 N=(a) T=0)\nC1 FN%s=(F0=(a)+0 N=(f))+0' "$1"
    seq "$2" | sed 's/.*/ V&=(C&):(1,1,1)/' | tr -d '\n' && echo
}
igprof_dump 16777215 256 >input
accepts 'an IgProf dump at the limits' top input
for id in 16777216 99999999999999999999; do
    igprof_dump $id 1 >input
    refuses 'a large IgProf id' 'input:2: the id is above the limit of 16777215' top input
done
igprof_dump 1 257 >input
refuses 'many IgProf counters' 'input:2: more counters than the limit of 256' top input
echo '{"exporter":"speedscope.app","profiles":[{"samples":[[4000000000]],"weights":[1]}]}' >input
refuses 'a large index' "a frame's index is missing, or above the limit" top input
printf 'version: 1\nevents: %s\n' "$(seq -f e%g -s ' ' 300)" >input
refuses 'many events' 'more events than the limit of 256' top input
printf 'a;b 9000000000000000\na;c 9000000000000000\n' >input
refuses 'a sum that would round' 'adds up past the limit of 2^53' top input
printf 'version: 1\nevents: Ir\nfn=f\n1 99999999999999999999\n' >input
refuses 'a count that would wrap' 'input:4: expected at most 1 cost' top input

for depth in $(seq 20); do echo "include \"$((depth + 1)).rules\"" >"$depth.rules"; done
refuses 'deep includes' 'includes nest deeper than the limit of 16' "$examples/heap" --rules 1.rules
{ repeat '{{if passed}}' 300 && echo; } >deep.md
refuses 'a deep template' 'deep.md:1: blocks nest deeper than the limit of 200' "$examples/heap" --template deep.md

echo "main;$(repeat a 40)! 1" >input
printf 'bucket "A"\n  when symbol /^(a|a?)+$/\n' >slow.rules
refuses 'a regex that backtracks' 'passes the limit on regex work' classify input --rules slow.rules
printf 'bucket "A"\n  when symbol /^(a+)+$/\n' >slow.rules
seq -f "main;$(repeat a 19)!%g 1" 5000 >names.folded
refuses 'a regex that is slow on many names' 'passes the limit on regex work' classify names.folded --rules slow.rules
expect 'but not on a few' 0 "$(head -n 20 names.folded | "$PROFSUM" classify - --rules slow.rules >/dev/null; echo $?)"

mkdir -p root/arm/1/2/3/4/5/6/7/8/9
cp input root/arm
refuses 'deep directories' 'directories nest deeper than the limit of 8' root

# In a run, a log of requests lies beside the profile. Members of a gzip file make it long.
mkdir -p logged/arm
echo 'main 1' >logged/arm/stacks.folded
yes 12.345,12.345,12.345,12.345,12.345,12.345,12.345,12.345 | head -n 100000 | gzip >member
write_log() {
    echo a,b,c,d,e,f,g,h | gzip
    for _ in $(seq "$1"); do cat member; done
    echo 1,1,1,1,1,1,1,99.125 | gzip
}
printf 'source "other.csv"\n  columns "g" "h"\nmeasure most "Most" max "h"\n' >log.rules
# within KIB ARGUMENT...
within() (
    # shellcheck disable=SC3045 # dash and bash both have it
    [ "$memory_kib" = unlimited ] || ulimit -v "$1"
    shift
    timeout 120 "$PROFSUM" "$@"
)
write_log 8 >logged/arm/log.csv.gz
expect 'a long CSV is read to its end, in a few times its size' 99.125 \
    "$(within 300000 logged --jobs 1 --rules log.rules --format json | jq '.arms[0].values.most')"
[ "$memory_kib" = unlimited ] || expect 'running out of memory names the file' \
    'profsum: logged/arm/log.csv.gz: out of memory while reading it' \
    "$(within 60000 logged --jobs 1 --rules log.rules 2>&1)"
write_log 48 >logged/arm/log.csv.gz
expect 'a CSV that no rule uses is not read' 0 "$(within 250000 logged --jobs 1 >/dev/null; echo $?)"
expect 'nor does inspect count its rows' 'at least' "$(within 250000 inspect logged | grep -o 'at least')"
refuses 'a CSV that is too long to use' 'log.csv.gz: larger than the limit of 256 MiB' logged --rules log.rules
refuses 'or to save' 'log.csv.gz: larger than the limit of 256 MiB' snapshot logged -o saved.json.gz

echo earlier >report.md
refuses 'a full disk' '/dev/full: cannot write: No space left on device' "$examples/heap" --markdown report.md --json /dev/full
refuses 'a missing directory' 'absent/report.json: cannot write' "$examples/heap" --markdown report.md --json absent/report.json
expect 'a quota' 2 "$( (ulimit -f 1 && "$PROFSUM" "$examples/proxies" --markdown report.md) >/dev/null 2>&1 || echo $?)"
refuses 'one file for two outputs' 'two outputs would go to this file' "$examples/heap" --html report.md --json report.md
refuses 'a new one, spelled in two ways' 'two outputs would go to this file' "$examples/heap" --html new --json root/../new
expect 'a device takes any number' 0 "$("$PROFSUM" "$examples/heap" --html /dev/null --json /dev/null >/dev/null; echo $?)"
for output in absent/output /dev/full root; do
    expect "GITHUB_OUTPUT=$output" '2 ' "$(
        GITHUB_STEP_SUMMARY=summary GITHUB_OUTPUT=$output "$PROFSUM" "$examples/heap" --github --markdown report.md >/dev/null 2>&1 ||
            echo "$? $(cat summary 2>/dev/null)"
    )"
done
GITHUB_STEP_SUMMARY=both GITHUB_OUTPUT='' "$PROFSUM" "$examples/heap" --github --comment both >/dev/null 2>&1
expect 'a file can be replaced and added to' 'profsum:default ## Method' "$(grep -o -e profsum:default -e '## Method' both | xargs)"

# The page is larger than a pipe holds, so profsum is amid its outputs once the pipe is open.
mkfifo pipe
"$PROFSUM" "$examples/proxies" --markdown report.md --html pipe >/dev/null &
exec 3<pipe
kill -TERM $!
status=0
wait $! 2>/dev/null || status=$?
exec 3<&-
expect 'SIGTERM ends a write that is stuck' 143 "$status"
expect 'the earlier report stays, and no draft does' 'report.md earlier' "$(ls report.md*) $(cat report.md)"
expect 'a full standard output' 2 "$("$PROFSUM" "$examples/heap" >/dev/full 2>/dev/null || echo $?)"

{ "$PROFSUM" "$examples/../tests/fixtures/drift" --gate 'rps < 1' --format html 2>log || echo $? >status; } | true
expect 'a closed pipe changes no verdict' 1 "$(cat status log)"

# Root reads any file, so a link that leads nowhere stands for an unreadable one.
mkdir -p unreadable/arm
cp input unreadable/arm
ln -s absent unreadable/arm/perf-script.txt
refuses 'an unreadable input' 'perf-script.txt: cannot read' unreadable

expect 'a terminal shows progress' 'MB read' "$(
    script -qec "{ sleep 2.5; cat input; } | '$PROFSUM' top - >/dev/null" /dev/null </dev/null | grep -o 'MB read' | uniq
)"
expect 'a log does not' '' "$({ sleep 1.2 && cat input; } | "$PROFSUM" top - 2>&1 >/dev/null)"

finish limits
