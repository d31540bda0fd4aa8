// A cgroup's cpu.stat: CPU time since the group was made, so a run needs one before and one after.
#include "summarize/formats/reading.h"

static bool read_cpu_stat(Reader *reader) {
    double usage_us;
    for (Str line, rest; stream_line(reader->stream, &line);)
        if (take_label(line, "usage_usec ", &rest) && !reader_line_is_cut(reader))
            reader_set_once(reader, VALUE_CPU_S,
                            parse_double(rest, &usage_us) ? usage_us / 1e6 : NAN);
    return reader_require(reader, VALUE_CPU_S, "a whole usage_usec line");
}

const Format CGROUP_FORMAT = {.kind = {"cgroup-cpu-stat", ROLE_CPU, 2, SEVERAL_FOLLOW},
                              .openings = {"usage_usec "},
                              .read = read_cpu_stat};
