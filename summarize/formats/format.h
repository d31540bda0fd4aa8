// What a format is, what its reader works with, and the table of all formats.
#pragma once

#include "summarize/input/stream.h"
#include "summarize/model/run.h"
#include "summarize/model/symbols.h"

// A stretch of a process's address space.
typedef struct {
    uint64_t start, end, file_offset;
    Str path;
} Mapping;

typedef VEC(Mapping) Mappings;
typedef VEC(uint64_t) Addresses;

// Adds the names of return addresses to `symbols`, from the program file `binary`.
typedef bool Symbolizer(Arena *arena, const char *binary, Addresses addresses, Mappings mappings,
                        Symbols *symbols, Error *error);

typedef struct {
    Symbols *symbols;      // a sidecar's, or NULL
    const char *binary;    // or NULL
    Symbolizer *symbolize; // needed with `binary`
    Str trigger;           // read only the Callgrind parts with this tag; "" for all
} ReadOptions;

typedef struct {
    Arena *arena;  // holds the result
    Arena scratch; // lasts for this file
    Stream *stream;
    ReadOptions options;

    Input *input;     // the result; with it,
    Symbols *symbols; // a sidecar's content, and
    Runs runs;        // a snapshot's

    size_t strange_lines, first_strange_line;
} Reader;

typedef struct Format Format;

struct Format {
    InputKind kind;
    // Whether text that begins with `head` is of this format, be it whole or broken.
    bool (*sniff)(Str head);
    // Fills the reader's result, or fails with the stream's error.
    bool (*read)(Reader *reader);
    // Whether it can be a table without a header, whose broken first row would pass for noise.
    bool may_start_with_row;
    // The format of its sidecar, if it takes one.
    const Format *sidecar;
    // For a sidecar: adds the paths at which a profile's own would lie.
    void (*default_paths)(Arena *arena, Str profile_path, Strs *paths);
};

extern const Format ALLOC_BY_TYPE_FORMAT, AB_FORMAT, ADDRESS_MAP_FORMAT, CALLGRIND_FORMAT,
    CAPTURE_TXT_FORMAT, CGROUP_FORMAT, CPUPROFILE_FORMAT, CSV_FORMAT, FIREFOX_FORMAT, FOLDED_FORMAT,
    GNU_TIME_FORMAT, H2LOAD_FORMAT, HEAP_FORMAT, HEY_CSV_FORMAT, HEY_FORMAT, IGPROF_FORMAT,
    IGPROF_SYMBOLS_FORMAT, K6_FORMAT, PERF_REPORT_FORMAT, PERF_SCRIPT_FORMAT, PERF_STAT_FORMAT,
    PIDSTAT_FORMAT, PPROF_FORMAT, SAMPLY_SYMBOLS_FORMAT, SNAPSHOT_FORMAT, SPEEDSCOPE_FORMAT,
    WRK_FORMAT;

// The kind of a file that no format claims.
extern const InputKind STRANGER;

// NULL if there is none of that name.
const Format *format_named(Str name);

// Part of the problem of a file that only needs converting.
#define CONVERSION_ADVICE "; convert it with "

// Recognises a stream by its content, and leaves it at the format's first line, past any shell or
// CI noise. If no format claims it, returns NULL and says why in `problem`.
const Format *format_detect(Arena *arena, Stream *stream, Str *problem);

// Runs the format's reader and validates the result. The caller sets the reader's arena, stream,
// options and a zeroed input.
bool format_read(const Format *format, Reader *reader);
