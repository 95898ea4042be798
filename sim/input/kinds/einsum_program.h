/* Writing out the tensors of an MLP, or reading those of a user's graph. */
#pragma once

#include "core/job/einsums.h"
#include "input/workload.h"

gboolean sim_read_mlp(const SimWorkload *workload, SimEinsumProgram *program, GError **error);
gboolean sim_read_einsum_graph(const SimWorkload *workload, SimEinsumProgram *program,
                               GError **error);

/* Refuses @name under @key unless @program has such a tensor. */
gboolean sim_find_einsum_tensor(const SimWorkload *workload, const SimEinsumProgram *program,
                                const char *key, const char *name, guint *index, GError **error);
