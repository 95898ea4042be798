#include "search/bounds.h"

#include <math.h>

static SimUnitCost add_up_units(const GArray *units, guint first, guint end)
{
    SimUnitCost sum = {0};
    for (guint unit = first; unit < end; unit++) {
        const SimUnitCost *cost = &g_array_index(units, SimUnitCost, unit);
        for (guint pass = 0; pass < 2; pass++) {
            sum.chain_s[pass] += cost->chain_s[pass];
            sum.kernel_s[pass] += cost->kernel_s[pass];
        }
        sum.host_s += cost->host_s;
        sum.kept_bytes += cost->kept_bytes;
    }
    return sum;
}

double sim_bound_work_s(const GArray *units, gint64 n_ranks, gint64 n_microbatches,
                        gboolean may_pair)
{
    SimUnitCost sum = add_up_units(units, 0, units->len);
    const double *times_s = may_pair ? sum.kernel_s : sum.chain_s;
    double pass_s = MAX(times_s[0] + times_s[1], sum.host_s);
    return pass_s * (double)n_microbatches / (double)n_ranks;
}

typedef struct {
    SimUnitCost cost;
    double stall_s;
} Stage;

typedef struct {
    guint n_done;
    double kernels_end_s, free_s; /* of its latest pass; for its next one */
    double transfer_s, host_s;
    double held_bytes, most_bytes;
    double owed_s; /* what its passes so far have put off */
} Rank;

typedef struct {
    const SimPipeline *pipeline;
    guint n_stages;
    Stage *stages;
    Rank *ranks;
    double *arrivals_s; /* by micro-batch, stage and direction; 0 until the input is sent */
    gboolean blocks;
} Passes;

static double *arrival_of(const Passes *passes, guint stage, const SimPass *pass)
{
    return &passes->arrivals_s[((gsize)pass->microbatch * passes->n_stages + stage) * 2 +
                               sim_pass_is_backward(pass)];
}

/* How a backward pass splits is not known here, so its time goes to the end of the rank's work.
 * The two passes of a pair hide each other's messages, and either may end first, so they count as
 * their kernels alone. */
static void run_pass(Passes *passes, guint index, const SimPass *pass, double ready_s)
{
    const SimPipeline *pipeline = passes->pipeline;
    Rank *rank = &passes->ranks[index];
    const Stage *stage = &passes->stages[sim_pipeline_stage(pipeline, index, pass->chunk)];
    gboolean is_backward = sim_pass_is_backward(pass);
    gboolean has_pairs =
        pipeline->schedule->min_microbatches_per_rank > 0 || pipeline->shape.pairs_passes;
    double time_s = (has_pairs ? stage->cost.kernel_s : stage->cost.chain_s)[is_backward];
    if (pipeline->schedule->splits_backward && rank->n_done > 0) {
        rank->owed_s += time_s;
        time_s = 0;
        ready_s = 0;
    }
    rank->kernels_end_s = MAX(rank->free_s, ready_s) + time_s;
    rank->host_s += is_backward ? stage->cost.host_s : 0;
    rank->held_bytes += is_backward ? -stage->cost.kept_bytes : stage->cost.kept_bytes;
    if (!pass->overlaps_next)
        rank->most_bytes =
            MAX(rank->most_bytes,
                rank->held_bytes - (has_pairs && !is_backward ? stage->cost.kept_bytes : 0));

    double transfer_s = sim_pipeline_transfers(pipeline, index, pass, TRUE) ? rank->transfer_s : 0;
    gint next = sim_pipeline_neighbour(pipeline, index, pass, TRUE);
    if (next >= 0)
        *arrival_of(passes, (guint)next, pass) = MAX(rank->kernels_end_s + transfer_s, G_MINDOUBLE);
    double blocked_s = passes->blocks && !pass->joins_next ? transfer_s : 0;
    rank->free_s = rank->kernels_end_s + MAX(blocked_s, pass->ends_gradients ? stage->stall_s : 0);
}

/* Runs the rank's passes up to one whose input is not sent yet. Returns whether there were any. */
static gboolean advance(Passes *passes, guint index)
{
    const SimPipeline *pipeline = passes->pipeline;
    const GArray *order = pipeline->orders->pdata[index];
    Rank *rank = &passes->ranks[index];
    guint n_before = rank->n_done;
    for (; rank->n_done < order->len; rank->n_done++) {
        const SimPass *pass = &g_array_index(order, SimPass, rank->n_done);
        double ready_s =
            *arrival_of(passes, sim_pipeline_stage(pipeline, index, pass->chunk), pass);
        if (ready_s == 0 && sim_pipeline_neighbour(pipeline, index, pass, FALSE) >= 0)
            break;
        if (pass->kind != SIM_PASS_WEIGHT_GRADIENT)
            run_pass(passes, index, pass, ready_s);
    }
    return rank->n_done > n_before;
}

static double time_transfer_s(const SimRankCost *cost, gint64 micro_batch)
{
    double least_s = INFINITY;
    for (guint i = 0; i < cost->sends->len; i++)
        least_s = fmin(least_s, sim_collective_time_s(
                                    SIM_SENDRECV, &g_array_index(cost->sends, SimSlotCost, i).cost,
                                    cost->sent_bytes * (double)micro_batch));
    return isfinite(least_s) ? least_s : 0;
}

/* The stalls within a rank's last pass come before its tail, and so add to it. */
static SimBound conclude(const Passes *passes, guint index, const SimRankCost *cost)
{
    const Rank *rank = &passes->ranks[index];
    const GArray *order = passes->pipeline->orders->pdata[index];
    guint last_chunk = g_array_index(order, SimPass, order->len - 1).chunk;
    double stall_s =
        passes->stages[sim_pipeline_stage(passes->pipeline, index, last_chunk)].stall_s;
    double end_s = MAX(rank->kernels_end_s + rank->owed_s + stall_s, rank->host_s);
    return (SimBound){end_s + cost->tail_s,
                      MAX(cost->resident_bytes + rank->most_bytes, cost->update_peak_bytes)};
}

SimBound sim_bound_pipeline(const SimPipeline *pipeline, const GArray *units,
                            const SimStageCosts *stages, gint64 micro_batch)
{
    guint n_ranks = pipeline->shape.n_ranks;
    guint n_stages = sim_pipeline_n_stages(pipeline);
    gboolean fills_waits = pipeline->schedule->splits_backward || pipeline->shape.pairs_passes;
    g_autofree Stage *own_stages = g_new0(Stage, n_stages);
    g_autofree Rank *ranks = g_new0(Rank, n_ranks);
    g_autofree double *arrivals_s =
        g_new0(double, 2 * (gsize)n_stages * pipeline->shape.n_microbatches);
    Passes passes = {pipeline, n_stages,   own_stages,
                     ranks,    arrivals_s, stages && stages->blocks_on_transfers && !fills_waits};
    for (guint stage = 0; stage < n_stages; stage++) {
        guint first = pipeline->first_units[stage];
        guint end = pipeline->first_units[stage + 1];
        own_stages[stage].cost = add_up_units(units, first, end);
        for (guint unit = first; stages != NULL && !fills_waits && unit < end; unit++)
            own_stages[stage].stall_s += stages->stalls_s[unit];
    }
    for (guint rank = 0; stages != NULL && rank < n_ranks; rank++)
        ranks[rank].transfer_s = time_transfer_s(&stages->ranks[rank], micro_batch);

    for (gboolean moved = TRUE; moved;) {
        moved = FALSE;
        for (guint i = 0; i < 2 * n_ranks; i++)
            moved |= advance(&passes, i < n_ranks ? i : 2 * n_ranks - 1 - i);
    }
    SimBound bound = {0};
    for (guint rank = 0; rank < n_ranks; rank++) {
        SimBound own = conclude(&passes, rank, stages ? &stages->ranks[rank] : &(SimRankCost){0});
        bound = (SimBound){MAX(bound.step_s, own.step_s), MAX(bound.peak_bytes, own.peak_bytes)};
    }
    return bound;
}
