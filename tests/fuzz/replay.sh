#!/bin/sh
# Gives each fuzz target in the directory $1 the inputs kept for it in tests/fuzz/inputs/NAME.
set -eu

count=0
for inputs in tests/fuzz/inputs/*/; do
    [ -d "$inputs" ] || continue
    for input in "$inputs"*; do
        "$1/$(basename "$inputs")_fuzz" "$input" || {
            echo "fuzz: $input fails" >&2
            exit 1
        }
        count=$((count + 1))
    done
done
echo "fuzz inputs: $count passed"
