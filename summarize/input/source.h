// The bytes of a file, a pipe or a buffer, inflated if they are compressed with gzip or zstd.
#pragma once

#include "base/error.h"

typedef struct Source Source;

// "-" is standard input. The source stays open until the arena is freed.
Source *source_open(Arena *arena, const char *path, Error *error);
// `bytes` must outlive the source.
Source *source_from_memory(Arena *arena, Str bytes);

// Fills `buffer` as far as it can; returns less than `size` only at the end or on a failure.
size_t source_read(Source *source, char *buffer, size_t size);
// Why reading stopped early, or NULL. Meaningful once source_read has come up short.
const char *source_failure(const Source *source);
// The one failure that leaves all of the compressed data read and checked.
extern const char BYTES_AFTER_GZIP[];

// How much has been inflated from; 0 without compression. Any thread may ask.
uint64_t source_packed_bytes(const Source *source);

// -1 for a buffer.
int source_descriptor(const Source *source);

typedef enum {
    COMPRESSION_NONE,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD,
    COMPRESSION_COUNT
} Compression;

// What each adds to a file's name, such as ".gz".
extern const char *const COMPRESSION_SUFFIXES[COMPRESSION_COUNT];

// Judged by the first bytes.
Compression compression_of(Str bytes);
Str without_compression_suffix(Str path);

// Compresses bytes into a gzip file that is the same on every run.
Str gzip_compress(Arena *arena, Str bytes);
uint32_t gzip_checksum(Str bytes);
