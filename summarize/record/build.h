// The second step of a recording: runs the plan's build. With --against, it does so in each arm's
// tree, and then proves in a watched round that each arm runs its own code.
#pragma once

#include "summarize/record/session.h"

bool build_arms(Session *session);
