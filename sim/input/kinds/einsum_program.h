/* Writing out the tensors of an MLP, or reading those of a user's graph. */
#pragma once

#include "input/workload.h"

gboolean sim_read_mlp(SimWorkload *workload, GError **error);
gboolean sim_read_einsum_graph(SimWorkload *workload, GError **error);

/* Refuses @name under @key unless the workload's program has such a tensor. */
gboolean sim_find_einsum_tensor(const SimWorkload *workload, const char *key, const char *name,
                                guint *index, GError **error);
