#define ZLIB_CONST
#include "summarize/input/source.h"

#include "base/input_limits.h"
#include "base/progress.h"
#include "summarize/input/gzip_member.h"
#include "summarize/input/zstd_decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>
#include <zlib.h>

// Only the first read of a plain file passes through the buffer, so that one is short.
enum {
    FIRST_READ_SIZE = 4096,
    READ_SIZE = 64 * 1024,
    ZLIB_STEP = 1 << 30,
    GZIP_WINDOW_BITS = 15 + 16
};

struct Source {
    int descriptor; // -1 for memory
    bool has_ended;
    char *buffer;
    Str pending; // read, but not yet handed on or inflated
    Compression compression;
    ZstdDecoder zstd;
    bool inside_member; // of a gzip file
    GzipInflater *inflater;
    uint64_t packed_bytes, inflated_bytes;
    _Atomic uint64_t published_packed_bytes; // for other threads
    const char *failure;
};

static size_t read_fully(Source *source, char *buffer, size_t size) {
    size_t filled = 0;
    while (!source->has_ended && filled < size && !source->failure) {
        ssize_t count = read(source->descriptor, buffer + filled, size - filled);
        source->has_ended = count == 0;
        if (count >= 0)
            filled += (size_t)count;
        else if (errno != EINTR)
            source->failure = strerror(errno);
    }
    return filled;
}

static void read_pending(Source *source, size_t size) {
    source->pending = (Str){source->buffer, read_fully(source, source->buffer, size)};
}

static bool has_pending(Source *source) {
    if (source->pending.len == 0)
        read_pending(source, READ_SIZE);
    return source->pending.len > 0;
}

const char *const COMPRESSION_SUFFIXES[COMPRESSION_COUNT] = {
    [COMPRESSION_NONE] = "", [COMPRESSION_GZIP] = ".gz", [COMPRESSION_ZSTD] = ".zst"};

const char BYTES_AFTER_GZIP[] = "other bytes follow the gzip data";

Compression compression_of(Str bytes) {
    if (str_starts(bytes, "\x1f\x8b"))
        return COMPRESSION_GZIP;
    return is_zstd(bytes) ? COMPRESSION_ZSTD : COMPRESSION_NONE;
}

Str without_compression_suffix(Str path) {
    for (size_t i = COMPRESSION_NONE + 1; i < COMPRESSION_COUNT; i++)
        if (take_suffix(&path, COMPRESSION_SUFFIXES[i]))
            break;
    return path;
}

static void close_source(void *argument) {
    Source *source = argument;
    zstd_close(&source->zstd);
    if (source->descriptor >= 0)
        close(source->descriptor);
}

static Source *start(Arena *arena, Source *source) {
    arena_defer(arena, close_source, source);
    source->compression = compression_of(source->pending);
    if (source->compression == COMPRESSION_GZIP)
        source->inflater = gzip_inflater_new(arena);
    return source;
}

Source *source_open(Arena *arena, const char *path, Error *error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(error, str(path), 0, "cannot read: %s", strerror(errno));
        return NULL;
    }
    Source *source = NEW(arena, Source);
    *source = (Source){.descriptor = descriptor, .buffer = NEW_BUFFER(arena, READ_SIZE)};
    read_pending(source, FIRST_READ_SIZE);
    return start(arena, source);
}

Source *source_from_memory(Arena *arena, Str bytes) {
    Source *source = NEW(arena, Source);
    *source = (Source){.descriptor = -1, .has_ended = true, .pending = bytes};
    return start(arena, source);
}

static size_t inflate_some(Source *source, char *buffer, size_t size) {
    size_t offered = source->pending.len, written;
    GzipStatus status = gzip_inflate(source->inflater, &source->pending, buffer, size, &written);
    source->packed_bytes += offered - source->pending.len;
    source->inflated_bytes += written;
    source->inside_member = status != GZIP_MEMBER_ENDED;
    if (status == GZIP_CUT_OFF)
        source->failure = "the gzip data is cut off; copy or record it again";
    else if (status == GZIP_CORRUPT)
        source->failure = "the gzip data is corrupt; copy or record it again";
    else
        source->failure = inflation_failure(source->packed_bytes, source->inflated_bytes);
    return written;
}

static size_t read_gzip(Source *source, char *buffer, size_t size) {
    size_t filled = 0;
    while (filled < size && !source->failure && (has_pending(source) || source->inside_member)) {
        bool is_padding = !source->inside_member && str_first(source->pending) == 0;
        if (is_padding)
            source->pending = str_from(source->pending, 1);
        else if (!source->inside_member && str_first(source->pending) != '\x1f')
            source->failure = BYTES_AFTER_GZIP;
        else if (!source->failure)
            filled += inflate_some(source, buffer + filled, size - filled);
    }
    return filled;
}

static size_t read_zstd(Source *source, char *buffer, size_t size) {
    size_t filled = 0;
    while (!source->failure) {
        filled += zstd_decode(&source->zstd, &source->pending, buffer + filled, size - filled);
        source->failure = source->zstd.failure;
        if (filled == size || !has_pending(source))
            break;
    }
    if (filled < size && !source->failure && source->zstd.inside_frame)
        source->failure = "the zstd data is cut off; copy or record it again";
    return filled;
}

static size_t read_plain(Source *source, char *buffer, size_t size) {
    Str ready = str_head(source->pending, size);
    if (ready.len)
        memcpy(buffer, ready.data, ready.len);
    source->pending = str_from(source->pending, ready.len);
    return ready.len + read_fully(source, buffer + ready.len, size - ready.len);
}

size_t source_read(Source *source, char *buffer, size_t size) {
    size_t count;
    if (source->compression == COMPRESSION_GZIP)
        count = read_gzip(source, buffer, size);
    else if (source->compression == COMPRESSION_ZSTD)
        count = read_zstd(source, buffer, size);
    else
        count = read_plain(source, buffer, size);
    source->published_packed_bytes = source->packed_bytes + source->zstd.packed_bytes;
    progress_add_bytes(count);
    return count;
}

uint64_t source_packed_bytes(const Source *source) {
    return source->published_packed_bytes;
}

const char *source_failure(const Source *source) {
    return source->failure;
}

int source_descriptor(const Source *source) {
    return source->descriptor;
}

Str gzip_compress(Arena *arena, Str bytes) {
    z_stream z = {0};
    if (deflateInit2(&z, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, 8, 0) != Z_OK)
        out_of_memory();
    Text packed = {.arena = arena};
    for (int status = Z_OK; status == Z_OK;) {
        uInt offered = (uInt)min_size(bytes.len, ZLIB_STEP);
        RESERVE(arena, &packed, packed.len + READ_SIZE);
        z.next_in = (const Bytef *)bytes.data;
        z.avail_in = offered;
        z.next_out = (Bytef *)packed.items + packed.len;
        z.avail_out = READ_SIZE;
        status = deflate(&z, offered == bytes.len ? Z_FINISH : Z_NO_FLUSH);
        bytes = str_from(bytes, offered - z.avail_in);
        packed.len += READ_SIZE - z.avail_out;
    }
    deflateEnd(&z);
    return text_str(&packed);
}

uint32_t gzip_checksum(Str bytes) {
    return (uint32_t)crc32_z(0, (const Bytef *)bytes.data, bytes.len);
}
