// The time that a CI service puts before each line of a job's log.
#pragma once

#include "base/str.h"

// Whether the first of these lines has one, or the last whole one.
bool has_log_stamps(Str lines, char line_end);
Str without_log_stamp(Str line);
