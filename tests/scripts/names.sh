#!/bin/sh
# Any name stays text. Seeded random names, made of all that means something in Markdown, HTML or
# XML, go in as functions, buckets and titles, and independent parsers must give them back.
set -eu

# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"
LC_ALL=C
export LC_ALL
count=400

cat >pieces <<'END'
` `` ``` | \| \ \\ * ** _ __ ~ ~~ $ $$ # ## ##[ [ ] ]( ][ ]: ![ [^ [x] ( ) < > <b> </b> <!-- -->
</code> </script> <![CDATA[ ]]> <? & &amp; &#35; " ' - --- + = === 1. 2) : :: :// / @ @a a@b.co
www. http://a.b mailto: {{ }} % %s a B 7 . , ! é 名 😀
END

# The generator is Park and Miller's, whose products a double holds exactly, so every awk agrees.
awk -v count="$count" '
    function below(bound) { seed = seed * 16807 % 2147483647; return seed % bound }
    { for (i = 1; i <= NF; i++) piece[pieces++] = $i }
    END {
        seed = 20240229
        while (made < count) {
            name = piece[below(pieces)]
            for (more = below(6); more > 0; more--)
                name = name (below(4) ? "" : " ") piece[below(pieces)]
            if (!seen[name]++) { print name; made++ }
        }
    }' pieces >names

# Weights fall, so that every table lists the names in the order of the file.
mkdir -p captures/arm
jq -Rn '[inputs] as $names | ($names | length) as $count | {
    "$schema": "https://www.speedscope.app/file-format-schema.json",
    shared: {frames: [$names[] | {name: .}]},
    profiles: [{type: "sampled", name: "main", unit: "none", startValue: 0, endValue: 1,
                samples: [range($count) | [.]], weights: [range($count) | $count - .]}]}' \
    <names >captures/arm/stacks.json
profile=captures/arm/stacks.json
sed 's/["\\]/\\&/g; s/.*/"&"/' names >quoted
sed 's/^/order /' quoted >buckets.rules
sed 's/.*/watch &\n  when symbol \/^\/\n  top 1/' quoted >watches.rules
sed 's/.*/gate share(&) < 1% warn/' quoted >gates.rules

# rendered OPENING [CLOSING]: the text of each such element in GitHub's HTML. One that holds markup is left
# out, and so missed. The zero-width spaces that break mentions and links do not show.
rendered() {
    cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist -e footnotes |
        sed -n "s|^<$1>\([^<]*\)</${2:-$1}>\$|\1|p" |
        sed "s/$(printf '\342\200\213')//g"'; s/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g'
}

# watch_titles LINE: a report of that line for each watch.
watch_titles() {
    printf '{{each arm}}{{each watch}}\n%s\n\n{{end}}{{end}}\n' "$1" >titles.md
    "$PROFSUM" captures --rules watches.rules --template titles.md
}

functions_in_json() {
    "$PROFSUM" top $profile --limit 0 --format json | jq -r '.functions[].name'
}
functions_in_table() {
    "$PROFSUM" top $profile --limit 0 | rendered 'td><code' 'code></td'
}
buckets_in_table() {
    "$PROFSUM" classify $profile --rules buckets.rules |
        rendered td | awk -v count="$count" 'NR % 2 && ++listed <= count'
}
titles_as_paragraphs() { watch_titles '{{value title}}' | rendered p; }
titles_as_headings() { watch_titles '### {{value title}}' | rendered h3; }
titles_as_items() { watch_titles '- {{value title}}' | grep . | rendered li; }
functions_in_html() {
    "$PROFSUM" top $profile --limit 0 --format html | python3 -X utf8 -c '
import html, re, sys
page = sys.stdin.read().replace("\u200b", "")
shown = {html.unescape(text) for text in re.findall(r"<code[^>]*>([^<]*)</code>", page)}
sys.stdout.writelines(line for line in open("names") if line[:-1] in shown)'
}
gates_in_xml() {
    "$PROFSUM" captures --rules gates.rules --junit gates.xml >/dev/null
    python3 -X utf8 -c '
import re, xml.etree.ElementTree as tree
for case in tree.parse("gates.xml").iter("testcase"):
    quoted = re.search(r"share\(\"(.*)\"\)", case.get("name"))[1]
    print(re.sub(r"\\(.)", r"\1", quoted).replace("\u200b", ""))'
}

for place in functions_in_json functions_in_table buckets_in_table titles_as_paragraphs \
    titles_as_headings titles_as_items functions_in_html gates_in_xml; do
    expect "$place keeps every name" '' "$($place | diff names -)"
done
finish names
