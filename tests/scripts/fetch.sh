#!/bin/sh
# Tests `profsum fetch` against profile_server.py, on loopback.
# shellcheck disable=SC2016 # backticks in the expected text are Markdown
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"
root=$scratch
mkdir bin out
unset PROXY_TOKEN http_proxy https_proxy HTTPS_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY
token='s3cret"\-token'

# This curl records its arguments; were its start-up file read, every answer would go astray.
printf '#!/bin/sh\necho "$*" >>"%s/argv"\nexec "%s" "$@"\n' "$root" "$(command -v curl)" >bin/curl
chmod +x bin/curl
echo "output = $root/astray" >.curlrc
export PATH="$root/bin:$PATH" HOME="$root" CURL_HOME="$root"

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test \
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem 2>/dev/null || exit
cat key.pem certificate.pem >server.pem

# The server lives as long as this script holds its standard input open.
mkfifo lifeline ports
python3 "$project/tests/scripts/profile_server.py" log server.pem <lifeline >ports &
exec 3>lifeline
read -r port tls_port deaf_port <ports || exit
http=http://127.0.0.1:$port https=https://127.0.0.1:$tls_port

check() {
    what=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAILED: %s\n  after: %s\n' "$what" "$last" >&2
        sed 's/^/  | /' said >&2
    fi
}

fetch() {
    last="fetch $*"
    : >log
    status=0
    "$PROFSUM" fetch "$@" >said 2>&1 || status=$?
    cat said >>all-said
}

heap() {
    url=$1
    shift
    fetch --profile_url "$url" --output_file_prefix out/p "$@"
}

has() { grep -qF -e "$2" "$1"; }
lacks() { ! has "$@"; }
holds() { [ "$(cat "$1")" = "$2" ]; }
succeeds() { check "it succeeds, saying: $1" [ "$status.$(grep -cF -e "$1" said)" = 0.1 ]; }
state() { find out -type f -exec cksum {} + | sort; }
heaviest() { "$PROFSUM" top --format json "$@" | jq -r '.functions[0] | "\(.name) \(.self)"'; }

fails() {
    check "it fails, saying: $1" [ "$status.$(grep -cF -e "$1" said)" = 2.1 ]
    check 'earlier files are untouched' [ "$(state)" = "$before" ]
}

# A heap profile

heap "$http/ok" --seconds 2m --timeout 1m
check 'a time may have a unit' has log '/ok/heap?seconds=120 '
NO_COLOR=1 script -qec "'$PROFSUM' fetch --profile_url $http/ok --output_file_prefix out/p" /dev/null >said </dev/null
check 'a terminal gets the receipt' has said 'out/p.raw.txt  '
check 'but not as Markdown' lacks said '|'
heap "$http/ok" --seconds=7
check 'a pipe gets Markdown' has said '| `out/p.raw.txt`'
succeeds 'names for 449 of its 450 addresses'
check 'it asks for the window, then for names in batches' holds log "GET $port /ok/heap?seconds=7 - 0
POST $port /ok/symbol - 200
POST $port /ok/symbol - 200
POST $port /ok/symbol - 50"
check 'it writes four files' [ "$(cd out && echo *)" = \
    'p.alloc_bytes.html p.in_use_bytes.html p.raw.txt p.symbols' ]
curl -q -s "$http/ok/heap" >expected
check 'the raw file is the answer' cmp -s expected out/p.raw.txt
check 'the map serves later, and names the calling function' \
    [ "$(heaviest out/p.raw.txt)" = 'f450() 3600' ]
check 'names are demangled' [ "$(heaviest out/p.raw.txt --metric alloc_space)" = 'db::open() 45008' ]
check 'one page is by bytes in use' has out/p.in_use_bytes.html '811,800 bytes'
check 'the other is by bytes allocated' has out/p.alloc_bytes.html '10,959,300 bytes'
check 'a name is text' has out/p.alloc_bytes.html 'db::Box&lt;script&gt;'
check 'an unknown address stands for itself' has out/p.alloc_bytes.html 0x400040
cp out/p.symbols symbols

heap "127.0.0.1:$port/ok/"
succeeds '811,800 bytes'
check 'the scheme is optional, and the window is 20 s' has log '/ok/heap?seconds=20 '
for framing in chunked unframed counted; do
    heap "$http/$framing"
    succeeds 'names for 449'
done
heap "$http/table"
check 'a table of return addresses is asked for those' [ "$(heaviest out/p.raw.txt)" = 'f450() 3600' ]
heap "$http/overflow"
succeeds "the rows hold 40400 of the header's 811800 bytes"
heap "$http/jemalloc"
succeeds 'the server does not count bytes allocated'
check 'no earlier page stays' lacks out/p.alloc_bytes.html 'db::Box'
heap "$http/stripped"
succeeds 'names for 0 of its 450 addresses'
check 'no earlier name stays' [ "$(heaviest out/p.raw.txt)" = '0x401c30 3600' ]
heap "$http/no-symbol" --no-symbols
succeeds 'no address has a name'
heap "$http/redirect?to=$http/ok"
check 'redirects are followed, also by POST' cmp -s symbols out/p.symbols

# Failures

before=$(state)
while read -r behaviour message; do
    heap "$http/$behaviour"
    fails "$message"
done <<'END'
refusal the answer is not a profile; it says `Heap profiling is only available if tcmalloc is enabled.`
html the answer is an HTML page
empty the answer is empty
idle the profile holds no samples
hang-up the connection dropped
drop the connection dropped
unframed-drop the answer is incomplete
unframed-drop-at-line the answer is incomplete
no-symbol /symbol: the server answered with status 404; it says `no such page`
symbol-refusal /symbol: the answer is not a list of symbols; it says `Heap profiling
symbol-html /symbol: the answer is an HTML page
symbol-drop /symbol: the connection dropped
symbol-unframed-drop /symbol: the answer is incomplete
END
heap "$http/redirect?to=$http/unframed-drop-at-line"
fails 'the answer is incomplete'
heap "http://127.0.0.1:$deaf_port/ok"
fails 'the request failed'
heap "$http/stall" --seconds 0 --timeout 0.2
fails 'no whole answer came within 0.2 s'
for behaviour in ok unframed endless; do
    heap "$http/$behaviour" --max-bytes $(($(wc -c <expected) - 1))
    fails 'larger than the limit'
done
heap "$http/ok" --output_file_prefix whole --max-bytes "$(wc -c <expected)"
check 'an answer at the limit is taken' cmp -s whole.raw.txt expected

# curl reads its arguments by the user's locale. localedef warns of the categories that this lacks.
printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' >comma.def
localedef -c -i comma.def "$root/comma" >/dev/null 2>&1
with_comma() { env LOCPATH="$root" LC_ALL=comma "$@"; }
check 'the locale has a decimal comma' [ "$(with_comma printf %.1f 1)" = 1,0 ]
with_comma "$PROFSUM" fetch --profile_url "$http/ok" --output_file_prefix comma --timeout 60.5 >said 2>&1
check 'a fetch works under it' cmp -s comma.in_use_bytes.html whole.in_use_bytes.html
with_comma "$PROFSUM" "$project/examples/heap" --gate 'total("inuse_space") < +2.5% vs baseline' >said
check 'and a report keeps its points' has said '62.8% more'

heap "file://$root"
fails 'must begin with http:// or https://'
heap "$http/redirect?to=ftp://127.0.0.1:$deaf_port"
fails 'redirects to a protocol that is not allowed'
heap "$http/ok/\"
output = \"out/p.raw.txt"
fails 'cannot hold spaces or control characters'
fetch --profile_url "$http/ok" --output_file_prefix out/missing/p
fails 'cannot write'
check 'the server is not troubled in vain' holds log ''
heap "$https/ok"
fails 'certificate'
export CURL_CA_BUNDLE="$root/certificate.pem"
heap "$https/redirect?to=$http/ok"
fails 'redirects to a protocol that is not allowed'

# Secrets

heap "$http/private"
fails 'status 403 (does it need a bearer token in PROXY_TOKEN?)'
export PROXY_TOKEN=s3cret-but-wrong
heap "$http/private"
fails 'bad token [token]'
heap "$http/echo"
fails 'the token [token] has expired'
PROXY_TOKEN='s3cret
header = "X: y"'
heap "$http/private"
fails 'the bearer token cannot hold'
PROXY_TOKEN=$token
heap "$https/private"
succeeds 'names for 449'
heap "$http/redirect?to=$http/private"
succeeds 'names for 449'
for elsewhere in "http://localhost:$port" "$https"; do
    heap "$http/redirect?to=$elsewhere/ok"
    succeeds 'names for 449'
    check 'a redirect takes no token elsewhere' [ "$(grep ' /ok/' log | cut -d' ' -f4 | uniq)" = - ]
done
before=$(state)
heap "$https/redirect?to=$http/ok"
fails 'redirects to a protocol that is not allowed'
loop=$http/ok
for _ in 1 2 3 4 5 6; do loop=$(jq -rn --arg to "$loop" --arg http "$http" '"\($http)/redirect/heap?to=\($to | @uri)"'); done
fetch "$loop" -o out/loop
fails 'redirects more than 5 times'
heap "http://user:s3cret@127.0.0.1:$port/ok?key=s3cret"
succeeds "\`$http/ok/heap\`"
check 'a query is passed on' has log '/ok/heap?key=s3cret&seconds=20'
cat out/* >>all-said

# Proxies. The server stands in for one, so the names under .invalid are never looked up.

export http_proxy="$http" https_proxy="$http"
for host in 127.0.0.1 127.1 LocalHost user@localhost; do
    heap "http://$host:$port/private"
    succeeds 'names for 449'
    check 'this machine is reached directly' lacks log http://
done
before=$(state)
for url in http://db.invalid/ok https://db.invalid/ok http://localhost@127.0.0.1.invalid/ok; do
    heap "$url"
    fails 'the proxy answered with status 407'
done
heap https://forbidden.invalid/ok
fails 'the proxy answered with status 403'
unset http_proxy https_proxy

# Ended by a signal, it takes curl along.

: >log
"$PROFSUM" fetch "$http/stall/heap" -o out/stalled &
fetcher=$!
until has log stall; do sleep 0.05; done
curl=$(pgrep -P $fetcher)
kill $fetcher
wait $fetcher 2>/dev/null
has_ended() {
    for _ in $(seq 200); do
        ps -o stat= -p "$1" | grep -qv Z || return 0
        sleep 0.05
    done
    return 1
}
check 'curl ends too' has_ended "$curl"

# A dump and its sidecar

dumps=tests/fixtures/memory
rm out/*
fetch "$http/private/$dumps/baseline.mp.gz" -o out/a.gz \
    --sidecar_url "$http/private/$dumps/baseline.mp.syms.gz"
succeeds '7,028,637 bytes of `MEM_TOTAL`'
check 'the dump is the answer' cmp -s "$project/$dumps/baseline.mp.gz" out/a.gz
check 'the sidecar is found' [ "$(heaviest out/a.gz)" = '@{ld-linux-x86-64.so.2+19022} 2097088' ]
before=$(state)
fetch "$http/ok/$dumps/candidate.mp.gz" -o out/a.gz
fails 'this sidecar fits only the earlier dump'
while read -r sidecar message; do
    fetch "$http/ok/$dumps/candidate.mp.gz" -o out/a.gz --sidecar_url "$http/$sidecar"
    fails "$message"
done <<END
ok/missing status 404
refusal/$dumps/candidate.mp.syms.gz the answer is not a sidecar
unframed-drop/$dumps/candidate.mp.syms.gz cut off
ok/examples/heap/baseline/shop.symbols where igprof-symbols is needed
END
fetch "$http/unframed-drop/$dumps/candidate.mp.gz" -o out/a.gz
fails 'cut off'
fetch "$http/ok/Makefile" -o out/a.gz
fails 'the answer is not a profile'
fetch "$http/ok/examples/instructions/baseline/callgrind.out.gz?signature=s3cret"
check 'a dump takes its name from the URL' [ -s callgrind.out.gz ]

check 'curl was watched' has argv --config
check 'it is given no fraction, which a locale could misread' [ -z "$(grep -E 'time[a-z]* [0-9]*[.]' argv)" ]
check 'it is asked for nothing that curl 7.81 lacks' lacks argv '%header'
check 'no secret is in its arguments' lacks argv s3cret
check 'no secret is in any output' lacks all-said s3cret

exec 3>&-
wait
finish fetch
