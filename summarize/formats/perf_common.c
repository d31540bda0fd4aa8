#include "summarize/formats/perf_common.h"

void perf_header_line(Reader *reader, Str comment) {
    Str key, value;
    if (!cut(comment, ":", &key, &value))
        return;
    key = trim(key);
    if (str_is(key, "hostname"))
        reader_fact(reader, "host", value);
    else if (str_is(key, "nrcpus online"))
        reader->input->values.of[VALUE_CPUS] = leading_number(value);
    else if (str_is(key, "sample duration"))
        reader->input->profile->window_s = seconds_of(value);
    else if (str_is(key, "Total Lost Samples") && leading_number(value) > 0)
        READER_DOUBT(reader, DOUBT_INCOMPLETE, "perf lost %.0f samples", leading_number(value))
            ->advice = S("record with a larger -m");
}

bool perf_chatter(Reader *reader, Str line) {
    static const char *const openings[] = {"[ perf record:",
                                           "Warning:",
                                           "Check IO/CPU overload",
                                           "Failed to open ",
                                           "no symbols found",
                                           "Kernel address maps",
                                           "Check /proc/sys/kernel",
                                           "As no suitable kallsyms",
                                           "can't be resolved",
                                           "Samples in kernel",
                                           "addr2line",
                                           "BFD: ",
                                           NULL};
    if (str_starts(line, "Processed ") && str_has(line, " lost ")) {
        READER_DOUBT(reader, DOUBT_INCOMPLETE, "perf lost samples")->advice =
            S("record with a larger -m");
        return true;
    }
    return str_starts_any(line, openings);
}
