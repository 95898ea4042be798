/* model.blocks, which says what each layer is made of, and the keys of the block types that have
 * their own. It hands on the blocks of each layer. */
#pragma once

#include "input/workload.h"

/* Appends the full name of every block type's keys to @names, interned. */
void sim_list_block_keys(GPtrArray *names);

/* Comes before the other keys are read, as it lets those of absent blocks be left out. */
gboolean sim_read_blocks(SimWorkload *workload, GError **error);

/* Once the other keys are read: reads the options of single blocks, and checks all. */
gboolean sim_check_blocks(const SimWorkload *workload, GError **error);
