// What the readers of load generators share.
#pragma once

#include "summarize/formats/reading.h"

bool is_success(double status);

// Sets the requests, the errors, the duration and the rate, from an object that counts responses by
// their status. Status 0 counts attempts that got no response.
bool read_statuses(Reader *reader, const cJSON *report, const char *key, double duration_s);

// Without a response, a tool prints its latencies as zero.
void drop_latencies_without_responses(Values *values);

// Notes how a tool has rounded each latency that is set.
typedef Rounding LatencyRounding(double latency_ms);
void round_latencies(Reader *reader, const Values *values, Precisions *precisions,
                     LatencyRounding *rounding_of);
// For a tool that prints whole microseconds, and two decimals of larger units.
Rounding to_two_decimals(double latency_ms);

// For a tool that leaves the requests that timed out out of its latencies. Call it once the number
// of requests is known. `tool` is its name.
void doubt_timeouts(Reader *reader, const char *tool, double timeouts);

// `what` happened to `failed` of the `checks` that a load made of its responses.
void doubt_failed_checks(Reader *reader, double failed, double checks, const char *what);
