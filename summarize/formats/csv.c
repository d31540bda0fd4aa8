#include "summarize/formats/csv.h"

#include "summarize/input/csv_rows.h"

bool has_heading(Str line, const char *heading) {
    Str wanted = str(heading);
    for (; line.len >= wanted.len; line = str_from(line, 1))
        if ((line.data[0] | 0x20) == (heading[0] | 0x20) &&
            str_equal_fold(str_head(line, wanted.len), wanted))
            return true;
    return false;
}

// Stops soon after `most_bytes`, with a preview.
static Sheet *read_rows(Reader *reader, Arena *arena, size_t most_bytes) {
    Stream *stream = reader->stream;
    CsvRows csv;
    if (!csv_read(stream, arena, most_bytes, &csv))
        return NULL;
    Sheet *sheet = NEW(arena, Sheet);
    *sheet = (Sheet){.path = str_copy(arena, stream->path),
                     .separator = csv.separator,
                     .unterminated = stream->unterminated,
                     .is_preview = csv.is_preview,
                     .cells = csv.cells,
                     .rows = csv.rows};
    sheet_take_header(arena, sheet);
    return sheet;
}

Sheet *read_sheet(Reader *reader, Arena *arena) {
    return read_rows(reader, arena, SIZE_MAX);
}

static bool sniff(Str head) {
    return !is_json_object(head) && str_find(head, S("\0")) == NOT_FOUND && csv_is_likely(head);
}

static bool read_csv(Reader *reader) {
    enum { PREVIEW_BYTES = 1 << 20 };
    size_t most_bytes = reader->options.previews_sheets ? PREVIEW_BYTES : SIZE_MAX;
    reader->input->sheet = read_rows(reader, reader->arena, most_bytes);
    return reader->input->sheet != NULL;
}

const Format CSV_FORMAT = {
    .kind = {"csv", ROLE_SHEET, 0, SEVERAL_COMPETE}, .sniff = sniff, .read = read_csv};
