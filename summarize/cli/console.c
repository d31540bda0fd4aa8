#include "summarize/cli/console.h"

#include "base/file.h"
#include "base/private_text.h"
#include "base/progress.h"
#include "summarize/report/story.h"

#include <unistd.h>

static void show(const Console *console, Str text) {
    write_all(STDERR_FILENO,
              format(console->arena, "%s%.*s", console->is_terminal ? "\r\033[K" : "",
                     ARG(for_log(console->arena, text))));
}

static void show_remark(void *context, Str lines) {
    const Console *console = context;
    show(console, format(console->arena, "profsum: %.*s", ARG(lines)));
}

static void show_round(void *context, const Progress *progress) {
    enum { FEWEST_ROUNDS_FOR_INTERVAL = 3 }; // that of two is too wide to tell anything
    static const char *const purposes[RESOURCE_COUNT] = {
        [RESOURCE_CPU_TIME] = "for its profiles",
        [RESOURCE_SCRIPT_CPU_TIME] = "for its runtime's profiles",
        [RESOURCE_THREAD_WAITS] = "to see where it waits",
        [RESOURCE_TOUCHED_MEMORY] = "to see what takes its memory"};
    const Console *console = context;
    if (console->is_brief && !console->is_terminal)
        return;
    const Comparison *comparison = story_of(console->arena, progress->analysis).leading;
    Text line = {.arena = console->arena};
    if (progress->profiled_round)
        text_printf(&line, "profsum: round %zu again, %s", progress->profiled_round,
                    purposes[progress->resource]);
    else
        text_printf(&line, "profsum: round %zu", progress->rounds);
    if (comparison && comparison->cost && !progress->profiled_round) {
        Interval change = comparison->cost->relative.interval;
        Str label = run_key_label(line.arena, arm_key(comparison->arm));
        text_printf(&line, ": %.*s %+.1f%%", ARG(printable(line.arena, label)), change.value);
        if (progress->rounds >= FEWEST_ROUNDS_FOR_INTERVAL)
            text_printf(&line, " [%+.1f%%, %+.1f%%]", change.low, change.high);
    }
    if (progress->rounds < progress->rounds_planned)
        text_printf(&line, "; %.0f s to round %zu", ceil(progress->left_s),
                    progress->rounds_planned);
    if (!console->is_terminal)
        text_add_char(&line, '\n');
    show(console, text_str(&line));
}

RecordListener console_open(Console *console, Arena *arena, bool is_brief) {
    progress_stop();
    *console = (Console){arena, isatty(STDERR_FILENO), is_brief};
    return (RecordListener){.context = console, .on_remark = show_remark, .on_round = show_round};
}

void console_close(const Console *console) {
    show(console, S(""));
}
