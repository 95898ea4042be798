/* Finds the profiles that a platform file names or holds, and takes them out of its text. SimGrid
 * misreads units in them, and aborts on a rate of 0 and on the state of a SPLITDUPLEX link. */
#pragma once

#include "simgrid/xml.h"

/* Fills the profiles of @source, whose path is set, from @text, which is valid XML. Blanks their
 * markup there, so that line numbers hold. @path is for messages. */
gboolean sim_take_profiles(GString *text, const char *path, SimXmlSource *source, GError **error);
