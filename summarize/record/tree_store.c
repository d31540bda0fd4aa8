#include "summarize/record/tree_store.h"

#include "base/file.h"
#include "base/map.h"
#include "summarize/record/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_own_directory(Str path) {
    struct stat status;
    mkdir(path.data, S_IRWXU);
    return lstat(path.data, &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid() && access(path.data, W_OK) == 0;
}

// Empty if there is none.
static Str find_cache(Arena *arena, Str top) {
    Str parents[] = {str(getenv("XDG_CACHE_HOME")),
                     path_join(arena, str(getenv("HOME")), S(".cache")), S("/var/tmp"), S("/tmp")};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        Str parent = str_first(parents[i]) == '/' ? path_real(arena, parents[i]) : top;
        Str cache = format(arena, "%s/profsum-%u", parent.data, geteuid());
        if (!path_within(parent, top, NULL) && make_directories(parent, NULL) &&
            is_own_directory(cache))
            return cache;
    }
    return S("");
}

static void release(void *descriptor) {
    close(*(int *)descriptor);
}

// 0, or an errno value. The place's last holder may remove it at any time until it is locked.
static int lock_place(Arena *arena, Str place) {
    if (mkdir(place.data, S_IRWXU) != 0 && errno != EEXIST)
        return errno;
    int *lock = NEW(arena, int);
    *lock = open(place.data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return errno == ENOENT ? EWOULDBLOCK : errno;
    arena_defer(arena, release, lock);
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0)
        return errno;
    return is_same_file(format(arena, "/proc/self/fd/%d", *lock).data, place.data) ? 0
                                                                                   : EWOULDBLOCK;
}

bool tree_store_open(Arena *arena, Str top, Str git_dir, TreeStore *store, Error *error) {
    Str cache = find_cache(arena, top), place;
    if (!cache.len)
        return FAIL(error, "there is no place for the arms' trees; set XDG_CACHE_HOME to a "
                           "directory outside the working tree");
    size_t number = 0;
    int cause;
    do {
        place = format(arena, "%s/%08x-%zu", cache.data, hash_str(git_dir), ++number);
        cause = lock_place(arena, place);
    } while (cause == EWOULDBLOCK);
    if (cause)
        return FAIL_AT(error, place, 0,
                       "cannot lock it: %s; set XDG_CACHE_HOME to a local directory",
                       strerror(cause));
    *store = (TreeStore){.place = place,
                         .trees = path_join(arena, place, S("trees")),
                         .pool = path_join(arena, place, S("objects")),
                         .rest = format(arena, "%s/profsum/trees-%zu", git_dir.data, number)};
    remove_tree(store->pool.data);
    (void)rename(store->rest.data, store->trees.data);
    return make_directories(store->trees, error);
}

void tree_store_close(const TreeStore *store) {
    if (!store->place.len)
        return;
    remove_tree(store->pool.data);
    rmdir(store->trees.data); // only if it is empty
    if (path_kind(store->trees.data) == PATH_DIRECTORY &&
        make_directories(path_parent(store->rest), NULL))
        (void)rename(store->trees.data, store->rest.data);
    rmdir(store->place.data);
}
