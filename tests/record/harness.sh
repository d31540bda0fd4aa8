# shellcheck shell=sh
# What the tests of recording share: a directory for each scenario, and stand-ins for commands.
# Source it after tests/expect.sh.
# shellcheck disable=SC2154,SC2034 # shares variables with the scripts around it

mkdir "$scratch/bin"
PATH=$scratch/bin:$PATH
export XDG_CACHE_HOME="$scratch/cache"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE

stand_in() {
    { echo '#!/bin/sh'; cat; } >"$scratch/bin/$1"
    chmod +x "$scratch/bin/$1"
}

# The stand-ins share files in $CASE: `events` lists what happened, `pids` lists the processes that
# have to be stopped, and `up-ARM` exists while that arm serves.

stand_in note <<'END'
echo "$*" >>"$CASE/events"
END

# Ends only once it has used a fifth of a second of CPU time, however busy the machine is.
stand_in burn <<'END'
ticks=$(($(getconf CLK_TCK) / 5))
while read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ </proc/$$/stat && [ $((user + system)) -lt "$ticks" ]; do :; done
END

# Has a child in a session of its own, as a daemon would.
stand_in hang <<'END'
setsid sleep 600 &
printf '%s\n' $$ $! >>"$CASE/pids"
echo 'still here' >&2
: >"$CASE/hanging"
wait
END

# server [COMMAND]: serves a request, which is a line of shell, from a pipe. It leaves a worker behind.
stand_in server <<'END'
up=$CASE/up-$PROFSUM_ARM
trap 'rm -f "$up"; exit' TERM
sleep 600 &
printf '%s\n' $$ $! >>"$CASE/pids"
note "start:$PROFSUM_ARM"
rm -f "$up.requests" "$up.answers"
mkfifo "$up.requests" "$up.answers"
exec 3<>"$up.requests" 4<>"$up.answers"
: >"$up"
while read -r request <&3; do
    eval "$request"
    echo >&4
done
END

stand_in ready <<'END'
test -e "$CASE/up-$PROFSUM_ARM"
END

# ask COMMAND: has the arm's server run it.
stand_in ask <<'END'
echo "$1" >"$CASE/up-$PROFSUM_ARM.requests"
read -r _ <"$CASE/up-$PROFSUM_ARM.answers"
END

scenario() {
    name=$1
    CASE=$(mktemp -d "$scratch/case.XXXXXX")
    cd "$CASE" || exit
    mkdir tmp
    : >pids
    : >events
    export CASE TMPDIR="$CASE/tmp"
}

# check BEHAVIOUR WANTED GOT
check() { expect "$name: $1" "$2" "$3"; }

joined() { paste -s -d ' ' -; }
events() { joined <"$CASE/events"; }

# Everything two levels down in the captures, hidden or not.
runs() { find "$CASE/out" -mindepth 2 -maxdepth 2 -printf '%P\n' 2>/dev/null | LC_ALL=C sort | joined; }

# setting KEY RUN
setting() { sed -n "s/^$1=//p" "$CASE/out/$2/capture.txt"; }

# The processes, temporary files and unfinished runs that are left.
litter() {
    while read -r pid; do ps -o stat= -o pid= -p "$pid"; done <"$CASE/pids" | grep -v '^ *Z'
    find "$CASE/tmp" -mindepth 1 2>/dev/null
    find "$CASE/out" -name '.*' 2>/dev/null
}

# eventually COMMAND...: waits for it to succeed. The limit only keeps a broken test from hanging.
eventually() {
    tries=0
    until "$@" || [ $((tries += 1)) -gt 1200 ]; do sleep 0.05; done
}

# ends STATUS [TEXT...]: also checks what must hold however a recording ends.
ends() {
    check 'status' "$1" "$status"
    shift
    for text; do
        check 'says' "$text" "$(grep -oF -m 1 -e "$text" "$CASE/stderr" || cat "$CASE/stderr")"
    done
    check 'leaves nothing behind' '' "$(litter)"
}

record() {
    case " $* " in *' --out '*) ;; *) set -- --out "$CASE/out" "$@" ;; esac
    "$PROFSUM" record "$@" >"$CASE/stdout" 2>"$CASE/stderr"
    status=$?
}

commit() {
    git add . && git -c user.name=Test -c user.email=test@example.com commit -q -m "$1"
}

# Makes and enters a repository in which app/version was 1, and is now 2.
repository() {
    git init -q -b main 'a repository with a long name'
    cd 'a repository with a long name' || exit
    mkdir app
    echo 1 >app/version
    commit first
    echo 2 >app/version
    commit second
}
