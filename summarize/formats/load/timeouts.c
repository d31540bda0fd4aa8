#include "summarize/formats/load/timeouts.h"

// A percentile is in doubt once half of the responses that should lie beyond it are left out.
void doubt_timeouts(Reader *reader, const char *tool, double timeouts) {
    static const struct {
        ValueId id;
        double share_beyond;
    } latencies[] = {{VALUE_P50_MS, 0.5},
                     {VALUE_P90_MS, 0.1},
                     {VALUE_P95_MS, 0.05},
                     {VALUE_P99_MS, 0.01},
                     {VALUE_MAX_MS, 0}};
    if (!(timeouts > 0))
        return;
    double requests = fmax(reader->input->values.of[VALUE_REQUESTS], timeouts);
    Doubt *doubt = READER_DOUBT(reader, DOUBT_HIDDEN_LATENCY,
                                "%.0f of %.0f responses timed out, and %s leaves those out of its "
                                "latencies",
                                timeouts, requests, tool);
    doubt->advice = S("raise its --timeout");
    for (size_t i = 0; i < COUNT_OF(latencies); i++)
        if (timeouts > requests * latencies[i].share_beyond / 2)
            reader_doubt_touches(reader, doubt, latencies[i].id);
}
