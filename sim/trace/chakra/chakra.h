/* Chakra execution traces as a schedule. docs/chakra.md has the rules. */
#pragma once

#include "trace/import.h"

extern const SimTraceFormat sim_format_chakra;
