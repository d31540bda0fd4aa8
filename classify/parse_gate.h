// The statement `gate`.
#pragma once

#include "classify/parse_common.h"

// Starts after its keyword.
bool parse_gate(Parser *parser);
bool parse_default_gate(Parser *parser);
