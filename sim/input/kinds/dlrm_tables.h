/* The list of embedding tables in model.tables. */
#pragma once

#include "core/job/dlrm.h"

/* Fills the tables of @dlrm. What depends on the nodes is checked when they are placed. */
gboolean sim_dlrm_read_tables(const SimSettings *settings, SimDlrm *dlrm, GError **error);
