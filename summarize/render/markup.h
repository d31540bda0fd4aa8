// Escaping for XML and HTML.
#pragma once

#include "base/text.h"

// Safe as element content and within a quoted attribute.
void markup_add_text(Text *out, Str text);
