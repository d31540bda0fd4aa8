// Inflates one member of a gzip file after another, from bytes that arrive in pieces of any size.
#pragma once

#include "base/str.h"

typedef struct GzipInflater GzipInflater;

typedef enum {
    GZIP_INSIDE_MEMBER,
    GZIP_MEMBER_ENDED, // its checksum and length are right; the next call begins another member
    GZIP_CUT_OFF,      // `packed` was empty, and all that had arrived was inflated already
    GZIP_CORRUPT
} GzipStatus;

GzipInflater *gzip_inflater_new(Arena *arena);

// Consumes some of `packed`, never past the member's end, and sets `written`. `size` is above 0.
GzipStatus gzip_inflate(GzipInflater *inflater, Str *packed, char *buffer, size_t size,
                        size_t *written);
