#include "plan/pipeline/orders.h"

void sim_order_append(const SimPipelineShape *shape, SimPassKind kind, guint index, GArray *passes)
{
    guint first = index / (shape->group_size * shape->n_chunks) * shape->group_size;
    guint group_size = MIN(shape->group_size, shape->n_microbatches - first);
    guint within = index - first * shape->n_chunks;
    guint chunk = within / group_size;
    SimPass pass = {kind, first + within % group_size,
                    .chunk = kind == SIM_PASS_FORWARD ? chunk : shape->n_chunks - 1 - chunk};
    g_array_append_val(passes, pass);
}

/* The two passes of a pair must not depend on each other, so pairs take one more forward pass
 * first. */
void sim_order_alternate(const SimPipelineShape *shape, guint n_warmup, GArray *passes)
{
    guint n_forward = shape->n_microbatches * shape->n_chunks;
    n_warmup = MIN(n_warmup + (shape->pairs_passes ? 1 : 0), n_forward);
    for (guint i = 0; i < n_forward + n_warmup; i++) {
        if (i < n_forward)
            sim_order_append(shape, SIM_PASS_FORWARD, i, passes);
        if (i >= n_warmup && i < n_forward)
            g_array_index(passes, SimPass, passes->len - 1).overlaps_next = shape->pairs_passes;
        if (i >= n_warmup)
            sim_order_append(shape, SIM_PASS_BACKWARD, i - n_warmup, passes);
    }
}

static SimPass take_deferred(SimTwoChunkOrder *order, guint chunk)
{
    GList *link = order->deferred.head;
    while (chunk != SIM_ANY_CHUNK && ((const SimPass *)link->data)->chunk != chunk)
        link = link->next;
    g_autofree SimPass *pass = link->data;
    g_queue_delete_link(&order->deferred, link);
    pass->kind = SIM_PASS_WEIGHT_GRADIENT;
    return *pass;
}

void sim_order_add(SimTwoChunkOrder *order, SimPassKind kind, guint chunk)
{
    SimPass pass = {kind, .chunk = chunk};
    if (kind == SIM_PASS_WEIGHT_GRADIENT)
        pass = take_deferred(order, chunk);
    else
        pass.microbatch =
            (kind == SIM_PASS_FORWARD ? order->n_forward : order->n_backward)[chunk]++;
    if (kind == SIM_PASS_INPUT_GRADIENT)
        g_queue_push_tail(&order->deferred, g_memdup2(&pass, sizeof pass));

    if (pass.microbatch < order->n_microbatches) {
        pass.microbatch += order->first_microbatches[pass.chunk];
        g_array_append_val(order->passes, pass);
    }
}

void sim_order_add_pair(SimTwoChunkOrder *order, guint forward_chunk)
{
    sim_order_add(order, SIM_PASS_FORWARD, forward_chunk);
    g_array_index(order->passes, SimPass, order->passes->len - 1).overlaps_next = TRUE;
    sim_order_add(order, SIM_PASS_BACKWARD, 1 - forward_chunk);
}
