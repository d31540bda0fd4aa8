// What can be measured of a run, and a measurement of it. Gates judge quantities, and arms are
// compared on them.
#pragma once

#include "base/unit.h"
#include "summarize/model/precision.h"

// What a quantity tells of. A doubt touches some topics and leaves the others alone.
typedef enum {
    TOPIC_CPU = 1,
    TOPIC_THROUGHPUT = 2,
    TOPIC_LATENCY = 4,
    TOPIC_ERRORS = 8,
    TOPIC_MEMORY = 16,
    TOPIC_COUNTERS = 32, // event counts, and the figures of `measure` rules
    TOPIC_PROFILE = 64,  // anything that is read off a profile
    TOPIC_SYMBOLS = 128, // and which depends on its frames' names
    TOPIC_STACKS = 256,  // and which depends on its callers
    TOPIC_SETUP = 512,   // the machine
    ALL_TOPICS = 1023,
} Topic;

typedef enum { BETTER_LOWER, BETTER_HIGHER, BETTER_NEITHER } Better;

// What a gate makes of an arm's runs.
typedef enum { COMBINE_MEAN, COMBINE_WORST } Combination;

// The table of a report that shows it.
typedef enum { SHOWN_NOWHERE, SHOWN_WITH_LOAD, SHOWN_WITH_COUNTERS, SHOWN_WITH_TOTALS } Shown;

// As many decimals as the size of the value calls for, and for a time or a size the unit too.
enum { DECIMALS_TO_SUIT = -1 };

// How a change is told: "takes" 18% "longer" than, or 5% "less time" than.
typedef struct {
    const char *verb, *more, *less;
    bool has_article; // as in "has an 8% higher p99 latency"
} Claim;

typedef struct {
    Str name;   // in gates and JSON
    Str title;  // in tables; marked text, and without a unit unless a rule gave it
    Str metric; // of the profile whose total it is; else empty
    Unit unit;
    Per per;
    Topic topic;
    Better better;
    Combination combination;
    bool is_exact; // counted, so that one run is enough
    Shown shown;
    int decimals;

    // Any of these may be NULL. The strings are static.
    const char *words;      // in a sentence, such as "CPU time per request"; else the title
    const char *brief;      // in a headline, such as "CPU per request"; else the words
    const char *noun;       // without what it is per, such as "CPU time"; else the words
    Claim claim;            // else it "has" more or less of the words
    Claim program_claim;    // of a program, which has no requests; else the claim
    const char *after_unit; // of a part, as in "3 us of elapsed time"; else the words
    const char *caveat;     // a sentence for the report's method
} Quantity;

typedef struct {
    const Quantity *quantity;
    double value;
    Str file;                   // that gave it; empty if it was worked out
    double window_s;            // the time that it covers; NaN if that is the load's
    const Precision *precision; // NULL unless its tool rounded it, or stated its spread
} Measurement;

typedef VEC(Measurement) Measurements;

// Either may be NULL, which equals only itself.
bool quantities_equal(const Quantity *a, const Quantity *b);

// In these, NULL stands for shares of a profile, whose name is empty.
Str quantity_words(const Quantity *quantity);
Str quantity_brief(const Quantity *quantity);
// The bare name, for lists: "CPU time", "elapsed time" or "peak memory".
Str quantity_noun(const Quantity *quantity);
// The words and the title, but for a program without "per request", as it has only runs.
Str quantity_phrase(Arena *arena, const Quantity *quantity, bool is_program);
Str quantity_title(Arena *arena, const Quantity *quantity, bool is_program);
// As gates and JSON have it.
Str public_name(const Quantity *quantity);

// NULL if the list has none of that name.
const Measurement *find_measurement(Measurements list, Str name);
// NaN if the list has none of that quantity.
double measured(Measurements list, const Quantity *quantity);
