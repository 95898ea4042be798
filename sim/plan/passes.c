#include "plan/passes.h"

#include "plan/activation_offload.h"
#include "plan/issue.h"
#include "plan/pipeline/transfers.h"
#include "plan/zero/fetches.h"
#include "plan/zero/gathers.h"
#include "plan/zero/param_sync.h"
#include "plan/zero/reductions.h"

typedef struct {
    SimBuilder *builder;
    SimFetcher *fetcher; /* either may be NULL */
    SimActivationOffload *offload;
} Planner;

/* A pass that can be left and taken up again. */
typedef struct {
    const SimPass *pass;
    gboolean is_overlapped;
    guint n_units_done;
    gboolean is_inside_unit;
    guint unit, next_hook;
    SimRange ops; /* of the unit, that are left */
} Walk;

static gboolean gathers_units(const SimBuilder *builder, const SimPass *pass)
{
    return builder->job->zero == 3 && builder->job->scheme.is_by_unit &&
           pass->kind != SIM_PASS_WEIGHT_GRADIENT;
}

static SimRange ops_of(const SimStoredUnit *stored, SimPassKind kind)
{
    const SimRange ranges[] = {
        [SIM_PASS_FORWARD] = {stored->first_op, stored->first_backward_op},
        [SIM_PASS_BACKWARD] = {stored->first_backward_op, stored->end_op},
        [SIM_PASS_INPUT_GRADIENT] = {stored->first_backward_op, stored->first_deferred_op},
        [SIM_PASS_WEIGHT_GRADIENT] = {stored->first_deferred_op, stored->end_op},
    };
    return ranges[kind];
}

/* The layers that are computed again together with @unit, or else the unit alone. */
static SimRange recomputed_with(const SimBuilder *builder, const SimPass *pass, guint unit)
{
    SimRange chunk = sim_builder_units(builder, pass->chunk);
    SimRange layers = {MAX(chunk.first, 1), MIN(chunk.end, builder->job->model->units->len - 1)};
    guint size = (guint)builder->job->runtime->recompute.group;
    if (size <= 1 || unit < layers.first || unit >= layers.end)
        return (SimRange){unit, unit + 1};
    guint first = unit - (unit - layers.first) % size;
    return (SimRange){first, MIN(first + size, layers.end)};
}

static SimRange recomputing_ops(const SimProgram *program, const SimStoredUnit *stored)
{
    SimRange ops = {stored->first_backward_op, stored->first_backward_op};
    while (ops.end < stored->first_deferred_op &&
           sim_program_op(program, ops.end)->phase == SIM_PHASE_RECOMPUTE)
        ops.end++;
    return ops;
}

/* Whether @unit reads the residual stream of the one before it, as all do but a decoder's first. */
static gboolean takes_stream(const SimBuilder *builder, guint unit)
{
    return g_str_equal(builder->units[unit].stored->graph->inputs->name, SIM_HIDDEN);
}

/* A group keeps only its first input. Its backward pass opens with all its layers going forward. */
static void recompute_group(SimBuilder *builder, Walk *walk)
{
    SimRange group = recomputed_with(builder, walk->pass, walk->unit);
    if (group.end - group.first == 1)
        return;
    for (guint unit = group.first; unit < group.end && walk->unit + 1 == group.end; unit++) {
        SimRange ops = recomputing_ops(builder->program, builder->units[unit].stored);
        if (unit > group.first && takes_stream(builder, unit))
            sim_issue_mark(builder, builder->buffers.activation, SIM_USE_ALLOCATE, (gint)unit);
        sim_program_call(builder->program, (SimCall){ops.first, ops.end - ops.first,
                                                     builder->microbatch, (gint)unit});
    }
    walk->ops.first = recomputing_ops(builder->program, builder->units[walk->unit].stored).end;
}

static void enter_unit(const Planner *planner, Walk *walk, guint unit)
{
    SimBuilder *builder = planner->builder;
    const SimPass *pass = walk->pass;
    walk->is_inside_unit = TRUE;
    walk->unit = unit;
    walk->next_hook = 0;
    walk->ops = ops_of(builder->units[unit].stored, pass->kind);

    if (pass->is_first)
        sim_await_param_sync(builder, unit);
    if (gathers_units(builder, pass))
        sim_unshard_unit(builder, pass, unit);
    if (planner->offload != NULL && pass->kind != SIM_PASS_WEIGHT_GRADIENT)
        sim_activation_offload_before_unit(planner->offload, pass, unit);
    for (guint grid = 0; grid < SIM_N_GRIDS && sim_pass_is_backward(pass); grid++)
        sim_prepare_gradients(builder, builder->units[unit].groups[grid]);
    if (sim_pass_is_backward(pass) && pass->kind != SIM_PASS_WEIGHT_GRADIENT)
        recompute_group(builder, walk);
}

static void leave_unit(const Planner *planner, Walk *walk)
{
    if (!sim_pass_is_backward(walk->pass) &&
        walk->unit > recomputed_with(planner->builder, walk->pass, walk->unit).first &&
        takes_stream(planner->builder, walk->unit))
        sim_issue_mark(planner->builder, planner->builder->buffers.activation, SIM_USE_FREE,
                       (gint)walk->unit);
    if (gathers_units(planner->builder, walk->pass))
        sim_reshard_unit(planner->builder, walk->pass, walk->unit);
    if (planner->offload != NULL && walk->pass->kind != SIM_PASS_WEIGHT_GRADIENT)
        sim_activation_offload_after_unit(planner->offload, walk->pass, walk->unit);
    walk->is_inside_unit = FALSE;
    walk->n_units_done++;
}

/* FSDP frees a unit's weights before it packs their gradients. */
static void reduce(SimBuilder *builder, SimParameterGroup *group, const SimPass *pass)
{
    if (group->is_packed && gathers_units(builder, pass))
        sim_reshard_unit(builder, pass, group->unit);
    sim_reduce_if_due(builder, group, pass);
}

static void run_hook(const Planner *planner, const SimPass *pass, const SimHook *hook)
{
    SimBuilder *builder = planner->builder;
    switch (hook->kind) {
    case SIM_HOOK_RELEASE:
        sim_release_module(planner->fetcher, hook->index);
        break;
    case SIM_HOOK_REDUCE:
        reduce(builder, builder->groups->pdata[hook->index], pass);
        break;
    case SIM_HOOK_ALLOCATE:
        sim_prepare_gradients(builder, builder->groups->pdata[hook->index]);
        break;
    case SIM_HOOK_FETCH:
        sim_fetch_module(planner->fetcher, hook->index);
        break;
    }
}

/* The first operation in @ops, but for the very first, that would wait for the one before it. */
static guint find_turn(const SimProgram *program, SimRange ops)
{
    guint index = ops.first + 1;
    while (index < ops.end && !(sim_program_op(program, index)->wait_event != SIM_NO_EVENT &&
                                sim_program_op(program, index - 1)->kind == SIM_OP_COLLECTIVE))
        index++;
    return MIN(index, ops.end);
}

static void call_up_to(const Planner *planner, Walk *walk, guint end)
{
    SimBuilder *builder = planner->builder;
    if (end <= walk->ops.first)
        return;
    sim_program_call(builder->program, (SimCall){walk->ops.first, end - walk->ops.first,
                                                 builder->microbatch, (gint)walk->unit});
    walk->ops.first = end;
}

/* Returns whether it got to the unit's end. */
static gboolean walk_unit(const Planner *planner, Walk *walk)
{
    const SimBuilder *builder = planner->builder;
    const GArray *hooks = builder->units[walk->unit].hooks[sim_pass_is_backward(walk->pass)];
    guint end = walk->is_overlapped ? find_turn(builder->program, walk->ops) : walk->ops.end;
    for (; walk->next_hook < hooks->len; walk->next_hook++) {
        const SimHook *hook = &g_array_index(hooks, SimHook, walk->next_hook);
        if (hook->before_op > end)
            break;
        call_up_to(planner, walk, hook->before_op);
        run_hook(planner, walk->pass, hook);
    }
    call_up_to(planner, walk, end);
    return end == walk->ops.end;
}

/* Goes on to the end of the pass, or if it overlaps another, to where it would wait for a
 * collective. Returns whether the pass is done. */
static gboolean advance(const Planner *planner, Walk *walk)
{
    static const SimPhase phases[] = {SIM_PHASE_FORWARD, SIM_PHASE_BACKWARD, SIM_PHASE_BACKWARD,
                                      SIM_PHASE_WEIGHT_GRADIENT};
    SimBuilder *builder = planner->builder;
    gboolean is_backward = sim_pass_is_backward(walk->pass);
    SimRange units = sim_builder_units(builder, walk->pass->chunk);
    builder->phase = phases[walk->pass->kind];
    builder->microbatch = (gint)walk->pass->microbatch;
    while (walk->n_units_done < units.end - units.first) {
        if (!walk->is_inside_unit)
            enter_unit(planner, walk,
                       is_backward ? units.end - 1 - walk->n_units_done
                                   : units.first + walk->n_units_done);
        if (!walk_unit(planner, walk))
            return FALSE;
        leave_unit(planner, walk);
    }
    return TRUE;
}

static void plan_alone(const Planner *planner, const SimPass *pass)
{
    SimBuilder *builder = planner->builder;
    builder->phase = SIM_PHASE_BACKWARD;
    builder->microbatch = (gint)pass->microbatch;
    if (sim_pass_is_backward(pass))
        sim_open_reductions(builder, pass);
    advance(planner, &(Walk){.pass = pass});
    if (sim_pass_is_backward(pass))
        sim_close_reductions(builder, pass);
}

/* Each issues its next kernels where the other would wait for a collective. */
static void plan_together(const Planner *planner, const SimPass *passes)
{
    Walk walks[] = {{&passes[0], .is_overlapped = TRUE}, {&passes[1], .is_overlapped = TRUE}};
    for (gboolean is_done = FALSE; !is_done;) {
        is_done = advance(planner, &walks[0]);
        is_done &= advance(planner, &walks[1]);
    }
}

void sim_plan_passes(SimBuilder *builder, const GArray *receives)
{
    const SimJob *job = builder->job;
    g_autoptr(SimFetcher) fetcher =
        job->zero == 3 && !job->scheme.is_by_unit ? sim_fetcher_new(builder) : NULL;
    g_autoptr(SimActivationOffload) offload = sim_activation_offload_new(builder);
    Planner planner = {builder, fetcher, offload};

    SimTransfers transfers;
    sim_transfers_init(&transfers, builder, receives);
    for (guint i = 0; i < transfers.order->len; i++) {
        const SimPass *pass = &g_array_index(transfers.order, SimPass, i);
        sim_transfer_before_pass(&transfers, i);
        (pass->overlaps_next ? plan_together : plan_alone)(&planner, pass);
        i += pass->overlaps_next;
    }
    sim_transfer_before_pass(&transfers, transfers.order->len);
    sim_transfers_clear(&transfers);
}
