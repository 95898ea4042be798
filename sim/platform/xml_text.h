/* Checks a platform file before SimGrid sees it, and hands on text that SimGrid can read. */
#pragma once

#include <glib.h>

/* Refuses a file that is over the limits, and notes features that are not modelled. Where SimGrid
 * would stumble over its encoding or a missing DOCTYPE, sets @mended to text that it can read. */
gboolean sim_xml_text_check(const char *path, GString **mended, GPtrArray *notes, GError **error);
