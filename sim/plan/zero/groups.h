/* Lists a rank's parameters and groups them into buckets or FSDP units, with the helpers that each
 * framework's scheme uses. */
#pragma once

#include "plan/builder.h"
#include "plan/zero/buckets.h"

/* Lists the tensors from the stored units, has the job's scheme group them, and sets the hooks. */
void sim_form_groups(SimBuilder *builder);

/* Calls @form for each grid with its tensors in the model's order, if it has any: all of them
 * together, or those of each chunk apart. A head's view of the embedding's table is left out. */
void sim_for_each_grid(SimBuilder *builder, gboolean by_chunk,
                       void (*form)(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors));

/* Into the order in which the backward pass gives their gradients. */
void sim_sort_by_gradient(GPtrArray *tensors);

/* Adds a group like @model, with no tensors yet. Its buffer is that of its first, unless it is
 * staged. */
SimParameterGroup *sim_add_group(SimBuilder *builder, SimParameterGroup model);
void sim_group_add_tensor(SimParameterGroup *group, SimRankTensor *tensor);

/* Adds the groups that @rule makes of @tensors, one lane for each owner. Returns their range. */
SimRange sim_add_buckets(SimBuilder *builder, const GPtrArray *tensors, const SimBucketRule *rule,
                         gboolean isolates_tied, SimParameterGroup model);

/* Adds a message of @elements that brings the new weights of @tensors. */
void sim_add_param_sync(SimBuilder *builder, const SimGrid *grid, SimCollective collective,
                        gint64 elements, SimRankTensor *const *tensors, guint n_tensors);

/* Counts states of which @owned are this rank's to update, by the job's stage of ZeRO. */
void sim_count_states(SimBuilder *builder, gint64 whole, gint64 owned);

gint64 sim_sum_elements(const GPtrArray *tensors);

void sim_group_free(SimParameterGroup *group);
