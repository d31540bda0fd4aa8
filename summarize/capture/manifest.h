// A recording's manifest, `recording-ID.json`: which folders beside it are its scenarios and arms.
#pragma once

#include "summarize/capture/place.h"

// The names are C strings too.
typedef struct {
    Strs arms;
    Strs scenarios; // none if the arms' folders lie right beside it
} Manifest;

bool write_manifest(Arena *arena, Str root, Str id, Manifest manifest, Error *error);

// Their paths. There are several where the folders of several recordings were put together.
Strs manifests_in(Arena *arena, Str root);

// Finds the runs of the arms that the manifests list; an arm that is gone stands as an empty run.
// Fails if other captures lie among them.
bool find_recorded(Arena *arena, Str root, Strs manifests, RunPlaces *places, Error *error);
