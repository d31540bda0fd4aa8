// How a reader reports on several benchmarks.
#pragma once

#include "summarize/formats/reading.h"

// Adds a repeat without values. It is valid until the next is added.
Repeat *add_bare_repeat(Reader *reader, BenchmarkId id);
void benchmark_fact(Reader *reader, BenchmarkId id, const char *key, Str value);

// For the second and later of several benchmarks that a harness gave one name: "name #2".
Str numbered_name(Arena *arena, Str name, size_t earlier);

// Gives each benchmark the shortest name that tells it from the file's others. Fails if there is
// none, or a figure cannot be true.
bool finish_benchmarks(Reader *reader);
