// A line on a terminal's standard error that shows how much has been read, once work has lasted
// a second. There is one per process, as there is one terminal.
#pragma once

#include <stddef.h>

// Does nothing unless standard error is a terminal. Only the main thread starts and stops it.
void progress_start(void);
// Safe from any thread, whether or not the line is shown.
void progress_add_bytes(size_t count);
// Erases the line.
void progress_stop(void);
