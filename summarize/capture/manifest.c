#include "summarize/capture/manifest.h"

#include "base/file.h"
#include "base/number.h"
#include "summarize/capture/leftovers.h"
#include "summarize/capture/walk.h"
#include "summarize/input/json_tree.h"
#include "summarize/input/stream.h"

#define PREFIX "recording-"
#define SUFFIX ".json"
enum { ID_DIGITS = 16 };

static void add_names(cJSON *object, const char *key, Strs names) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    EACH (const Str, name, names)
        cJSON_AddItemToArray(array, cJSON_CreateString(name->data));
}

bool write_manifest(Arena *arena, Str root, Str id, Manifest manifest, Error *error) {
    cJSON *tree = cJSON_CreateObject();
    add_names(tree, "arms", manifest.arms);
    add_names(tree, "scenarios", manifest.scenarios);
    char *printed = cJSON_Print(tree);
    Str text = format(arena, "%.*s\n", ARG(str(printed))),
        name = format(arena, PREFIX "%.*s" SUFFIX, ARG(id));
    cJSON_free(printed);
    cJSON_Delete(tree);
    return file_append(path_join(arena, root, name).data, text, error);
}

static bool is_manifest_name(Str name) {
    if (!take_prefix(&name, PREFIX) || !take_suffix(&name, SUFFIX) || name.len != ID_DIGITS)
        return false;
    while (digit_value(str_first(name)) < 16)
        name = str_from(name, 1);
    return !name.len;
}

Strs manifests_in(Arena *arena, Str root) {
    Strs paths = {0};
    Listing listing;
    if (list_by_kind(arena, str_copy(arena, root).data, &listing, NULL))
        EACH (const Str, name, listing.files)
            if (is_manifest_name(*name))
                PUSH(arena, &paths, path_join(arena, root, *name));
    return paths;
}

// False unless it is an array of the names of folders.
static bool read_names(Arena *arena, const cJSON *array, Strs *names) {
    const cJSON *item;
    cJSON_ArrayForEach(item, array) {
        Str name = str(cJSON_GetStringValue(item));
        if (!name.len || str_first(name) == '.' || str_has(name, "/"))
            return false;
        PUSH(arena, names, str_copy(arena, name));
    }
    return cJSON_IsArray(array);
}

static bool read_manifest(Arena *arena, Str path, Manifest *manifest, Error *error) {
    Str text;
    if (!read_text_file(arena, path.data, &text, error))
        return false;
    cJSON *tree = json_tree_parse(text, path, 1, error);
    if (!tree)
        return false;
    bool ok = read_names(arena, json_tree_member(tree, "arms"), &manifest->arms) &&
              read_names(arena, json_tree_member(tree, "scenarios"), &manifest->scenarios);
    cJSON_Delete(tree);
    return (ok && manifest->arms.len) || FAIL_AT(error, path, 0,
                                                 "a manifest needs " CODE("arms") " and " CODE(
                                                     "scenarios") ", as lists of folders");
}

static bool find_arm(Arena *arena, Str directory, RunKey key, RunPlaces *places, Error *error) {
    size_t first = places->len;
    if (path_kind(directory.data) == PATH_MISSING)
        PUSH(arena, places, (RunPlace){.directory = directory});
    else if (!find_runs_of_arm(arena, directory, places, error))
        return false;
    for (RunPlace *place = places->items + first; place < places->items + places->len; place++) {
        place->key.scenario = key.scenario;
        place->key.arm = key.arm;
        pass_over_backups(arena, place);
    }
    return true;
}

// `listed` has the paths of all scenarios and arms.
static bool check_unlisted(Arena *arena, Str directory, const Interner *listed, Error *error) {
    Listing listing;
    if (!list_by_kind(arena, str_copy(arena, directory).data, &listing, NULL))
        return true;
    EACH (const Str, name, listing.directories) {
        Str path = path_join(arena, directory, *name);
        if (interned_id(listed, path) == NO_ID && holds_captures(path))
            return FAIL_AT(error, path, 0,
                           "holds captures that are not of the recording beside it; move it away, "
                           "or delete " PREFIX "*" SUFFIX " to read all folders by their names");
    }
    return true;
}

bool find_recorded(Arena *arena, Str root, Strs manifests, RunPlaces *places, Error *error) {
    Interner listed = {0}, parents = {0};
    intern(arena, &parents, root);
    EACH (const Str, path, manifests) {
        Manifest manifest = {0};
        if (!read_manifest(arena, *path, &manifest, error))
            return false;
        EXTEND(arena, &manifest.scenarios, 1, S(""));
        EACH (const Str, scenario, manifest.scenarios) {
            Str parent = scenario->len ? path_join(arena, root, *scenario) : root;
            intern(arena, &parents, parent);
            intern(arena, &listed, parent);
            EACH (const Str, arm, manifest.arms) {
                Str directory = path_join(arena, parent, *arm);
                if (interned_id(&listed, directory) != NO_ID)
                    return FAIL_AT(error, directory, 0,
                                   "two recordings were saved here, so their runs may be mixed; "
                                   "give each recording a folder of its own");
                intern(arena, &listed, directory);
                if (!find_arm(arena, directory, (RunKey){.scenario = *scenario, .arm = *arm},
                              places, error))
                    return false;
            }
        }
    }
    EACH (const Str, parent, parents.strings)
        if (!check_unlisted(arena, *parent, &listed, error))
            return false;
    return true;
}
