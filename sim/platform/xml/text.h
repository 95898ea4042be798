/* Checks a platform file before SimGrid sees it, and hands on a source that SimGrid can read. */
#pragma once

#include "simgrid/xml.h"

/* Refuses a file that is over the limits. @source gets a text where SimGrid would stumble over the
 * file's encoding, its profiles or a missing DOCTYPE. Sets @actor_feature, which is interned, if
 * the platform changes over time or chooses how it is simulated. */
gboolean sim_xml_text_check(const char *path, SimXmlSource *source, const char **actor_feature,
                            GError **error);
