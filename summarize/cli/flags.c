#include "summarize/cli/flags.h"

#include "base/number.h"

#include <math.h>

typedef struct {
    Arena *arena;
    const Command *const *commands;
    const Command *command;
    Flags flags;
    char *options;
    bool *is_given; // by offset in the options
    Error *error;
} Parser;

bool is_help_flag(Str argument) {
    return str_is(argument, "--help") || str_is(argument, "-h");
}

Flags command_flags(Arena *arena, const Command *command) {
    Flags flags = {0};
    for (size_t i = 0; i < MOST_FLAG_GROUPS && command->groups[i].flags; i++) {
        for (const Flag *flag = command->groups[i].flags; flag->name; flag++) {
            PUSH(arena, &flags, *flag);
            LAST(flags)->offset += command->groups[i].offset;
        }
    }
    return flags;
}

static const Flag *find_flag(Flags flags, Str name) {
    EACH (const Flag, flag, flags)
        if (str_is(name, flag->name))
            return flag;
    return NULL;
}

// A flag that another command has is more likely misplaced than mistyped.
static Str advice_on(const Parser *parser, Str name) {
    Arena *arena = parser->arena;
    Text owners = {.arena = arena};
    for (const Command *const *other = parser->commands; *other; other++)
        if (find_flag(command_flags(arena, *other), name))
            text_add_item(&owners, ", ", str((*other)->name));
    if (owners.len)
        return format(arena, "; it belongs to %.*s", ARG(text_str(&owners)));
    if (str_is(name, "--version"))
        return S("; run `profsum --version`");
    Strs names = {0};
    EACH (const Flag, flag, parser->flags)
        PUSH(arena, &names, str(flag->name));
    PUSH(arena, &names, S("--help"));
    PUSH(arena, &names, S("--version"));
    Str nearest = did_you_mean(arena, name, names);
    return nearest.len ? nearest
                       : format(arena, "; see `profsum %s --help`", parser->command->name);
}

// Choices are in lower case, and the names of free values in capitals.
static bool is_allowed(const Flag *flag, Str value) {
    Str choices = str(flag->value);
    if (str_first(choices) < 'a')
        return true;
    while (choices.len)
        if (str_equal(take_until(&choices, '|'), value))
            return true;
    return false;
}

static bool parse_seconds(Str text, double *seconds) {
    static const struct {
        const char *symbol;
        double ms;
    } units[] = {{"", 1e3}, {"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}};
    double number;
    if (!take_double(&text, &number) || number < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (str_is(text, units[i].symbol)) {
            *seconds = text.len ? number * units[i].ms / 1e3 : number;
            return isfinite(*seconds);
        }
    }
    return false;
}

static bool set_duration(const Parser *parser, const Flag *flag, Str value, void *target) {
    double seconds;
    if (!parse_seconds(value, &seconds))
        return FAIL(parser->error, "%s needs a time such as 90, 45s, 500ms, 10m or 1h, not " NAME,
                    flag->name, ARG(value));
    if (flag->kind == FLAG_SECONDS) {
        *(double *)target = seconds;
        return true;
    }
    if (seconds != floor(seconds) || seconds > INT32_MAX)
        return FAIL(parser->error, "%s needs a whole number of seconds from 0 to %d, not " NAME,
                    flag->name, INT32_MAX, ARG(value));
    *(size_t *)target = (size_t)seconds;
    return true;
}

static bool set_value(const Parser *parser, const Flag *flag, Str value, void *target) {
    uint64_t count;
    if (!value.len)
        return FAIL(parser->error, "%s needs a value: %s", flag->name, flag->value);
    switch (flag->kind) {
    case FLAG_LIST:
        PUSH(parser->arena, (Strs *)target, value);
        return true;
    case FLAG_COUNT:
        if (!parse_u64(value, 10, &count) || count > INT32_MAX)
            return FAIL(parser->error, "%s needs a whole number from 0 to %d, not " NAME,
                        flag->name, INT32_MAX, ARG(value));
        *(size_t *)target = count;
        return true;
    case FLAG_NUMBER:
        return (parse_double(value, target) && *(double *)target >= 0) ||
               FAIL(parser->error, "%s needs a number of 0 or more, not " NAME, flag->name,
                    ARG(value));
    case FLAG_SECONDS:
    case FLAG_WHOLE_SECONDS:
        return set_duration(parser, flag, value, target);
    default:
        *(const char **)target = value.data;
        return is_allowed(flag, value) ||
               FAIL(parser->error, "%s takes %s, not " NAME, flag->name, flag->value, ARG(value));
    }
}

bool set_flag(Arena *arena, const Flag *flag, Str value, void *options, Error *error) {
    void *target = (char *)options + flag->offset;
    if (flag->kind != FLAG_SWITCH)
        return set_value(&(Parser){.arena = arena, .error = error}, flag, value, target);
    *(bool *)target = true;
    return true;
}

// Advances `*index` past a separate value.
static bool parse_flag(const Parser *parser, Strs arguments, size_t *index) {
    Str name = arguments.items[*index], value = S("");
    bool has_value = cut(name, "=", &name, &value);
    const Flag *flag = find_flag(parser->flags, name);
    if (!flag)
        return FAIL(parser->error, "%s has no flag " NAME "%.*s", parser->command->name, ARG(name),
                    ARG(advice_on(parser, name)));
    void *target = parser->options + flag->offset;
    if (flag->kind == FLAG_SWITCH) {
        *(bool *)target = parser->is_given[flag->offset] = true;
        return !has_value || FAIL(parser->error, "%s takes no value", flag->name);
    }
    if (!has_value && *index + 1 < arguments.len && !str_starts(arguments.items[*index + 1], "--"))
        value = arguments.items[++*index];
    if (parser->command->refuses_repeats && flag->kind != FLAG_LIST &&
        parser->is_given[flag->offset])
        return FAIL(parser->error, "%s is given twice, but takes one value%s", flag->name,
                    str_is(name, "--run") || str_is(name, "--load")
                        ? "; for several workloads, use --scenario"
                        : "");
    parser->is_given[flag->offset] = true;
    return set_value(parser, flag, value, target);
}

static bool check_operands(const Command *command, size_t count, Error *error) {
    Str usage = str(command->operands), word;
    bool is_too_few = count == 0 && is_letter(str_first(usage));
    size_t most = 0;
    while ((word = take_until(&usage, ' ')).len && str_first(word) != '-')
        most = str_ends(word, "...") ? SIZE_MAX : most + 1;
    return (!is_too_few && count <= most) ||
           FAIL(error, "too %s arguments; usage: profsum %s %s", is_too_few ? "few" : "many",
                command->name, command->operands);
}

// Standard output takes one text, such as "json".
static bool find_outputs(const Parser *parser, FileContents *files) {
    Str printed = {0};
    EACH (const Flag, flag, parser->flags) {
        bool is_alias = flag > parser->flags.items && flag[-1].offset == flag->offset;
        bool is_format = strcmp(flag->name, "--format") == 0;
        if ((flag->kind != FLAG_OUTPUT && !is_format) || is_alias)
            continue;
        const void *member = parser->options + flag->offset;
        Str value = str(*(const char *const *)member);
        if (is_format ? value.len > 0 : str_is(value, "-")) {
            Str text = is_format ? value : str(flag->name + 2);
            if (printed.len && !str_equal(printed, text))
                return FAIL(parser->error,
                            "%.*s and %.*s would both go to standard output; name a file for one",
                            ARG(printed), ARG(text));
            printed = text;
        } else if (value.len) {
            PUSH(parser->arena, files, (FileContent){.path = value.data});
        }
    }
    return true;
}

bool parse_arguments(Arena *arena, const Command *const *commands, const Command *command,
                     Strs arguments, ParsedArguments *parsed, Error *error) {
    Parser parser = {.arena = arena,
                     .commands = commands,
                     .command = command,
                     .flags = command_flags(arena, command),
                     .options = arena_copy(arena, command->defaults, command->options_size, 1),
                     .is_given = NEW_ARRAY(arena, bool, command->options_size),
                     .error = error};
    *parsed = (ParsedArguments){.options = parser.options, .is_given = parser.is_given};
    bool flags_ended = false;
    for (size_t i = 0; i < arguments.len && !parsed->wants_help; i++) {
        Str argument = arguments.items[i];
        if (flags_ended || argument.len < 2 || argument.data[0] != '-')
            PUSH(arena, &parsed->operands, argument);
        else if (str_is(argument, "--"))
            flags_ended = true;
        else if (is_help_flag(argument))
            parsed->wants_help = true;
        else if (!parse_flag(&parser, arguments, &i))
            return false;
    }
    return parsed->wants_help || (check_operands(command, parsed->operands.len, error) &&
                                  find_outputs(&parser, &parsed->outputs));
}
