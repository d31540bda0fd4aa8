// GNU time, with -v or in its default one-line form, and BusyBox's time -v.
#include "summarize/formats/reading.h"

static bool is_brief(Str line) {
    return is_digit(str_first(line)) && str_has(line, "user ") && str_has(line, "system ") &&
           str_has(line, "elapsed ");
}

// How a command ended, if badly. The line precedes the report, and may follow unfinished output.
static bool take_ending(Str line, Str *ending) {
    return cut_last(line, "Command ", NULL, ending) &&
           (str_starts(*ending, "terminated by signal ") ||
            str_starts(*ending, "stopped by signal ") ||
            str_starts(*ending, "exited with non-zero status "));
}

static bool sniff(Str head) {
    Str line = take_until(&head, '\n'), ending;
    if (take_ending(line, &ending))
        line = first_line(trim_start(head));
    return str_starts(trim_start(line), "Command being timed:") || is_brief(line);
}

// "h:mm:ss" or "m:ss.ff"; BusyBox writes "1h 2m 03s" or "1m 2.00s".
static double clock_seconds(Str text) {
    double seconds = text.len ? 0 : NAN;
    if (str_last(text) == 's') {
        while (text.len)
            seconds += seconds_of(take_word(&text));
    }
    while (text.len)
        seconds = seconds * 60 + leading_number(take_until(&text, ':'));
    return seconds;
}

// "1.45user 0.23system 0:01.60elapsed 105%CPU (0avgtext+0avgdata 2996maxresident)k"
static void read_brief(Reader *reader, Str line) {
    double cpu_s = leading_number(take_word(&line));
    cpu_s += leading_number(take_word(&line));
    Str elapsed = take_word(&line);
    take_suffix(&elapsed, "elapsed");
    Str memory = take_last_word(&line);
    reader_set_once(reader, VALUE_CPU_S, cpu_s);
    reader_set_once(reader, VALUE_DURATION_S, clock_seconds(elapsed));
    reader_set_once(reader, VALUE_RSS_PEAK_BYTES,
                    str_has(memory, "maxresident") ? leading_number(memory) * 1024 : NAN);
}

// A shell or a JVM that is stopped by a signal exits with 128 more than its number.
static void doubt_ending(Reader *reader, Str ending) {
    if (str_ends(ending, "signal 2") || str_ends(ending, "status 130"))
        reader_fact(reader, "stopped_by", S("SIGINT"));
    if (str_ends(ending, "signal 15") || str_ends(ending, "status 143"))
        reader_fact(reader, "stopped_by", S("SIGTERM"));
    READER_DOUBT(reader, DOUBT_CRASH, "the command %s%.*s, so it may not have done all its work",
                 str_starts(ending, "exited") ? "" : "was ", ARG(ending));
}

static bool read_time(Reader *reader) {
    Values *values = &reader->input->values;
    double user_s = NAN;
    Str ending = {0};
    for (Str line, rest; stream_line(reader->stream, &line);) {
        if (is_brief(line))
            read_brief(reader, line);
        else if (take_ending(line, &rest))
            ending = str_copy(&reader->scratch, trim(rest));
        else if (take_label(line, "Exit status:", &rest) && leading_number(rest) > 0 && !ending.len)
            ending = format(&reader->scratch, "exited with non-zero status %.*s", ARG(rest));
        else if (take_label(line, "User time (seconds):", &rest))
            user_s = leading_number(rest);
        else if (take_label(line, "System time (seconds):", &rest))
            reader_set_once(reader, VALUE_CPU_S, user_s + leading_number(rest));
        else if (take_label(line, "Elapsed (wall clock) time", &rest) &&
                 cut_last(rest, "):", NULL, &rest))
            reader_set_once(reader, VALUE_DURATION_S, clock_seconds(trim(rest)));
        else if (take_label(line, "Maximum resident set size (kbytes):", &rest) &&
                 !reader_line_is_cut(reader))
            reader_set_once(reader, VALUE_RSS_PEAK_BYTES, leading_number(rest) * 1024);
    }
    if (ending.len)
        doubt_ending(reader, ending);
    // User and system time are each cut down to hundredths.
    reader_rounding(reader, VALUE_CPU_S, (Rounding){.above = 0.02});
    if (values->of[VALUE_DURATION_S] > 0)
        values->of[VALUE_CPU_CORES] = values->of[VALUE_CPU_S] / values->of[VALUE_DURATION_S];
    return reader_require(reader, VALUE_CPU_S, "its CPU time") &&
           reader_require(reader, VALUE_RSS_PEAK_BYTES, "its memory use");
}

const Format GNU_TIME_FORMAT = {
    .kind = {"gnu-time", ROLE_CPU, 3, SEVERAL_COMPETE}, .sniff = sniff, .read = read_time};
