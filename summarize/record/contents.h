// The files that an arm is made of, as git objects, and their copy in a tree of its own.
#pragma once

#include "base/error.h"
#include "base/map.h"

// The repository or one of its submodules. All are C strings too.
typedef struct {
    Str prefix; // from the top: empty, or such as "lib/"
    Str git_dir, work_tree;
    Str head, tree_id;
} GitPart;

typedef struct {
    VEC(GitPart) parts; // a submodule follows its parent
    Interner files;     // each as "MODE TYPE ID\tPATH", with the path from the top
    Strs untracked;
    bool is_dirty;
} Contents;

typedef struct {
    Arena *arena;
    Error *error;
    Str pool;      // a directory for new objects, so that the user's repository gets none
    Str index;     // the user's, if a hook names one
    Strs left_out; // paths from the top, whose untracked files are not taken
} Copier;

// `top` needs only its directories and its head.
bool read_commit(const Copier *copier, GitPart top, Contents *contents);
bool read_working_tree(const Copier *copier, GitPart top, Contents *contents);

// Makes `tree` a repository with these contents. Files that are right already stay untouched.
bool write_tree(const Copier *copier, const Contents *contents, Str tree);

// The paths that differ, or that only one side has.
Interner differing_paths(Arena *arena, const Interner *files, const Interner *other_files);

static inline Str path_of_file(Str file) {
    take_until(&file, '\t');
    return file;
}
