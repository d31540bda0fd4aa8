// The client of pprof's handler /symbol, which takes "0x1+0x2" and gives a line for each it knows.
#pragma once

#include "summarize/fetch/download_profile.h"

bool fetch_symbols(const Client *client, Str url, Addresses addresses, Symbols *symbols);
