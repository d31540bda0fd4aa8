// Recognises a file's format, and runs its reader.
#pragma once

#include "summarize/formats/format.h"

// The kind of a file that no format claims.
extern const InputKind STRANGER;

// NULL if there is none of that name.
const Format *format_named(Str name);
bool format_claims(const Format *format, Str head);

// The format of the harness's report or, if allowed, the load's that begins right here; or NULL.
const Format *report_at(Str text, bool may_be_load);
// Leaves the stream at the first line of a harness's report; NULL if it holds none.
const Format *find_harness_report(Stream *log);

// In the problem of a file of no known format, what comes before its first words.
#define BEGINNING_QUOTED "; it begins "
// Part of the problem of a file that only needs converting.
#define CONVERSION_ADVICE "; convert it with "

// Recognises a stream by its content, and leaves it at the format's first line, past a little
// noise or, for the report of a harness or a load, any length of log. If no format claims it,
// returns NULL and says why in `problem`.
const Format *format_detect(Arena *arena, Stream *stream, Str *problem);

// Runs the format's reader and validates the result. The caller sets the reader's arena, stream,
// options and a zeroed input.
bool format_read(const Format *format, Reader *reader);
