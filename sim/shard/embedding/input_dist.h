/* TorchRec's input_dist: a batch comes from the host, and its ids go to the ranks that hold their
 * rows. It hands the lookups their ids. When batches overlap, a step copies batch i + 2 and
 * distributes batch i + 1 while it trains on batch i. */
#pragma once

#include "shard/embedding/exchange.h"

/* Up to the all-to-all of sizes. A sample has @dense_features numbers besides its ids. */
void sim_start_input_dist(SimLookups *lookups, gint64 dense_features);

/* From where the host has those sizes. */
void sim_finish_input_dist(const SimLookups *lookups);
