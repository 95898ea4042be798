/* Interleaved 1F1B (Narayanan et al., 2021), in Megatron's order. A group of micro-batches goes
 * through one chunk after another; backward passes take the chunks in reverse. */
#include "plan/pipeline/orders.h"

static void emit(const SimPipelineShape *shape, guint rank, GArray *passes)
{
    guint n_warmup = 2 * (shape->n_ranks - rank - 1) + (shape->n_chunks - 1) * shape->group_size;
    sim_order_alternate(shape, n_warmup, passes);

    /* Neighbours run a forward and a backward pass side by side, and exchange after both. */
    guint n_forward = shape->n_microbatches * shape->n_chunks;
    for (guint i = n_warmup;
         i < n_forward && !shape->pairs_passes && shape->group_size >= shape->n_ranks; i++)
        g_array_index(passes, SimPass, 2 * i - n_warmup).joins_next = TRUE;
}

const SimPipelineSchedule sim_pipeline_interleaved = {
    .name = "interleaved", .takes_chunks = TRUE, .emit = emit};
