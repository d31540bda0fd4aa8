#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

PathKind path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return PATH_MISSING;
    if (S_ISDIR(status.st_mode))
        return PATH_DIRECTORY;
    return S_ISREG(status.st_mode) ? PATH_FILE : PATH_SPECIAL;
}

bool is_same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool is_plain_name(Str name) {
    for (size_t i = 0; i < name.len; i++)
        if (!is_word(name.data[i]) && (i == 0 || (name.data[i] != '.' && name.data[i] != '-')))
            return false;
    return name.len > 0;
}

Str path_join(Arena *arena, Str directory, Str name) {
    const char *slash = directory.len && str_last(directory) != '/' ? "/" : "";
    return format(arena, "%.*s%s%.*s", ARG(directory), slash, ARG(name));
}

Str path_parent(Str path) {
    size_t slash = str_find_last(path, S("/"));
    return str_head(path, slash == NOT_FOUND ? 0 : max_size(slash, 1));
}

Str without_last_slashes(Str path) {
    while (path.len > 1 && str_last(path) == '/')
        path.len--;
    return path;
}

Str path_real(Arena *arena, Str path) {
    char *real = realpath(path.data, NULL);
    Str copy = real ? str_copy(arena, str(real)) : path;
    free(real);
    return copy;
}

Str path_in_real_parent(Arena *arena, Str path) {
    Str parent = path_parent(path), name = path;
    cut_last(path, "/", NULL, &name);
    return path_join(arena, path_real(arena, str_copy(arena, parent.len ? parent : S("."))), name);
}

bool path_within(Str path, Str directory, Str *rest) {
    take_suffix(&directory, "/");
    Str after = str_from(path, directory.len);
    if (!str_equal(str_head(path, directory.len), directory) ||
        (after.len && !take_prefix(&after, "/")))
        return false;
    if (rest)
        *rest = after;
    return true;
}

static int compare_names(const void *a, const void *b) {
    return str_compare_natural(*(const Str *)a, *(const Str *)b);
}

// Most file systems tell an entry's kind as they list it.
static bool is_directory_entry(DIR *directory, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

bool list_by_kind(Arena *arena, const char *path, Listing *listing, Error *error) {
    *listing = (Listing){0};
    DIR *directory = opendir(path);
    if (!directory)
        return FAIL_AT(error, str(path), 0, "cannot list: %s", strerror(errno));
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(directory)); errno = 0) {
        if (entry->d_name[0] == '.')
            continue;
        Strs *names =
            is_directory_entry(directory, entry) ? &listing->directories : &listing->files;
        PUSH(arena, names, str_copy(arena, str(entry->d_name)));
    }
    int cause = errno;
    closedir(directory);
    SORT(listing->files, compare_names);
    SORT(listing->directories, compare_names);
    return cause == 0 || FAIL_AT(error, str(path), 0, "cannot list: %s", strerror(cause));
}

bool make_directories(Str path, Error *error) {
    SCRATCH(scratch);
    bool ok = true;
    for (size_t len = 1; ok && len <= path.len; len++) {
        if (len < path.len && path.data[len] != '/')
            continue;
        const char *part = str_copy(&scratch, str_head(path, len)).data;
        ok = path_kind(part) == PATH_DIRECTORY || mkdir(part, 0777) == 0 ||
             FAIL_AT(error, str(part), 0, "cannot make the directory: %s", strerror(errno));
    }
    return ok;
}

Str read_small_file(Arena *arena, const char *path) {
    Text text = {.arena = arena};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return S("");
    char bytes[1024];
    for (ssize_t count; (count = read(descriptor, bytes, sizeof bytes)) > 0;)
        text_add(&text, (Str){bytes, (size_t)count});
    close(descriptor);
    return text_str(&text);
}

bool write_all(int descriptor, Str bytes) {
    while (bytes.len) {
        ssize_t written = write(descriptor, bytes.data, bytes.len);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = str_from(bytes, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

static bool write_path(const char *path, int flags, Str bytes) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor < 0)
        return false;
    bool written = write_all(descriptor, bytes);
    int cause = errno;
    bool closed = close(descriptor) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

static bool cannot_write(const char *path, Error *error) {
    return FAIL_AT(error, str(path), 0, "cannot write: %s", strerror(errno));
}

bool file_append(const char *path, Str bytes, Error *error) {
    return write_path(path, O_CREAT | O_APPEND, bytes) || cannot_write(path, error);
}

static bool is_written_in_place(const char *path) {
    PathKind kind = path_kind(path);
    return kind == PATH_SPECIAL || kind == PATH_DIRECTORY || str_starts(str(path), "/dev/std");
}

// Renaming over a symbolic link would replace the link, and leave the file it names stale. A file
// that is yet to be made has its directory resolved, so that all its spellings are equal.
static Str target_of(Arena *arena, const char *path) {
    if (path_kind(path) != PATH_MISSING)
        return path_real(arena, str(path));
    return path_in_real_parent(arena, str(path));
}

typedef struct {
    const FileContent *file;
    Str target;
    const char *draft;
} Replacement;

typedef VEC(Replacement) Replacements;

static const Replacement *find_replacement(Replacements plans, Str target) {
    EACH (const Replacement, plan, plans)
        if (str_equal(plan->target, target))
            return plan;
    return NULL;
}

static bool plan_replacements(Arena *arena, FileContents files, Replacements *plans, Error *error) {
    EACH (const FileContent, file, files) {
        if (is_written_in_place(file->path))
            continue;
        Str target = target_of(arena, file->path);
        if (find_replacement(*plans, target))
            return FAIL_AT(error, str(file->path), 0,
                           "two outputs would go to this file; give each its own");
        Str draft = format(arena, "%.*s.%ld-%zu.tmp", ARG(target), (long)getpid(), plans->len);
        PUSH(arena, plans, (Replacement){.file = file, .target = target, .draft = draft.data});
    }
    return true;
}

static bool write_in_place(FileContents files, Error *error) {
    EACH (const FileContent, file, files)
        if (is_written_in_place(file->path) && !write_path(file->path, O_APPEND, file->bytes))
            return cannot_write(file->path, error);
    return true;
}

static bool write_drafts(Replacements plans, Error *error) {
    EACH (const Replacement, plan, plans) {
        struct stat old;
        bool exists = stat(plan->target.data, &old) == 0;
        if (!write_path(plan->draft, O_CREAT | O_EXCL, plan->file->bytes) ||
            (exists && chmod(plan->draft, old.st_mode & 0777) != 0))
            return cannot_write(plan->file->path, error);
    }
    return true;
}

// All are opened before any is added to. What is added to a file that is being replaced goes to
// its draft.
static bool write_appends(Arena *arena, FileContents appends, Replacements plans, Error *error) {
    EACH (const FileContent, file, appends)
        if (!is_written_in_place(file->path) && !file_append(file->path, S(""), error))
            return false;
    EACH (const FileContent, file, appends) {
        if (is_written_in_place(file->path))
            continue;
        const Replacement *plan = find_replacement(plans, target_of(arena, file->path));
        if (!write_path(plan ? plan->draft : file->path, O_APPEND, file->bytes))
            return cannot_write(file->path, error);
    }
    return true;
}

// A signal waits while there are drafts, so that it leaves none behind.
static bool write_regular(Arena *arena, Replacements plans, FileContents appends, Error *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool ok = write_drafts(plans, error) && write_appends(arena, appends, plans, error);
    EACH (const Replacement, plan, plans) {
        if (ok && rename(plan->draft, plan->target.data) != 0)
            ok = cannot_write(plan->file->path, error);
        if (!ok)
            unlink(plan->draft);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

// A pipe can block for ever, so it is written while a signal can still end the program.
bool files_write(FileContents files, FileContents appends, Error *error) {
    SCRATCH(scratch);
    Replacements plans = {0};
    return plan_replacements(&scratch, files, &plans, error) && write_in_place(files, error) &&
           write_in_place(appends, error) && write_regular(&scratch, plans, appends, error);
}

static bool can_write_beside(Arena *arena, Str target, Str future_directory) {
    Str directory = str_copy(arena, path_parent(target));
    if (future_directory.len && path_kind(directory.data) == PATH_MISSING &&
        str_equal(target_of(arena, directory.data),
                  target_of(arena, str_copy(arena, without_last_slashes(future_directory)).data)))
        return true;
    return access(path_join(arena, directory, S(".")).data, W_OK) == 0;
}

bool files_check(FileContents files, Str future_directory, Error *error) {
    SCRATCH(scratch);
    Replacements plans = {0};
    bool ok = true;
    EACH (const FileContent, file, files)
        if (ok && path_kind(file->path) == PATH_DIRECTORY)
            ok = FAIL_AT(error, str(file->path), 0, "cannot write: %s", strerror(EISDIR));
    ok = ok && plan_replacements(&scratch, files, &plans, error);
    EACH (const Replacement, plan, plans)
        if (ok && !can_write_beside(&scratch, plan->target, future_directory))
            ok = cannot_write(plan->file->path, error);
    return ok;
}
