// Guesses why a command failed under profsum that works by hand.
#pragma once

#include "summarize/record/session.h"

// Whole lines, safe to print; empty if there is no guess.
Str advise_on_failure(Session *session);
