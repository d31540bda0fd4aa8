// Reads a source in chunks. A long one is read ahead on a second thread, so that inflating and
// parsing overlap.
#pragma once

#include "summarize/input/source.h"

typedef struct Prefetch Prefetch;

Prefetch *prefetch_new(Arena *arena, Source *source);
// The next chunk, valid until the next call. After an empty one, the source has ended or failed.
Str prefetch_next(Prefetch *prefetch);
// Ends the thread; call it before closing the source.
void prefetch_stop(Prefetch *prefetch);
