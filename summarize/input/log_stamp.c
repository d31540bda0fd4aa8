#include "summarize/input/log_stamp.h"

// In a shape, 9 stands for any digit.
static bool take_shape(Str *text, const char *shape) {
    Str rest = *text;
    for (; *shape; shape++, rest = str_from(rest, 1))
        if (*shape == '9' ? !is_digit(str_first(rest)) : str_first(rest) != *shape)
            return false;
    *text = rest;
    return true;
}

// GitHub and Azure write "2026-06-07T07:39:58.2348128Z ", and Jenkins the same in brackets. GitLab
// adds the stream, as in "00O " or "01E+".
static bool take_stamp(Str *line) {
    Str rest = *line;
    take_prefix(&rest, "\xef\xbb\xbf");
    bool has_bracket = take_prefix(&rest, "[");
    if (!take_shape(&rest, "9999-99-99T99:99:99"))
        return false;
    if (take_prefix(&rest, "."))
        while (take_shape(&rest, "9"))
            continue;
    if (!take_prefix(&rest, has_bracket ? "Z]" : "Z") || (rest.len && !take_prefix(&rest, " ")))
        return false;
    static const char *const streams[] = {"99O ", "99E ", "99O+", "99E+"};
    for (size_t i = 0; i < COUNT_OF(streams) && !take_shape(&rest, streams[i]); i++)
        continue;
    *line = rest;
    return true;
}

// `gh run view --log` puts the job and the step first, each with a tab.
Str without_log_stamp(Str line) {
    Str after_step = line;
    if (take_stamp(&line))
        return line;
    take_until(&after_step, '\t');
    take_until(&after_step, '\t');
    return take_stamp(&after_step) ? after_step : line;
}

bool has_log_stamps(Str lines, char line_end) {
    enum { LONGEST_LINE = 1000 };
    Str first = str_head(lines, LONGEST_LINE), last = str_from(lines, lines.len - first.len);
    const char end[] = {line_end, 0};
    first = take_until(&first, line_end);
    cut_last(last, end, &last, NULL);
    cut_last(last, end, NULL, &last);
    return without_log_stamp(first).len < first.len || without_log_stamp(last).len < last.len;
}
