/* Chakra files from a few words, encoded here by the published field numbers. */
#pragma once

#include "toys.h"

/* Writes PREFIX.RANK.et, after removing any earlier ones. Ranks are parted by "|", and one that is
 * "-" has no file. Nodes are parted by ";", and each is an id, a type and some of these words:
 *   us=N            its duration
 *   after=A,B       data dependencies; control=A,B for control dependencies
 *   groups=JSON     the process groups that it declares, with single quotes
 *   NAME=VALUE      an attribute
 * The types are meta, load, store, compute, send, recv and coll. The type "header" puts its
 * attributes in the header, and must come first. */
void write_chakra(const char *prefix, const char *ranks);
