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

/* Adds a group of @tensor alone. Its buffer is transient unless the gradient fits the bucket. */
SimParameterGroup *sim_add_tensor_group(SimBuilder *builder, SimRankTensor *tensor,
                                        SimParameterGroup model);

/* Adds the groups that @rule makes of @tensors, apart for each owner. Returns their range. */
SimRange sim_add_buckets(SimBuilder *builder, const GPtrArray *tensors, const SimBucketRule *rule,
                         gboolean isolates_tied, SimParameterGroup model);

/* Adds a message of @elements that brings the new weights of @tensors. */
void sim_add_param_sync(SimBuilder *builder, SimCollective collective, gint64 elements,
                        gpointer *tensors, guint n_tensors);

/* Counts states of which @owned are this rank's to update, by the job's stage of ZeRO. */
void sim_count_states(SimBuilder *builder, gint64 whole, gint64 owned);

/* Splits the states of @group evenly. Below zero 3, its weights are all-gathered after the update.
 */
void sim_shard_group(SimBuilder *builder, const SimParameterGroup *group);

gint64 sim_sum_elements(const GPtrArray *tensors);
gint64 sim_largest_layer_elements(const SimBuilder *builder, gboolean counts_one_expert);

void sim_group_free(SimParameterGroup *group);
