// The text of a gperftools, jemalloc or Go heap profile, before its addresses have names.
#pragma once

#include "summarize/formats/reading.h"

typedef enum { INUSE_OBJECTS, INUSE_SPACE, ALLOC_OBJECTS, ALLOC_SPACE, HEAP_FIGURES } HeapFigure;

typedef struct {
    double figures[HEAP_FIGURES]; // unsampled
    size_t end;                   // of its stack in HeapDump.stacks, where the next one starts
} HeapRow;

typedef struct {
    uint64_t start, end, file_offset;
    Str path;
} Mapping;

typedef struct {
    VEC(HeapRow) rows;
    Ids stacks;          // indexes into `addresses`, innermost first
    Addresses addresses; // distinct
    VEC(Mapping) mappings;
    Symbols embedded; // the names in a `pprof --raw` file, or in Go's remarks
    bool is_go;
    bool is_sampled;
    bool has_allocated; // jemalloc leaves those figures zero without prof_accum
} HeapDump;

bool is_heap_dump(Str head);
// The result lives in the reader's scratch arena.
bool heap_dump_read(Reader *reader, HeapDump *dump);
