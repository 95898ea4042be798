/* Turns a profile into a program: what each activity waited for, and the host's time between
 * launches. */
#pragma once

#include "trace/kineto/profile_groups.h"

/* Fills @program, which has the slots of @matches. A collective without peers gets a slot for a
 * group of one. With @retimes, those that have a size lose their measured time. */
void sim_profile_fill_program(const SimProfile *profile, const SimMatch *matches, gboolean retimes,
                              SimProgram *program);
