/* The keys below `documents`. It hands on each replica's share of attention, and their mean. */
#pragma once

#include "input/workload.h"

/* Once the batch is checked and the model is made. */
gboolean sim_pack_documents(SimWorkload *workload, GError **error);
