#include "summarize/commands/flags.h"

#include "base/number.h"

typedef struct {
    Arena *arena;
    const Command *command;
    char *options;
    Error *error;
} Parser;

bool is_help_flag(Str argument) {
    return str_is(argument, "--help") || str_is(argument, "-h");
}

static const Flag *find_flag(const Parser *parser, Str name, void **target) {
    Strs names = {0};
    for (size_t i = 0; i < MOST_FLAG_GROUPS && parser->command->groups[i].flags; i++) {
        FlagGroup group = parser->command->groups[i];
        for (const Flag *flag = group.flags; flag->name; flag++) {
            *target = parser->options + group.offset + flag->offset;
            if (str_is(name, flag->name))
                return flag;
            PUSH(parser->arena, &names, str(flag->name));
        }
    }
    Str advice = did_you_mean(parser->arena, name, names);
    error_set(parser->error, S(""), 0, "%s has no flag " NAME "%.*s", parser->command->name,
              ARG(name),
              ARG(advice.len
                      ? advice
                      : format(parser->arena, "; see `profsum %s --help`", parser->command->name)));
    return NULL;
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
            return FAIL(parser->error, "%s needs a whole number, not " NAME, flag->name,
                        ARG(value));
        *(size_t *)target = count;
        return true;
    case FLAG_NUMBER:
        return (parse_double(value, target) && *(double *)target >= 0) ||
               FAIL(parser->error, "%s needs a number, not " NAME, flag->name, ARG(value));
    default:
        *(const char **)target = value.data;
        return is_allowed(flag, value) ||
               FAIL(parser->error, "%s takes %s, not " NAME, flag->name, flag->value, ARG(value));
    }
}

// Advances `*index` past a separate value.
static bool parse_flag(const Parser *parser, Strs arguments, size_t *index) {
    Str name = arguments.items[*index], value = S("");
    bool has_value = cut(name, "=", &name, &value);
    void *target;
    const Flag *flag = find_flag(parser, name, &target);
    if (!flag)
        return false;
    if (flag->kind == FLAG_SWITCH) {
        *(bool *)target = true;
        return !has_value || FAIL(parser->error, "%s takes no value", flag->name);
    }
    if (!has_value && *index + 1 < arguments.len && !str_starts(arguments.items[*index + 1], "--"))
        value = arguments.items[++*index];
    return set_value(parser, flag, value, target);
}

bool parse_arguments(Arena *arena, const Command *command, Strs arguments, ParsedArguments *parsed,
                     Error *error) {
    Parser parser = {arena, command, arena_copy(arena, command->defaults, command->options_size, 1),
                     error};
    *parsed = (ParsedArguments){.options = parser.options};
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
    size_t count = parsed->operands.len;
    return parsed->wants_help ||
           (count >= command->fewest_operands && count <= command->most_operands) ||
           FAIL(error, "too %s arguments; usage: profsum %s %s",
                count < command->fewest_operands ? "few" : "many", command->name,
                command->operands);
}
