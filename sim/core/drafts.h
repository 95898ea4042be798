/* Output files that are not yet in place. */
#pragma once

#include "core/output.h"

/* Ends the writing of @output, but leaves it to sim_output_commit() to put it in place. So the
 * files of a set can all be whole before any earlier one is replaced. */
gboolean sim_output_close(SimOutput *output, GError **error);

/* Commits each SimOutput of @outputs. */
gboolean sim_output_commit_all(const GPtrArray *outputs, GError **error);

/* For a process that is about to die. A signal handler may call it. */
void sim_output_remove_drafts(void);
