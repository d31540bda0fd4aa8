#include "summarize/record/runtimes.h"

#include "base/embedded.h"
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
static Str prefixed_setting(Arena *arena, const char *name, Str ours, const char *separator) {
    Str theirs = str(getenv(name));
    return format(arena, "%s=%.*s%s%.*s", name, ARG(ours), theirs.len ? separator : "",
                  ARG(theirs));
}

static Str node_require(Arena *arena, Str path) {
    Text text = {.arena = arena};
    text_add(&text, S("--require \""));
    for (size_t i = 0; i < path.len; i++)
        text_printf(&text, "%s%c", strchr("\"\\", path.data[i]) ? "\\" : "", path.data[i]);
    text_add_char(&text, '"');
    return text_str(&text);
}

static bool write_once(Str path, Str text, Error *error) {
    return path_kind(path.data) == PATH_FILE || file_append(path.data, text, error);
}

bool add_jit_settings(Arena *arena, Str scratch, Strs *environment, Error *error) {
    Str preload = path_join(arena, scratch, S("no-log.cjs"));
    Str node = format(arena, "--perf-basic-prof --interpreted-frames-native-stack %.*s",
                      ARG(node_require(arena, preload)));
    PUSH(arena, environment, prefixed_setting(arena, "NODE_OPTIONS", node, " "));
    PUSH(arena, environment, prefixed_setting(arena, "JAVA_TOOL_OPTIONS", S(JVM_OPTIONS), " "));
    if (!getenv("PYTHONPERFSUPPORT"))
        PUSH(arena, environment, S("PYTHONPERFSUPPORT=1"));
    if (!getenv("DOTNET_PerfMapEnabled"))
        PUSH(arena, environment, S("DOTNET_PerfMapEnabled=3")); // a map, and no dump
    return write_once(preload, str(NODE_PRELOAD), error);
}

static bool unpack_collectors(Arena *arena, Str folder, Error *error) {
    Strs names = embedded_names(arena, "collectors/", "");
    bool ok = make_directories(folder, error);
    EACH (const Str, name, names) {
        Str text;
        ok = ok && embedded_find("collectors/", *name, "", &text) &&
             write_once(path_join(arena, folder, *name), text, error);
    }
    return ok;
}

// Without the first option, the JVM knows a compiled method's line only at its safepoints.
static Str flight_recording(Arena *arena, Str collectors, Str output) {
    return format(arena,
                  "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
                  "-XX:-UnlockDiagnosticVMOptions -XX:FlightRecorderOptions=stackdepth=1024 "
                  "-Xlog:jfr+startup=off "
                  "\"-XX:StartFlightRecording=settings=%s/stacks.jfc,filename=%s\"",
                  collectors.data, output.data);
}

bool add_collectors(Arena *arena, Str scratch, Str output, Strs *environment, Str *command,
                    Error *error) {
    Str folder = path_join(arena, scratch, S("collectors"));
    const struct {
        const char *name, *separator;
        Str ours;
    } settings[] = {
        {"PYTHONPATH", ":", folder},
        {"NODE_OPTIONS", " ", node_require(arena, path_join(arena, folder, S("stacks.cjs")))},
        {"JAVA_TOOL_OPTIONS", " ", flight_recording(arena, folder, output)}};
    PUSH(arena, environment, format(arena, "PROFSUM_STACKS=%s", output.data));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *name = settings[i].name, *separator = settings[i].separator;
        PUSH(arena, environment, prefixed_setting(arena, name, settings[i].ours, separator));
        // A command such as `PYTHONPATH=src python app.py` would replace the setting.
        PUSH(arena, environment,
             format(arena, "PROFSUM_%s=%.*s%s", name, ARG(settings[i].ours), separator));
        Text text = {.arena = arena};
        text_add_replacing(&text, *command, format(arena, "%s=", name).data,
                           format(arena, "%s=\"$PROFSUM_%s\"", name, name).data);
        *command = str_copy(arena, text_str(&text));
    }
    return unpack_collectors(arena, folder, error);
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
