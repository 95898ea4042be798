/* Writes a timeline as a Paje trace, for ViTE, pj_dump and the other tools that read SimGrid's own.
 */
#pragma once

#include "core/io/output.h"
#include "core/timeline.h"

/* Each rank is a container with one for each of its streams, whose states are its operations.
 * @ranks is as for sim_write_perfetto(). */
void sim_write_paje(SimOutput *output, const SimSchedule *schedule, const SimTimeline *timeline,
                    const GArray *ranks);
