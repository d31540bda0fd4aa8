#!/bin/sh
# Lets the job's user open the kernel's perf events if the workflow asks for that, or else says how.
# A verdict needs none, so trouble here does not end the job.
set -eu
# shellcheck source=action/log.sh
. "$(dirname "$0")/log.sh"

readonly SETTING=kernel.perf_event_paranoid HIGHEST_THAT_ALLOWS=2
PATH=$PATH:/usr/sbin:/sbin

case $INPUT_ALLOW_PERF_EVENTS in
    true | false) ;;
    *)
        annotate error 'The input "allow-perf-events" takes true or false'
        exit 2
        ;;
esac

# The setting does not bind root. Where a container refuses root, profsum says so.
level=$(sysctl -n $SETTING 2>/dev/null) || exit 0
if [ "$level" -le $HIGHEST_THAT_ALLOWS ] || [ "$(id -u)" = 0 ]; then exit 0; fi

if [ "$INPUT_ALLOW_PERF_EVENTS" = false ]; then
    annotate notice "This runner forbids perf events ($SETTING is $level), so the report can name no cause. The input \"allow-perf-events: true\" allows them, by running: sudo sysctl -w $SETTING=$HIGHEST_THAT_ALLOWS"
elif ! answer=$(sudo -n sysctl -w $SETTING=$HIGHEST_THAT_ALLOWS 2>&1); then
    annotate warning "Could not allow perf events ($answer), so the report can name no cause. Set $SETTING=$HIGHEST_THAT_ALLOWS on the runner's host"
fi
