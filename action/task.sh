# shellcheck shell=sh
# Sets `task` to what the inputs ask for. The step that guards a recording and the step that makes it
# must agree on that.
#
#   run, arms   record these commands
#   project     record the benchmarks of profsum.rules
#   captures    report on captures that exist, or save them as a snapshot
# shellcheck disable=SC2034 # the scripts read it

if [ -n "$INPUT_RUN" ]; then
    task=run
elif [ -n "$INPUT_ARMS" ]; then
    task=arms
elif [ -n "$(items "$INPUT_BENCHMARKS")" ] || [ -z "$(items "$INPUT_CAPTURES")$INPUT_SNAPSHOT" ]; then
    task=project
else
    task=captures
fi

has_flag() { items "$INPUT_FLAGS" | grep -q -x -E -e "$1"; }
