/* What the bounds take from the plans of short steps. */
#include <math.h>

#include "search/bounds.h"
#include "study/memory/footprint.h"

static gboolean is_in_pass(const SimCursor *at)
{
    return at->op->phase != SIM_PHASE_UPDATE && at->call->microbatch != SIM_NO_INDEX &&
           at->call->unit != SIM_NO_INDEX;
}

static gboolean is_compute_kernel(const SimOp *op)
{
    return op->kind == SIM_OP_KERNEL && op->stream == SIM_STREAM_COMPUTE;
}

/* The first micro-batch reduces no gradients, so its messages are the layers' own. */
static GArray *find_layer_slot_costs(const SimExperiment *probe, gboolean counts_messages)
{
    const SimProgram *program = probe->schedule->programs->pdata[0];
    g_autofree gboolean *is_taken = g_new0(gboolean, program->slots->len + 1);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at) && at.call->microbatch < 1;) {
        for (guint i = 0; counts_messages && is_in_pass(&at) && i < at.op->n_messages; i++)
            is_taken[at.op->messages[i].slot] = TRUE;
    }
    return sim_find_slot_costs(probe, is_taken);
}

static double find_growth_bytes(const SimProgram *program, const SimOp *op)
{
    double kind_bytes[SIM_N_MEMORY_KINDS] = {0};
    sim_memory_apply(program, op, SIM_USE_ALLOCATE, kind_bytes);
    sim_memory_apply(program, op, SIM_USE_FREE, kind_bytes);
    return kind_bytes[SIM_MEMORY_ACTIVATIONS];
}

/* Fills @costs, by unit and then micro-batch. Each pass of a unit is a chain of its own. */
static void walk_units(SimBoundChain *chain, const SimProgram *program, SimUnitCost *costs)
{
    const double *current_s = NULL;
    double start_s = 0;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (!is_in_pass(&at))
            continue;
        SimUnitCost *cost = &costs[2 * at.call->unit + MIN(at.call->microbatch, 1)];
        gboolean is_backward = at.op->phase != SIM_PHASE_FORWARD;
        if (current_s != &cost->chain_s[is_backward]) {
            current_s = &cost->chain_s[is_backward];
            start_s = *current_s;
            sim_bound_chain_restart(chain);
        }
        double time_s = sim_bound_chain_op_time_s(chain, at.op_index);
        double end_s = sim_bound_chain_add(chain, at.op, time_s, -INFINITY);
        if (is_compute_kernel(at.op)) {
            cost->chain_s[is_backward] = start_s + end_s;
            cost->kernel_s[is_backward] += time_s;
        }
        const SimSchedule *schedule = chain->experiment->schedule;
        cost->host_s += sim_op_host_s(at.op, schedule->launch_s, schedule->message_extra_s);
        cost->kept_bytes += is_backward ? 0 : find_growth_bytes(program, at.op);
    }
}

/* The first and the last micro-batch each do some things once a step, so the lesser counts. What a
 * layer keeps includes its output, which stands for its input; that fails at the model's ends,
 * where activations leave the device, and where recomputation follows the chunks. */
GArray *sim_measure_units(const SimExperiment *probe, gboolean counts_messages)
{
    guint n_units = probe->model->units->len;
    g_autoptr(GArray) slot_costs = find_layer_slot_costs(probe, counts_messages);
    g_autoptr(SimBoundChain) chain = sim_bound_chain_new(probe, 0, slot_costs);
    g_autofree SimUnitCost *both = g_new0(SimUnitCost, 2 * (gsize)n_units);
    walk_units(chain, probe->schedule->programs->pdata[0], both);

    GArray *units = g_array_sized_new(FALSE, FALSE, sizeof(SimUnitCost), n_units);
    for (gsize unit = 0; unit < n_units; unit++) {
        SimUnitCost cost = both[2 * unit];
        const SimUnitCost *last = &both[2 * unit + 1];
        for (guint pass = 0; pass < 2; pass++) {
            cost.chain_s[pass] = MIN(cost.chain_s[pass], last->chain_s[pass]);
            cost.kernel_s[pass] = MIN(cost.kernel_s[pass], last->kernel_s[pass]);
        }
        cost.host_s = MIN(cost.host_s, last->host_s);
        if (unit + 1 == n_units && probe->workload->runtime.habits.n_deferred_head_gradients > 0)
            cost.chain_s[1] = cost.kernel_s[1] = 0; /* a pipeline moves part of it into a bubble */
        const SimRecompute *recompute = &probe->workload->runtime.recompute;
        gboolean stays = unit > 0 && unit + 1 < n_units && recompute->offload == 0 &&
                         recompute->offload_modules == 0 && recompute->layers == 0 &&
                         recompute->group <= 1;
        cost.kept_bytes = stays ? MIN(cost.kept_bytes, last->kept_bytes) : 0;
        g_array_append_val(units, cost);
    }
    return units;
}

/* Neither the units' costs nor the transfers count these. */
static gboolean is_extra(const SimProgram *program, const SimOp *op)
{
    return op->phase == SIM_PHASE_UPDATE ||
           (op->kind == SIM_OP_COLLECTIVE &&
            sim_program_slot(program, op->messages[0].slot)->axis_role == SIM_AXIS_DATA);
}

/* The chain starts again at each kernel of a pass, as that may be long enough to hide anything.
 * Returns the tail. @stalls_s may be NULL. */
static double walk_gaps(SimBoundChain *chain, const SimProgram *program, double *stalls_s)
{
    double *stall_s = NULL;
    double last_s = 0;
    gboolean is_fresh = TRUE;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        double time_s =
            is_extra(program, at.op) ? sim_bound_chain_op_time_s(chain, at.op_index) : 0;
        double end_s = sim_bound_chain_add(chain, at.op, time_s, -INFINITY);
        last_s = MAX(last_s, end_s);
        is_fresh &= time_s == 0;
        if (!is_compute_kernel(at.op) || !is_in_pass(&at))
            continue;
        if (stall_s != NULL)
            *stall_s += end_s;
        stall_s = stalls_s && at.op->phase == SIM_PHASE_BACKWARD ? &stalls_s[at.call->unit] : NULL;
        if (!is_fresh)
            sim_bound_chain_restart(chain);
        is_fresh = TRUE;
        last_s = 0;
    }
    return last_s;
}

static void find_sends(SimRankCost *cost, const SimProgram *program, guint index,
                       const GArray *slot_costs)
{
    cost->sends = g_array_new(FALSE, FALSE, sizeof(SimSlotCost));
    for (guint i = 0; i < slot_costs->len; i++) {
        const SimSlotCost *slot_cost = &g_array_index(slot_costs, SimSlotCost, i);
        if (slot_cost->program == index &&
            sim_program_slot(program, slot_cost->slot)->links_stages &&
            sim_program_slot(program, slot_cost->slot)->role == SIM_SLOT_SEND)
            g_array_append_vals(cost->sends, slot_cost, 1);
    }
    for (guint i = 0; i < program->ops->len; i++) {
        const SimOp *op = sim_program_op(program, i);
        for (guint m = 0; op->kind == SIM_OP_TRANSFER && m < op->n_messages; m++) {
            double size_bytes = (double)op->messages[m].size_bytes;
            if (sim_program_slot(program, op->messages[m].slot)->links_stages &&
                (cost->sent_bytes == 0 || size_bytes < cost->sent_bytes))
                cost->sent_bytes = size_bytes;
        }
    }
}

/* From ZeRO's stage 2 on, a stall may belong to the next pass, and so lie in a bubble. */
SimStageCosts *sim_measure_stages(const SimExperiment *probe)
{
    const SimWorkload *workload = probe->workload;
    SimStageCosts *costs = g_new0(SimStageCosts, 1);
    guint n_classes =
        MAX(probe->placing.layout.classes.n_classes, 1); /* the first is the busiest */
    costs->n_ranks = probe->schedule->programs->len / n_classes;
    costs->ranks = g_new0(SimRankCost, costs->n_ranks);
    costs->stalls_s = g_new0(double, probe->model->units->len);
    costs->blocks_on_transfers = !workload->runtime.overlap.pp;
    gboolean counts_stalls = sim_microbatches_per_step(&workload->parallel) == 1 &&
                             (workload->parallel.zero < 2 || costs->n_ranks == 1);

    g_autoptr(GArray) slot_costs = sim_find_slot_costs(probe, NULL);
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(probe);
    for (guint rank = 0; rank < costs->n_ranks; rank++) {
        guint index = rank * n_classes;
        const SimProgram *program = probe->schedule->programs->pdata[index];
        const SimMemoryPeak *peak = &footprint->stages[index].peak;
        g_autoptr(SimBoundChain) chain = sim_bound_chain_new(probe, index, slot_costs);
        costs->ranks[rank] = (SimRankCost){
            .resident_bytes = peak->resident_bytes,
            .update_peak_bytes = peak->phase == SIM_PHASE_UPDATE ? peak->peak_bytes : 0,
            .tail_s = walk_gaps(chain, program, counts_stalls ? costs->stalls_s : NULL),
        };
        find_sends(&costs->ranks[rank], program, index, slot_costs);
    }
    return costs;
}

void sim_stage_costs_free(SimStageCosts *costs)
{
    for (guint rank = 0; rank < costs->n_ranks; rank++)
        g_array_unref(costs->ranks[rank].sends);
    g_free(costs->stalls_s);
    g_free(costs->ranks);
    g_free(costs);
}
