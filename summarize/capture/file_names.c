#include "summarize/capture/file_names.h"

#include "summarize/input/source.h"

bool is_known_input_name(Str path) {
    static const char *const names[] = {"perf-self.txt",   "perf-children.txt",
                                        "perf-comm.txt",   "perf-script.txt",
                                        "perf-report.txt", "perf-stat.txt",
                                        "perf-stat.csv",   "perf-stat.json",
                                        "capture.txt",     "alloc-by-type.tsv",
                                        "load.txt",        "wrk.txt",
                                        "hey.txt",         "ab.txt",
                                        "h2load.txt",      "pidstat.txt",
                                        "profile.json",    NULL};
    static const char *const endings[] = {".folded", ".cpuprofile", ".speedscope.json", ".pprof",
                                          ".heap"};
    path = without_compression_suffix(path);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(path, endings[i]))
            return true;
    return str_among(path_base(path), names);
}

bool is_surely_backup(Str path) {
    path = without_compression_suffix(path);
    return str_ends(path, "~") || str_ends(path, ".bak") || str_ends(path, ".backup") ||
           str_ends(path, ".orig") || (str_first(path_base(path)) == '#' && str_ends(path, "#"));
}

// Removes the next run of letters, or of digits. `before` gets the character that precedes it.
static Str take_name_part(Str *name, char *before) {
    *before = 0;
    for (; name->len && !is_letter(name->data[0]) && !is_digit(name->data[0]);
         *name = str_from(*name, 1))
        *before = name->data[0];
    size_t len = 0;
    while (len < name->len && (is_digit(name->data[0]) ? is_digit : is_letter)(name->data[len]))
        len++;
    Str part = str_head(*name, len);
    *name = str_from(*name, len);
    return part;
}

static bool is_backup_word(Str word) {
    static const char *const words[] = {"old",      "bak",  "backup", "orig",  "original", "prev",
                                        "previous", "copy", "save",   "saved", "stale"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_equal_fold(word, str(words[i])))
            return true;
    return false;
}

// Adds what is no mark to `rest`, which may be NULL, and says whether there was a mark.
static bool strip_backup_marks(Str path, Text *rest) {
    bool has_mark = is_surely_backup(path), follows_mark = false;
    char before;
    path = without_compression_suffix(path);
    for (Str part; (part = take_name_part(&path, &before)).len;) {
        bool is_number = is_digit(part.data[0]);
        follows_mark = is_number ? before == '(' || before == '~' ||
                                       (follows_mark && before != '.' && before != '/')
                                 : is_backup_word(part);
        has_mark |= follows_mark;
        if (rest && !follows_mark)
            text_add(rest, part);
    }
    return has_mark;
}

bool has_backup_mark(Str path) {
    return strip_backup_marks(path, NULL);
}

Str name_without_backup_marks(Arena *arena, Str path) {
    Text rest = {.arena = arena};
    strip_backup_marks(path, &rest);
    return text_str(&rest);
}

bool is_alias_name(Str name) {
    static const char *const names[] = {"latest", "last", "current", "newest", "best", NULL};
    return str_among(name, names);
}

Str without_digits(Arena *arena, Str name) {
    Text rest = {.arena = arena};
    for (size_t i = 0; i < name.len; i++)
        if (!is_digit(name.data[i]))
            text_add_char(&rest, name.data[i]);
    return text_str(&rest);
}

bool differ_only_in_digits(Str a, Str b) {
    for (;; a = str_from(a, 1), b = str_from(b, 1)) {
        while (is_digit(str_first(a)))
            a = str_from(a, 1);
        while (is_digit(str_first(b)))
            b = str_from(b, 1);
        if (!a.len || !b.len || a.data[0] != b.data[0])
            return !a.len && !b.len;
    }
}

bool is_run_name(Str name) {
    static const char *const words[] = {"run",   "round", "rep",       "repeat", "r",
                                        "trial", "iter",  "iteration", "attempt"};
    size_t letters = 0;
    while (letters < name.len && is_letter(name.data[letters]))
        letters++;
    Str word = str_head(name, letters), rest = str_from(name, letters);
    bool is_known = !word.len;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        is_known |= str_equal_fold(word, str(words[i]));
    for (size_t i = 0; i < rest.len; i++)
        if (!is_digit(rest.data[i]) && !strchr("-_:TZ ", rest.data[i]) &&
            !(word.len && rest.data[i] == '.'))
            return false;
    return is_known && rest.len;
}
