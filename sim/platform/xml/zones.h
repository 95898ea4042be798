/* Writes a fabric in a size that grows with its devices and not with their pairs: each pod is a
 * zone that SimGrid routes by Dijkstra. */
#pragma once

#include "platform/xml/elements.h"

/* Whether shortest paths can give the fabric's routes. */
gboolean sim_fits_zones(const SimPlatform *platform);

void sim_xml_write_zones(const SimXmlWriter *writer);
