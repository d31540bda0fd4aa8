#!/bin/sh
# Prints the line coverage of each folder, from the build in the directory $1. Fails below 90%.
set -eu

find "$1/base" "$1/classify" "$1/summarize" -name '*.gcno' -exec gcov --no-output {} + 2>/dev/null | awk -F "[':% ]+" '
    $1 == "File" { file = $2 }
    $1 == "Lines" && file ~ /\.c$/ {
        folder = file
        sub(/\/[^\/]*$/, "", folder)
        lines[folder] += $5; hit[folder] += $3 * $5 / 100
        all_lines += $5; all_hit += $3 * $5 / 100
        file = ""
    }
    END {
        for (folder in lines) printf "%-20s %5.1f%%\n", folder, 100 * hit[folder] / lines[folder] | "sort"
        close("sort")
        printf "%-20s %5.1f%% of %d lines\n", "all", 100 * all_hit / all_lines, all_lines
        exit !(all_hit >= 0.9 * all_lines)
    }'
