// The MCP tool that looks closer at two arms, as the commands diff and show do.
#include "summarize/cli/queries.h"
#include "summarize/mcp/tool.h"

// Whatever precedes a colon may be opened too, as in SNAPSHOT:ARM.
static bool check_operand(const Call *call, Str operand) {
    Invocation *invocation = call->invocation;
    for (size_t end = operand.len; end > 0; end--)
        if ((end == operand.len || operand.data[end] == ':') &&
            !session_check_path(call->session, str_copy(&invocation->arena, str_head(operand, end)),
                                &invocation->error))
            return false;
    return true;
}

static bool run(const Call *call) {
    Invocation *invocation = call->invocation;
    Str given[] = {call_argument(call, "before")->text, call_argument(call, "after")->text};
    const char *symbol = call_text(call, "symbol");
    ProfileOptions options = {.metric = call_text(call, "metric"),
                              .thread = call_text(call, "thread"),
                              .limit = (size_t)call_number(call, "n", DEFAULT_LIMIT)};
    OpenProfile pair[2];
    if (!check_operand(call, given[0]) || !check_operand(call, given[1]) ||
        !open_operands(invocation, "diff", (Strs){given, 2, 0}, &options, RULES_WITH_NAMES, pair))
        return false;
    if (symbol)
        return show_function(invocation, pair, 2, symbol, 0, options.limit, call->answer);
    report_diff(call->answer, &pair[0], &pair[1], false, options.limit);
    return true;
}

const Tool DIFF_TOOL = {
    "diff",
    "Compare two arms, runs or profiles function by function, per request where the runs have a "
    "cost. With a symbol, gives the change of that function's callers and callees. Use it after "
    "summarize.",
    {{"before", FLAG_TEXT, "An arm's or a run's directory, SNAPSHOT:ARM, or a profile", true},
     {"after", FLAG_TEXT, "What to compare with it, likewise", true},
     {"symbol", FLAG_TEXT,
      "A regular expression for a function, to get the change of its callers and callees"},
     {"metric", FLAG_TEXT, "What to count (default: CPU time)"},
     {"thread", FLAG_TEXT, "A regular expression for the threads to count"},
     {"n", FLAG_COUNT, "The most rows in a table (default: 20; 0: all)"}},
    run};
