/* The training of a transformer, which is the usual kind of workload. input/schema.c has its keys.
 */
#include "input/consistency.h"
#include "input/kinds/kind.h"

static gboolean finish(SimWorkload *workload, GError **error)
{
    if (!sim_check_consistency(workload, error))
        return FALSE;
    if (workload->transformer.experts == 0) /* they then need no grid of their own */
        workload->parallel.expert_tp = workload->parallel.tp;
    workload->model = sim_transformer_for_training(&workload->transformer, workload->seq);
    return TRUE;
}

const SimInputKind sim_input_transformer = {
    .name = "transformer",
    .title = "a transformer's training",
    .items = "tokens",
    .keys = (const SimKey[]){{0}},
    .finish = finish,
    .layout_keys = "mesh.* micro_batch recompute",
};
