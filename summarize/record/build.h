// The second step of a recording: runs the plan's build in each tree.
#pragma once

#include "summarize/record/session.h"

bool build_arms(Session *session);
