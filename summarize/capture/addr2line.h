// Names a heap profile's addresses from the program's own file, through addr2line.
#pragma once

#include "summarize/formats/format.h"

Symbolizer symbolize_with_addr2line;
