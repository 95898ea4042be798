/* The elements of an exported machine's file: its links, its hosts, and routes that are lists of
 * the fabric's links. */
#pragma once

#include "platform/fabric/fabric.h"

typedef struct {
    SimOutput *output;
    const SimPlatform *platform;
    guint *links; /* room for one route */
} SimXmlWriter;

/* A host or a router, named like "leaf3". */
typedef struct {
    const char *name;
    guint number;
} SimXmlNode;

void sim_xml_write_links(const SimXmlWriter *writer);

SimXmlNode sim_xml_endpoint(const SimPlatform *platform, guint endpoint);

/* Writes the host of @rank, and the parts of its own host if it is the first there. */
void sim_xml_write_hosts(const SimXmlWriter *writer, guint rank);

void sim_xml_write_router(const SimXmlWriter *writer, SimXmlNode router);

/* The writer's links up to @end, and then a free link until there are @cost. */
void sim_xml_write_crossings(const SimXmlWriter *writer, const guint *end, guint cost);

/* A route of such crossings. Unless @is_one_way, SimGrid adds its reverse. */
void sim_xml_write_route(const SimXmlWriter *writer, SimXmlNode from, SimXmlNode to,
                         const guint *end, guint cost, gboolean is_one_way);

/* The fabric's own route between two endpoints, one way. */
void sim_xml_write_whole_route(const SimXmlWriter *writer, guint from, guint to, guint cost);

/* The routes that the offloads of @rank take, of which those within a host are written with its
 * first rank. */
void sim_xml_write_offloads(const SimXmlWriter *writer, guint rank, guint cost);
