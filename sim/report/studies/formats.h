/* Formats of numbers for the columns of report/table.h. Each gives "-" for NAN. */
#pragma once

#include "core/units.h"

/* @value by a printf format for one double. */
SimText sim_format_as(const char *format, double value);

/* A fraction as "12.3%", and with its sign. */
SimText sim_format_share(double share);
SimText sim_format_change(double change);

/* With no separators, for other programs to read. */
SimText sim_format_whole(double count);
