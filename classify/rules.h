// A set of rules, as parsed from packs and files. docs/rules.md describes the language.
#pragma once

#include "base/map.h"
#include "base/unit.h"
#include "classify/pattern.h"

typedef enum {
    FIELD_THREAD,
    FIELD_MODULE,
    FIELD_SYMBOL,
    FIELD_KIND,
    FIELD_STACK,
    FIELD_COUNT
} Field;

typedef struct {
    Field field;
    bool is_negated;
    const Pattern *pattern;
    uint32_t stack_test; // for FIELD_STACK: its index in Rules.stack_tests
} Test;

// Holds if all its tests do.
typedef struct {
    VEC(Test) tests;
    Origin origin;
    Str text;
} When;

// Alternatives.
typedef VEC(When) Whens;

// Asks whether any frame of a stack has such a symbol, or such a module.
typedef struct {
    Field field;
    const Pattern *pattern;
} StackTest;

typedef struct {
    Field field; // symbol, module or thread
    const Pattern *pattern;
    Str replacement;
} Rename;

typedef struct {
    Str name;
    bool is_listed; // by `order`: shown even when empty
} Bucket;

typedef struct {
    uint32_t bucket;
    When when;
} BucketRule;

typedef struct {
    Str title;
    Whens whens;
    size_t top;      // 0 for all
    double flag_pct; // NaN for none
} Watch;

typedef enum { AT_MOST, BELOW, AT_LEAST, ABOVE, EQUAL } Relation;

// `row where`: compares a cell with a number or, if that is NaN, with a text.
typedef struct {
    Str column, text;
    double number;
    Relation relation;
    bool is_negated;
} RowTest;

typedef enum { PICK_ONLY, PICK_MAX, PICK_MIN, PICK_FIRST, PICK_LAST } RowPick;

typedef struct {
    Str value;
    Strs columns; // added up
    double scale;
    bool is_optional;
    Origin origin;
} Take;

typedef struct {
    Str glob;
    Strs telling_columns; // a CSV that has them all is taken under any name
    Origin origin;
    RowPick pick;
    Str pick_column;
    VEC(RowTest) row_tests;
    Str scenario_column, arm_column, run_column; // name what a row is of; each may be empty
    VEC(Take) takes;
    Str name_column, value_column; // of a long CSV; empty for a wide one
    size_t trim_first, trim_last, trim_over;
    const Pattern *interval;
    bool is_built_in;
} SourceRule;

typedef enum { REDUCE_MEAN, REDUCE_MAX, REDUCE_MIN, REDUCE_SUM, REDUCE_LAST } Reduction;

// Several measures of one name are alternatives: the first that has data counts.
typedef struct {
    Str name, title;
    Reduction reduction;
    const Pattern *pattern;
    Unit unit;
    Per per;
    double scale;
    size_t digits;
    Origin origin;
    bool is_built_in;
} Measure;

typedef enum {
    SUBJECT_VALUE,
    SUBJECT_SHARE,
    SUBJECT_COST,
    SUBJECT_SELF,
    SUBJECT_INCLUSIVE,
    SUBJECT_MAX_INCLUSIVE,
    SUBJECT_CALLS,
    SUBJECT_TOTAL,
} SubjectKind;

typedef enum {
    LIMIT_OF_AMOUNT, // of the subject itself
    LIMIT_OF_SHARE,  // percent of the profile, or percentage points
    LIMIT_OF_COST,   // microseconds per request
    LIMIT_OF_RATIO,  // percent of the reference
} LimitForm;

typedef struct {
    Str text, subject_text, limit_text;
    Origin origin;
    SubjectKind subject;
    Str name;               // of a value or a bucket
    const Pattern *pattern; // for functions
    Str metric;             // empty for that of the split
    Relation relation;
    double limit;
    Unit limit_unit; // UNIT_COUNT for a bare amount, which is in the subject's unit
    LimitForm form;
    Str limit_place; // file, line and column
    bool has_reference;
    Str reference;                   // an arm; empty for the baseline
    const Pattern *arms, *scenarios; // NULL for all
    bool only_warns;
    bool is_guard;   // it fails only if its whole interval is beyond the limit, and else passes
    bool is_default; // it gives way to any other gate on its quantity, and to a lack of that
    double ignored;  // a change that is within the limit in any case; 0 for none
    Unit ignored_unit;
    Str ignored_text;
} Gate;

// The limit of a gate whose subject is in `unit`. Fails if the limit is in a unit of something
// else.
bool gate_limit_in(const Gate *gate, Unit unit, double *limit, Error *error);

// The limit of a gate in percent, widened to what it ignores of a subject that was `before`, in
// `unit`. NaN if it ignores an amount of something else.
double widened_limit(const Gate *gate, Unit unit, double before);

// Lets gates pass despite one kind of doubt.
typedef struct {
    Str kind;
    Origin origin;
} Allowance;

// A statement that stands for the flag of its name, in a recording.
typedef struct {
    Str name;
    Str value; // a C string too; empty for a switch
    Str place; // file, line and column
    Str file;  // that the user named, which may have included the statement's own
} FlagStatement;

typedef VEC(FlagStatement) FlagStatements;

typedef struct {
    Str name;
    Str place, file; // as in a FlagStatement
    FlagStatements flags;
} BenchmarkRule;

// The rule file that `check` looks for, and the pack of the gates that it adds.
#define PROJECT_FILE "profsum.rules"
#define DEFAULT_GATES_PACK "check"

// Reads a whole text file.
typedef bool TextLoader(Arena *arena, const char *path, Str *text, Error *error);

// Start with `Rules rules = {.load_text = ...}`, load, finish, and free.
typedef struct {
    TextLoader *load_text;
    Arena arena;
    Strs loaded;
    VEC(Pattern *) patterns;
    VEC(StackTest) stack_tests;

    VEC(Rename) renames;
    Whens skips;
    Whens libraries; // frames that are not the user's code
    VEC(Bucket) buckets;
    Interner bucket_names;
    VEC(BucketRule) bucket_rules;
    bool has_pack_buckets;
    Str default_name;
    bool default_is_from_file;
    uint32_t default_bucket; // once finished
    Ids order;               // once finished: every bucket, in display order
    VEC(Watch) watches;
    VEC(SourceRule) sources;
    VEC(Measure) measures;
    Str baseline;
    VEC(Gate) gates;
    VEC(Allowance) allowances;
    FlagStatements flags; // for all benchmarks
    VEC(BenchmarkRule) benchmarks;
} Rules;

// Settles the default bucket and the order, and puts users' sources and measures before the packs'.
void rules_finish(Rules *rules);
void rules_free(Rules *rules);

// Finds the bucket, or adds it.
uint32_t rules_bucket(Rules *rules, Str name);
