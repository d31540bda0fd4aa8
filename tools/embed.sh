#!/bin/sh
# Writes the C source that embeds the given files (see base/embedded.h).
set -eu

echo '#include "base/embedded.h"'
number=0
for file; do
    echo "static const unsigned char file_${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

echo 'const EmbeddedFile EMBEDDED_FILES[] = {'
number=0
for file; do
    echo "{\"$file\", file_$number, sizeof file_$number - 1},"
    number=$((number + 1))
done
echo '{NULL, NULL, 0}};'
