#!/bin/sh
# Tests what `profsum mcp` puts on the wire: revisions, and messages that arrive during a long call.
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"

# stateless METHOD VERSION FILTER [PARAMS]: filters the answer to one request.
stateless() {
    jq -nc --arg method "$1" --arg version "$2" "{jsonrpc: \"2.0\", id: 1, method: \$method, params: {_meta: {
        \"io.modelcontextprotocol/protocolVersion\": \$version,
        \"io.modelcontextprotocol/clientCapabilities\": {}}, ${4:-}}}" | "$PROFSUM" mcp | jq -c "$3"
}

new=2026-07-28
expect 'discovery' '["2026-07-28",{"tools":{}},"complete","public",true,"profsum"]' "$(
    stateless server/discover $new '.result | [.supportedVersions[0], .capabilities, .resultType,
        .cacheScope, .ttlMs > 0, ._meta["io.modelcontextprotocol/serverInfo"].name]'
)"
expect 'the list of tools' '[10,"complete","public"]' \
    "$(stateless tools/list $new '.result | [(.tools | length), .resultType, .cacheScope]')"
expect 'tools that can lose a profile say so' '["load_igprof","drop_igprof"]' \
    "$(stateless tools/list $new '[.result.tools[] | select(.annotations.destructiveHint).name]')"
expect 'a call' '[false,"complete"]' \
    "$(stateless tools/call $new '.result | [.isError, .resultType]' 'name: "list_igprof"')"
expect 'an unknown revision' '[-32022,"2099-01-01","2026-07-28"]' \
    "$(stateless tools/list 2099-01-01 '.error | [.code, .data.requested, .data.supported[0]]')"
expect 'a method that the revision removed' -32601 "$(stateless ping $new .error.code)"
expect 'a request without its metadata' -32602 \
    "$(echo '{"jsonrpc":"2.0","id":1,"method":"server/discover"}' | "$PROFSUM" mcp | jq .error.code)"
expect 'a handshake offers no revision that has none' '"2025-11-25"' "$(
    echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2026-07-28"}}' |
        "$PROFSUM" mcp | jq .result.protocolVersion
)"
expect 'more requests than can wait are all answered, in order' "$(seq 300)" "$(
    seq -f '{"jsonrpc":"2.0","id":%g,"method":"tools/call","params":{"name":"list_igprof"}}' 300 |
        "$PROFSUM" mcp | jq .id
)"

# ping_with LEVELS BYTES: the answer to a ping that nests so deep, and is padded to that length.
ping_with() {
    brackets=$(printf "%$(($1 - 1))s" '')
    printf "%-$2s\n" "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\",\"x\":$(echo "$brackets" | tr ' ' '[')$(echo "$brackets" | tr ' ' ']')}" |
        "$PROFSUM" mcp | jq -cr '.result // .error.message'
}
expect 'a request at the limits' '{}' "$(ping_with 200 1048576)"
expect 'a longer one' 'the message is longer than the limit of 1 MiB' "$(ping_with 200 1048577)"
expect 'a deeper one' 'the message nests deeper than the limit of 200 levels' "$(ping_with 201 1)"
echo 'main 1' >one.folded
expect 'past 100 profiles, one can only be replaced' '[101,"100 profiles are loaded; drop one first"]' "$(
    for id in $(seq 101) 1; do
        printf '{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"load_igprof","arguments":{"url":"one.folded","name":"%d"}}}\n' "$id" "$id"
    done | "$PROFSUM" mcp | jq -c 'select(.result.isError) | [.id, .result.content[0].text]'
)"

# Each server lives as long as this script holds its standard input open.
mkfifo lifeline ports requests answers
python3 "$project/tests/scripts/profile_server.py" log <lifeline >ports &
exec 3>lifeline
read -r port _ <ports || exit
timeout 60 "$PROFSUM" mcp <requests >answers &
exec 4>requests 5<answers

send() { echo "{\"jsonrpc\":\"2.0\",$1}" >&4; }
load() {
    send "\"id\":$1,\"method\":\"tools/call\",\"params\":{\"name\":\"load_igprof\",\"arguments\":{\"url\":\"http://127.0.0.1:$port/$2\"}}"
}
cancel() { send "\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":$1}"; }
next_answer() { read -r line <&5 && printf '%s\n' "$line" | jq -c '[.id, .result.isError]'; }

: >log
load 1 stall/heap
load 2 never/heap
load '"1"' ok/heap
for _ in $(seq 600); do grep -q stall log || sleep 0.05; done
send '"id":4,"method":"ping"'
expect 'a ping overtakes a long call' '[4,null]' "$(next_answer)"
cancel 99
cancel 2
cancel 1
expect 'cancelled calls get no answer, and the next one runs' '["1",false]' "$(next_answer)"
expect 'a call that was cancelled while it waited never starts' 0 "$(grep -c never log)"
exec 3>&- 4>&-
expect 'nothing else is said' '' "$(cat <&5)"
wait

finish mcp
