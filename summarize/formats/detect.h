// Recognises a file's format, and runs its reader.
#pragma once

#include "summarize/formats/format.h"

// The kind of a file that no format claims.
extern const InputKind STRANGER;

// NULL if there is none of that name.
const Format *format_named(Str name);
bool format_claims(const Format *format, Str head);

// The format of that role, and with a header or a signature, that begins right at `head`; or NULL.
const Format *format_at(Role role, Str head);

// Part of the problem of a file that only needs converting.
#define CONVERSION_ADVICE "; convert it with "

// Recognises a stream by its content, and leaves it at the format's first line, past any shell or
// CI noise. If no format claims it, returns NULL and says why in `problem`.
const Format *format_detect(Arena *arena, Stream *stream, Str *problem);

// Runs the format's reader and validates the result. The caller sets the reader's arena, stream,
// options and a zeroed input.
bool format_read(const Format *format, Reader *reader);
