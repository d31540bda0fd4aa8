#include "summarize/cli/help.h"

#include "summarize/cli/flags.h"

enum { FLAG_COLUMN = 26 };

static void add_examples(Text *out, const char *examples) {
    text_add(out, S("\nExamples:\n"));
    for (Str rest = str(examples), line; (line = take_until(&rest, '\n')).len;)
        text_printf(out, "  %.*s\n", ARG(line));
}

static void add_flag(Text *out, const Flag *flag) {
    Str spelled = format(out->arena, "%s%s%s", flag->name, flag->value ? " " : "",
                         flag->value ? flag->value : "");
    if (spelled.len > FLAG_COLUMN) {
        text_printf(out, "  %s\n", spelled.data);
        spelled = S("");
    }
    text_printf(out, "  %-*s  %s\n", FLAG_COLUMN, spelled.data, flag->help);
}

Str program_help(Arena *arena, const Command *const *commands) {
    const char *examples = commands[0]->examples;
    Text out = {.arena = arena};
    text_add(&out, S("Usage: profsum [COMMAND] ARGUMENT... [FLAG]...\n\n"
                     "Turn benchmark captures into a report and a verdict: what a request costs,\n"
                     "where the CPU goes, what changed, and whether the change is real.\n\n"
                     "Commands:\n"));
    for (const Command *const *command = commands; *command; command++)
        text_printf(&out, "  %-10s  %s\n", (*command)->name, (*command)->summary);
    add_examples(&out, examples);
    text_add(&out, S("\nExit status:\n"
                     "  0  no gate failed\n"
                     "  1  a gate failed\n"
                     "  2  bad usage or input\n"
                     "  3  a gate had no data or, with --strict, was inconclusive\n\n"
                     "`profsum COMMAND --help` lists a command's flags, and `profsum --version` "
                     "gives the version.\n"));
    return text_str(&out);
}

Str command_help(Arena *arena, const Command *command) {
    Text out = {.arena = arena};
    Flags flags = command_flags(arena, command);
    text_printf(&out, "Usage: profsum %s%s%s%s\n\n%s.\n", command->name,
                *command->operands ? " " : "", command->operands, flags.len ? " [FLAG]..." : "",
                command->summary);
    if (flags.len)
        text_add(&out, S("\nFlags:\n"));
    EACH (const Flag, flag, flags)
        add_flag(&out, flag);
    add_examples(&out, command->examples);
    return text_str(&out);
}
