/* Starts SimGrid in a child process and loads a platform, within limits of time and memory. */
#pragma once

#include <simgrid/s4u.hpp>

#include "simgrid/xml.h"

/* @options are NAME:VALUE, as after --cfg, and end with NULL. The engine is never freed: its
 * process ends with it. */
simgrid::s4u::Engine *sim_load_platform(const SimXmlSource &source, const char *const *options);

/* Ends the process once it has used @cpu_s more. 0 lifts the limit. */
void sim_limit_time(int cpu_s);
