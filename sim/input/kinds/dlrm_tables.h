/* The list of embedding tables in model.tables. */
#pragma once

#include "core/job/parallelism.h"

/* Fills the tables of @embeddings. What depends on the nodes is checked when they are placed. */
gboolean sim_dlrm_read_tables(const SimSettings *settings, SimEmbeddings *embeddings,
                              GError **error);
