// Reads a source in chunks. A long one is read ahead on a second thread, so that inflating and
// parsing overlap.
#pragma once

#include "summarize/input/source.h"

typedef struct Prefetch Prefetch;

// The arena must be the source's. Freeing it ends the thread.
Prefetch *prefetch_new(Arena *arena, Source *source);
// The next chunk, valid until the next call. After an empty one, the source has ended or failed.
Str prefetch_next(Prefetch *prefetch);
