#include "plan/exchanges.h"

#include "core/job/precision.h"

/* A byte for each element, and an fp32 scale for 128. */
static const double fp8_element_bytes = 1 + 4.0 / 128;

static gboolean is_exchange(const SimLocalOp *op)
{
    return op->kind == SIM_OP_COLLECTIVE && op->collective == SIM_ALL_TO_ALL &&
           (op->parts & SIM_PART_DISPATCH);
}

/* The dispatch does, and so does the gradient of the combine. */
static gboolean feeds_experts(const SimLocalGraph *local, guint index)
{
    SimPhase phase = sim_local_op(local, index)->phase;
    while (++index < local->ops->len && sim_local_op(local, index)->phase == phase &&
           !is_exchange(sim_local_op(local, index))) {
        if (sim_local_op(local, index)->parts & SIM_PART_EXPERTS)
            return TRUE;
    }
    return FALSE;
}

void sim_plan_exchanges(SimLocalGraph *local, SimProgram *program)
{
    double fp8_share = fp8_element_bytes / (double)sim_dtype_bytes(local->graph->dtype);
    for (guint i = 0; i < local->ops->len; i++) {
        SimLocalOp *op = sim_local_op(local, i);
        if (!is_exchange(op))
            continue;
        if (sim_deduplicates(local->graph->exchange.dispatcher))
            g_array_index(program->slots, SimSlot, op->slot).exchange = local->graph->exchange;
        if (sim_has_fp8_part(local->runtime, SIM_FP8_DISPATCH) && feeds_experts(local, i)) {
            op->message_bytes = (gint64)(fp8_share * (double)op->message_bytes);
            op->own_bytes = (gint64)(fp8_share * (double)op->own_bytes);
        }
    }
}
