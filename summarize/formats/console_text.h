// Tells of a tool's text that is not read, but whose tool can write a file that is.
#pragma once

#include "base/str.h"

// What to do instead, as marked text, if the line is of such a tool; else NULL.
const char *export_advice(Str line);
