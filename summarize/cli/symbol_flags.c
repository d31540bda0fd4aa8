#include "summarize/cli/symbol_flags.h"

#include "summarize/symbols/search.h"

const Flag SYMBOL_FLAGS[] = {
    {"--binary", FLAG_TEXT, offsetof(SymbolOptions, binary), "FILE",
     "the program of a perf.data or a heap profile", .heading = "Names for addresses"},
    {"--symfs", FLAG_TEXT, offsetof(SymbolOptions, symfs), "DIR",
     "the root of the files that a perf.data names"},
    {"--kallsyms", FLAG_TEXT, offsetof(SymbolOptions, kallsyms), "FILE",
     "the kernel symbols of a perf.data"},
    {"--inline", FLAG_SWITCH, offsetof(SymbolOptions, shows_inlined), NULL,
     "show a perf.data's inlined functions as frames"},
    {0},
};
