// Whole-file reads and writes that report every failure.
#pragma once

#include "base/error.h"

typedef enum { PATH_MISSING, PATH_FILE, PATH_DIRECTORY, PATH_SPECIAL } PathKind;

// Follows symbolic links. After PATH_MISSING, errno says why.
PathKind path_kind(const char *path);

// Whether both exist and are one file, under whatever names.
bool is_same_file(const char *a, const char *b);

// Whether it has only letters, digits and _ . -, and so is safe as a folder's name.
bool is_plain_name(Str name);

// The result is a C string too.
Str path_join(Arena *arena, Str directory, Str name);
// The directory that holds `path`; empty if it names none.
Str path_parent(Str path);
// Leaves the one of "/".
Str without_last_slashes(Str path);

// Absolute and without links; `path` itself if it does not exist. Both are C strings too.
Str path_real(Arena *arena, Str path);

// The same, but the last name stays as it is, even if it is a link or missing.
Str path_in_real_parent(Arena *arena, Str path);

// Whether `path` is `directory` or lies in it, by their text alone. `rest`, which may be NULL, then
// gets the path from there.
bool path_within(Str path, Str directory, Str *rest);

// A link counts as what it leads to. Anything that is no directory counts as a file, such as a FIFO
// or a broken link.
typedef struct {
    Strs files, directories;
} Listing;

// The names in a directory, in natural order, without those that begin with a dot.
bool list_by_kind(Arena *arena, const char *path, Listing *listing, Error *error);

// Makes a directory and any that are missing above it.
bool make_directories(Str path, Error *error);

// For files such as those of /proc. Empty if it cannot be read.
Str read_small_file(Arena *arena, const char *path);

// Writes all of `bytes`; on failure errno says why.
bool write_all(int descriptor, Str bytes);

typedef struct {
    const char *path;
    Str bytes;
} FileContent;

typedef VEC(FileContent) FileContents;

// Replaces files atomically, and only once all of them are safely written beside their targets.
// Devices and pipes, such as /dev/stdout, are written in place. No file may be named twice.
// It also adds to `appends`, and replaces nothing unless that succeeds.
bool files_write(FileContents files, FileContents appends, Error *error);

// Fails if files_write would, as far as the paths alone can tell. `future_directory` is taken to
// exist, unless it is empty.
bool files_check(FileContents files, Str future_directory, Error *error);

bool file_append(const char *path, Str bytes, Error *error);
