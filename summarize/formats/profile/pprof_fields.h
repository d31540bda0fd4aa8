// The field numbers of pprof's profile.proto, and what profsum keeps in its labels and comments.
#pragma once

enum {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING,
    DROP_FRAMES,
    KEEP_FRAMES,
    DURATION_NANOS = 10,
    COMMENT = 13,
    DEFAULT_SAMPLE_TYPE = 14,
    LAST_FIELD = 15
};
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2, SAMPLE_LABEL = 3 };
enum { LABEL_KEY = 1, LABEL_TEXT = 2 };
enum { ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME = 3, FUNCTION_FILE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { LOCATION_MAPPING = 2, LOCATION_ADDRESS = 3, LOCATION_LINE = 4 };

#define THREAD_LABEL "thread_comm"
// A doubt's kind follows, then ": " and its text.
#define DOUBT_COMMENT "profsum doubts "
// Follows the comment of its doubt.
#define ADVICE_COMMENT "profsum advises: "
