// Takes out of a text what must not be published: credentials, and the paths of this machine.
#pragma once

#include "base/text.h"

// A URL loses its user and password. "***" replaces the value of a query's parameter, a flag or a
// variable that is named as a secret, that of an Authorization header, and a token of a known form.
Str without_credentials(Arena *arena, Str text);

// The same, and "~" replaces anyone's home directory. The result does not depend on where it is
// made, so names that are compared may pass through it.
Str without_private_parts(Arena *arena, Str text);

// Makes each path within `top`, or within a tree of `profsum record`, relative to that. `top` may
// be empty.
Str with_relative_paths(Arena *arena, Str top, Str text);

// Both of the last two.
Str publishable(Arena *arena, Str top, Str text);

// For standard error: without credentials, and without commands to a CI's runner.
Str for_log(Arena *arena, Str text);
