/* Tells shardsim's earlier outputs, which it may replace, from the user's files. */
#pragma once

#include <glib.h>

/* Whether the regular file at @path may be a profile, a log or a config that shardsim did not
 * write. Only an empty file, or one line of plain words, can be none of these. */
gboolean sim_file_is_users_own(const char *path);
