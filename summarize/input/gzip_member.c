// ISA-L inflates much faster than zlib. zlib reads each header, which it checks more strictly, and
// takes in any number of pieces.
#define ZLIB_CONST
#include "summarize/input/gzip_member.h"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

enum { LARGEST_STEP = 1 << 30, GZIP_WINDOW_BITS = 15 + 16, ZLIB_BEFORE_BLOCK = 128 };

struct GzipInflater {
    z_stream header;
    bool is_past_header;
    struct inflate_state *body;
};

static void end_header(void *header) {
    inflateEnd(header);
}

GzipInflater *gzip_inflater_new(Arena *arena) {
    GzipInflater *inflater = NEW(arena, GzipInflater);
    inflater->body = (void *)NEW_BUFFER(arena, sizeof *inflater->body);
    if (inflateInit2(&inflater->header, GZIP_WINDOW_BITS) != Z_OK)
        out_of_memory();
    arena_defer(arena, end_header, &inflater->header);
    return inflater;
}

static GzipStatus read_header(GzipInflater *inflater, Str *packed) {
    if (packed->len == 0)
        return GZIP_CUT_OFF;
    z_stream *z = &inflater->header;
    uInt offered = (uInt)min_size(packed->len, LARGEST_STEP);
    Bytef no_output;
    z->next_in = (const Bytef *)packed->data;
    z->avail_in = offered;
    z->next_out = &no_output;
    int status = inflate(z, Z_BLOCK);
    z->next_out = NULL;
    *packed = str_from(*packed, offered - z->avail_in);
    if (status != Z_OK)
        return GZIP_CORRUPT;
    if (z->data_type & ZLIB_BEFORE_BLOCK) {
        inflateReset(z);
        isal_inflate_init(inflater->body);
        inflater->body->crc_flag = ISAL_GZIP_NO_HDR_VER;
        inflater->is_past_header = true;
    }
    return GZIP_INSIDE_MEMBER;
}

GzipStatus gzip_inflate(GzipInflater *inflater, Str *packed, char *buffer, size_t size,
                        size_t *written) {
    *written = 0;
    if (!inflater->is_past_header)
        return read_header(inflater, packed);
    struct inflate_state *body = inflater->body;
    uint32_t offered = (uint32_t)min_size(packed->len, LARGEST_STEP);
    uint32_t room = (uint32_t)min_size(size, LARGEST_STEP);
    // ISA-L only reads its input, but does not declare it const.
    memcpy((void *)&body->next_in, (const void *)&packed->data, sizeof body->next_in);
    body->avail_in = offered;
    body->next_out = (uint8_t *)buffer;
    body->avail_out = room;
    int status = isal_inflate(body);
    *packed = str_from(*packed, offered - body->avail_in);
    *written = room - body->avail_out;
    if (status != ISAL_DECOMP_OK)
        return GZIP_CORRUPT;
    if (body->block_state == ISAL_BLOCK_FINISH) {
        inflater->is_past_header = false;
        return GZIP_MEMBER_ENDED;
    }
    return offered == 0 && *written == 0 ? GZIP_CUT_OFF : GZIP_INSIDE_MEMBER;
}
