#include "summarize/record/runtimes.h"

#include "base/file.h"
#include "summarize/symbols/jit_map.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// With --perf-basic-prof, V8 also opens a log wherever Node starts, and NODE_OPTIONS may not say
// where else. So this runs before the program, unless the user asked for a log: it unlinks the one
// that the process has just opened, and has its workers write none.
static const char NODE_PRELOAD[] =
    "const fs = require('fs');\n"
    "const theirs = process.execArgv.concat((process.env.NODE_OPTIONS || '').split(' '));\n"
    "theirs.splice(theirs.indexOf('--perf-basic-prof') >>> 0, 1);\n"
    "if (!theirs.some(flag => /^--?(prof|log|perf[-_])/.test(flag))) {\n"
    "  for (const descriptor of fs.readdirSync('/proc/self/fd')) {\n"
    "    try {\n"
    "      const path = fs.readlinkSync('/proc/self/fd/' + descriptor);\n"
    "      if (path.endsWith(`-${process.pid}-v8.log`)) fs.unlinkSync(path);\n"
    "    } catch (gone) {}\n"
    "  }\n"
    "  require('v8').setFlagsFromString('--no-logfile-per-isolate --logfile=/dev/null');\n"
    "}\n";

// The diagnostic options are locked again, so that the JVM refuses all that it would without these.
#define JVM_OPTIONS                                                                                \
    "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:-UnlockDiagnosticVMOptions "        \
    "-XX:+PreserveFramePointer"

// Comes first, so that the user's own settings win.
static Str prefixed_setting(Arena *arena, const char *name, Str ours) {
    const char *theirs = getenv(name);
    return format(arena, "%s=%.*s%s%s", name, ARG(ours), theirs ? " " : "", theirs ? theirs : "");
}

static Str node_options(Arena *arena, Str preload) {
    Text text = {.arena = arena};
    text_add(&text, S("--perf-basic-prof --interpreted-frames-native-stack --require \""));
    for (size_t i = 0; i < preload.len; i++)
        text_printf(&text, "%s%c", strchr("\"\\", preload.data[i]) ? "\\" : "", preload.data[i]);
    text_add_char(&text, '"');
    return text_str(&text);
}

bool add_runtime_settings(Arena *arena, Str scratch, Strs *environment, Error *error) {
    Str preload = path_join(arena, scratch, S("no-log.cjs"));
    PUSH(arena, environment, prefixed_setting(arena, "NODE_OPTIONS", node_options(arena, preload)));
    PUSH(arena, environment, prefixed_setting(arena, "JAVA_TOOL_OPTIONS", S(JVM_OPTIONS)));
    if (!getenv("PYTHONPERFSUPPORT"))
        PUSH(arena, environment, S("PYTHONPERFSUPPORT=1"));
    if (!getenv("DOTNET_PerfMapEnabled"))
        PUSH(arena, environment, S("DOTNET_PerfMapEnabled=3")); // a map, and no dump
    return path_kind(preload.data) == PATH_FILE ||
           file_append(preload.data, str(NODE_PRELOAD), error);
}

// An older file is that of another process, which had the same id.
static bool is_written_since(Str path, time_t began) {
    struct stat status;
    return lstat(path.data, &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime >= began;
}

static void move_file(Arena *arena, Str path, Str folder) {
    const char *target = path_join(arena, folder, path_base(path)).data;
    if (rename(path.data, target) == 0)
        return;
    unlink(target);
    file_append(target, read_small_file(arena, path.data), NULL);
    unlink(path.data);
}

void take_jit_files(Ids pids, time_t began, Str folder) {
    EACH (const uint32_t, pid, pids) {
        Arena scratch = {0};
        Str map = format(&scratch, JIT_MAP_PATH, *pid);
        // Older versions of .NET write these with a map, whatever they are asked for.
        Str dumps[] = {format(&scratch, "/tmp/jit-%u.dump", *pid),
                       format(&scratch, "/tmp/perfinfo-%u.map", *pid)};
        if (is_written_since(map, began))
            move_file(&scratch, map, folder);
        for (size_t i = 0; i < COUNT_OF(dumps); i++)
            if (is_written_since(dumps[i], began))
                unlink(dumps[i].data);
        arena_free(&scratch);
    }
}
