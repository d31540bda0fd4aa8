#include "summarize/commands/commands.h"

#include "summarize/cli/flags.h"
#include "summarize/cli/help.h"

extern const Command SUMMARIZE_COMMAND, CHECK_COMMAND, BISECT_COMMAND, RECORD_COMMAND, TOP_COMMAND,
    SHOW_COMMAND, STACKS_COMMAND, DIFF_COMMAND, HISTORY_COMMAND, CLASSIFY_COMMAND, INSPECT_COMMAND,
    SNAPSHOT_COMMAND, RULES_COMMAND, TEMPLATES_COMMAND, SAMPLY_COMMAND, FETCH_COMMAND, MCP_COMMAND;

// In the order of the help. Ends with NULL.
static const Command *const COMMANDS[] = {
    &CHECK_COMMAND,     &BISECT_COMMAND,    &RECORD_COMMAND,
    &SUMMARIZE_COMMAND, &TOP_COMMAND,       &SHOW_COMMAND,
    &STACKS_COMMAND,    &DIFF_COMMAND,      &CLASSIFY_COMMAND,
    &SNAPSHOT_COMMAND,  &HISTORY_COMMAND,   &INSPECT_COMMAND,
    &RULES_COMMAND,     &TEMPLATES_COMMAND, &SAMPLY_COMMAND,
    &FETCH_COMMAND,     &MCP_COMMAND,       NULL,
};

static const Command *command_named(Str name) {
    const Command *const *command = COMMANDS;
    while (*command && !str_is(name, (*command)->name))
        command++;
    return *command;
}

static Str nearest_command(Arena *arena, Str word) {
    Strs names = {0};
    for (const Command *const *command = COMMANDS; *command; command++)
        PUSH(arena, &names, str((*command)->name));
    return did_you_mean(arena, word, names);
}

// A first word that is neither a command nor a path is most likely a mistyped command.
static bool check_first_word(Invocation *invocation, Str word) {
    return str_first(word) == '-' || path_kind(word.data) != PATH_MISSING ||
           FAIL(&invocation->error, NAME " is neither a command nor a capture directory%.*s",
                ARG(word), ARG(nearest_command(&invocation->arena, word)));
}

static bool print_help(Invocation *invocation, Str topic) {
    Arena *arena = &invocation->arena;
    const Command *command = command_named(topic);
    if (!command && topic.len && str_first(topic) != '-')
        return FAIL(&invocation->error, "no command is named " NAME "%.*s", ARG(topic),
                    ARG(nearest_command(arena, topic)));
    invocation->outcome.output =
        command ? command_help(arena, command) : program_help(arena, COMMANDS);
    return true;
}

bool invoke(Invocation *invocation, Strs arguments) {
    Arena *arena = &invocation->arena;
    if (arguments.len == 0)
        return FAIL(&invocation->error,
                    "name a capture directory or a command; `profsum --help` lists them");
    Str first = arguments.items[0];
    if (str_is(first, "--version")) {
        invocation->outcome.output = S("profsum " PROFSUM_VERSION "\n");
        return true;
    }
    if (str_is(first, "help") || is_help_flag(first))
        return print_help(invocation, arguments.len > 1 ? arguments.items[1] : S(""));
    const Command *command = command_named(first);
    if (command)
        arguments = (Strs){arguments.items + 1, arguments.len - 1, 0};
    else if (check_first_word(invocation, first))
        command = &SUMMARIZE_COMMAND;
    else
        return false;
    ParsedArguments parsed;
    if (!parse_arguments(arena, COMMANDS, command, arguments, &parsed, &invocation->error))
        return false;
    if (parsed.wants_help)
        return print_help(invocation, str(command->name));
    // A mistake in the outputs must show now, and not after minutes of work.
    Str own_directory =
        command->own_directory ? str(command->own_directory(parsed.options)) : S("");
    if (!files_check(parsed.outputs, own_directory, &invocation->error))
        return false;
    invocation->is_given = parsed.is_given;
    invocation_reads(invocation, parsed.operands);
    return command->run(invocation, parsed.options, parsed.operands) &&
           !failed(&invocation->error) && invocation_check_outputs(invocation);
}
