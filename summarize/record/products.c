#include "summarize/record/products.h"

#include "base/file.h"
#include "summarize/record/janitor.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>

enum { LONG_AGO_S = 946684800 }; // the year 2000, which every archive format can hold

static bool is_source(Str path) {
    static const char *const endings[] = {"c",  "cc", "cpp", "cxx", "rs", "go", "java",
                                          "kt", "cs", "py",  "js",  "ts", NULL};
    return cut_last(path, ".", NULL, &path) && str_among(path, endings);
}

// Each as "SIZE TIME\tPATH", but without the figures for a directory or a link.
static Interner walk(Arena *arena, Str tree) {
    Interner entries = {0};
    char *roots[] = {arena_copy(arena, tree.data, tree.len + 1, 1), NULL};
    FTS *walker = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walker && (entry = fts_read(walker));) {
        const struct stat *status = entry->fts_statp;
        if (strcmp(entry->fts_name, ".git") == 0)
            fts_set(walker, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            intern(arena, &entries,
                   format(arena, "%lld %lld.%ld\t%s", (long long)status->st_size,
                          (long long)status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                          entry->fts_path));
        else
            intern(arena, &entries, format(arena, "\t%s", entry->fts_path));
    }
    if (walker)
        fts_close(walker);
    return entries;
}

// Each item ends with a zero byte, and so does the section.
static void add_section(Text *list, Strs items) {
    EACH (const Str, item, items) {
        text_add(list, *item);
        text_add_char(list, 0);
    }
    text_add_char(list, 0);
}

static Interner take_section(Arena *arena, Str *list) {
    Interner items = {0};
    for (Str item; (item = take_until(list, 0)).len;)
        intern(arena, &items, item);
    return items;
}

// The recipe comes last, so that a list that was cut short fits no build.
Str list_products(Arena *arena, Str recipe, const Contents *contents, Str tree) {
    Text list = {.arena = arena};
    add_section(&list, contents->files.strings);
    add_section(&list, walk(arena, tree).strings);
    text_add(&list, recipe);
    return text_str(&list);
}

// False if runs have also changed or removed something.
static bool remove_additions(Arena *arena, const Interner *built, Str tree) {
    Interner found = walk(arena, tree);
    EACH (const Str, entry, built->strings)
        if (!is_interned(&found, *entry))
            return false;
    EACH (const Str, entry, found.strings)
        if (!is_interned(built, *entry))
            remove_tree(str_copy(arena, path_of_file(*entry)).data);
    return true;
}

bool reuse_products(Arena *arena, Str list, Str recipe, const Contents *contents, Str tree,
                    Strs *edited) {
    Interner files = take_section(arena, &list), built = take_section(arena, &list);
    if (!str_equal(list, recipe))
        return false;
    Interner changed = differing_paths(arena, &files, &contents->files);
    EACH (const Str, path, changed.strings) {
        if (is_source(*path))
            PUSH(arena, edited, *path);
        else if (!str_ends(*path, ".md"))
            return false;
    }
    return remove_additions(arena, &built, tree);
}

// An untracked file may be a product of the user's own build, which must not look up to date.
void set_times(Arena *arena, const Contents *contents, Str tree, Strs edited) {
    const struct timespec old[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = LONG_AGO_S}},
                          unread[] = {{.tv_sec = LONG_AGO_S}, {.tv_nsec = UTIME_OMIT}};
    EACH (const Str, path, contents->untracked)
        if (!is_source(*path))
            utimensat(AT_FDCWD, path_join(arena, tree, *path).data, old, AT_SYMLINK_NOFOLLOW);
    EACH (const Str, path, edited)
        utimensat(AT_FDCWD, path_join(arena, tree, *path).data, unread, AT_SYMLINK_NOFOLLOW);
}

// A source that has gone counts as unread, since its object may still be linked.
bool were_all_read(Arena *arena, Str tree, Strs edited) {
    struct stat status;
    EACH (const Str, path, edited)
        if (lstat(path_join(arena, tree, *path).data, &status) != 0 || !S_ISREG(status.st_mode) ||
            status.st_atim.tv_sec == LONG_AGO_S)
            return false;
    return true;
}
