#include "plan/passes.h"

#include "plan/activation_offload.h"
#include "plan/issue.h"
#include "plan/zero/fetches.h"
#include "plan/zero/gathers.h"
#include "plan/zero/reductions.h"

/* A pass that can be left and taken up again. */
typedef struct {
    const SimPass *pass;
    gboolean is_overlapped;
    guint n_units_done;
    gboolean is_inside_unit;
    guint unit;
    const GSList *next_hook;
    SimRange ops; /* of the unit, that are left */
} Walk;

static gboolean gathers_units(const SimBuilder *builder, const SimPass *pass)
{
    return builder->zero == 3 && builder->scheme.is_by_unit &&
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
    SimRange layers = {MAX(chunk.first, 1), MIN(chunk.end, builder->n_units - 1)};
    guint size = (guint)builder->runtime->recompute.group;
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

void sim_plan_deferred_heads(SimBuilder *builder)
{
    guint head = builder->n_units - 1;
    const SimStoredUnit *stored = builder->units[head].stored;
    for (guint i = 0; stored != NULL && i < sim_count_deferred_heads(builder); i++) {
        SimRange ops = ops_of(stored, SIM_PASS_WEIGHT_GRADIENT);
        if (ops.end > ops.first)
            sim_program_call(builder->program,
                             (SimCall){ops.first, ops.end - ops.first, (gint)i, (gint)head});
    }
}

/* Where the head's reduction overlaps its last backward pass, what was deferred comes before. */
static void defer_head(SimBuilder *builder, Walk *walk)
{
    guint microbatch = walk->pass->microbatch;
    if (microbatch < sim_count_deferred_heads(builder))
        walk->ops = ops_of(builder->units[walk->unit].stored, SIM_PASS_INPUT_GRADIENT);
    if (microbatch + 1 == builder->pipeline->shape.n_microbatches && builder->runtime->overlap.dp)
        sim_plan_deferred_heads(builder);
}

static void enter_unit(SimBuilder *builder, Walk *walk, guint unit)
{
    const SimPass *pass = walk->pass;
    walk->is_inside_unit = TRUE;
    walk->unit = unit;
    builder->units[unit].n_visitors++;
    walk->next_hook = builder->units[unit].hooks[sim_pass_is_backward(pass)];
    walk->ops = ops_of(builder->units[unit].stored, pass->kind);

    if (pass->kind == SIM_PASS_BACKWARD && unit + 1 == builder->n_units)
        defer_head(builder, walk);
    if (pass->is_first)
        sim_await_param_sync(builder, unit);
    if (gathers_units(builder, pass))
        sim_unshard_unit(builder, pass, unit);
    if (builder->activation_offload != NULL && pass->kind != SIM_PASS_WEIGHT_GRADIENT)
        sim_activation_offload_before_unit(builder->activation_offload, pass, unit);
    for (guint grid = 0; grid < SIM_N_GRIDS && sim_pass_is_backward(pass); grid++)
        sim_prepare_gradients(builder, builder->units[unit].groups[grid]);
    if (sim_pass_is_backward(pass) && pass->kind != SIM_PASS_WEIGHT_GRADIENT)
        recompute_group(builder, walk);
}

static void leave_unit(SimBuilder *builder, Walk *walk)
{
    if (!sim_pass_is_backward(walk->pass) &&
        walk->unit > recomputed_with(builder, walk->pass, walk->unit).first &&
        takes_stream(builder, walk->unit))
        sim_issue_mark(builder, builder->buffers.activation, SIM_USE_FREE, (gint)walk->unit);
    if (gathers_units(builder, walk->pass))
        sim_reshard_unit(builder, walk->pass, walk->unit);
    if (builder->activation_offload != NULL && walk->pass->kind != SIM_PASS_WEIGHT_GRADIENT)
        sim_activation_offload_after_unit(builder->activation_offload, walk->pass, walk->unit);
    builder->units[walk->unit].n_visitors--;
    walk->is_inside_unit = FALSE;
    walk->n_units_done++;
}

/* FSDP frees a unit's weights before it packs their gradients. */
static void reduce_group(SimBuilder *builder, SimParameterGroup *group, const SimPass *pass)
{
    if (group->is_packed && gathers_units(builder, pass))
        sim_reshard_unit(builder, pass, group->unit);
    sim_reduce_if_due(builder, group, pass);
}

static void run_hook(SimBuilder *builder, const SimPass *pass, const SimHook *hook)
{
    switch (hook->kind) {
    case SIM_HOOK_RELEASE:
        sim_release_module(builder->fetcher, hook->index);
        break;
    case SIM_HOOK_REDUCE:
        reduce_group(builder, builder->groups->pdata[hook->index], pass);
        break;
    case SIM_HOOK_ALLOCATE:
        sim_prepare_gradients(builder, builder->groups->pdata[hook->index]);
        break;
    case SIM_HOOK_FETCH:
        sim_fetch_module(builder->fetcher, hook->index);
        break;
    }
}

/* Passes take turns at the experts' collectives, or in a model without those, at any. */
static gboolean gives_way(const SimBuilder *builder, const SimOp *op)
{
    return op->kind == SIM_OP_COLLECTIVE &&
           (builder->parallel->ep == 1 ||
            sim_program_slot(builder->program, op->messages->slot)->axis_role == SIM_AXIS_EXPERT);
}

/* The first operation in @ops, but for the very first, that would wait for the one before it. */
static guint find_turn(const SimBuilder *builder, SimRange ops)
{
    const SimProgram *program = builder->program;
    guint index = ops.first + 1;
    while (index < ops.end && !(sim_program_op(program, index)->wait_event != SIM_NO_EVENT &&
                                gives_way(builder, sim_program_op(program, index - 1))))
        index++;
    return MIN(index, ops.end);
}

static void call_up_to(SimBuilder *builder, Walk *walk, guint end)
{
    if (end <= walk->ops.first)
        return;
    sim_program_call(builder->program, (SimCall){walk->ops.first, end - walk->ops.first,
                                                 builder->microbatch, (gint)walk->unit});
    walk->ops.first = end;
}

/* Returns whether it got to the unit's end. */
static gboolean walk_unit(SimBuilder *builder, Walk *walk)
{
    guint end = walk->is_overlapped ? find_turn(builder, walk->ops) : walk->ops.end;
    for (; walk->next_hook != NULL; walk->next_hook = walk->next_hook->next) {
        const SimHook *hook = walk->next_hook->data;
        if (hook->before_op > end)
            break;
        call_up_to(builder, walk, hook->before_op);
        run_hook(builder, walk->pass, hook);
    }
    call_up_to(builder, walk, end);
    return end == walk->ops.end;
}

/* Goes on to the end of the pass, or if it overlaps another, to where it would wait for a
 * collective. Returns whether the pass is done. */
static gboolean advance(SimBuilder *builder, Walk *walk)
{
    static const SimPhase phases[] = {SIM_PHASE_FORWARD, SIM_PHASE_BACKWARD, SIM_PHASE_BACKWARD,
                                      SIM_PHASE_WEIGHT_GRADIENT};
    gboolean is_backward = sim_pass_is_backward(walk->pass);
    SimRange units = sim_builder_units(builder, walk->pass->chunk);
    builder->phase = phases[walk->pass->kind];
    builder->microbatch = (gint)walk->pass->microbatch;
    while (walk->n_units_done < units.end - units.first) {
        if (!walk->is_inside_unit)
            enter_unit(builder, walk,
                       is_backward ? units.end - 1 - walk->n_units_done
                                   : units.first + walk->n_units_done);
        if (!walk_unit(builder, walk))
            return FALSE;
        leave_unit(builder, walk);
    }
    return TRUE;
}

/* Of two that overlap, each issues its next kernels where the other would wait for a collective. */
void sim_plan_pass(SimBuilder *builder, const SimPass *pass)
{
    const SimPass *last = pass->overlaps_next ? pass + 1 : pass;
    builder->phase = SIM_PHASE_BACKWARD;
    builder->microbatch = (gint)last->microbatch;
    if (sim_pass_is_backward(last))
        sim_open_reductions(builder, last);
    Walk walks[] = {{pass, .is_overlapped = pass != last}, {last, .is_overlapped = TRUE}};
    for (gboolean is_done = FALSE; !is_done;) {
        is_done = advance(builder, &walks[0]);
        is_done &= pass == last || advance(builder, &walks[1]);
    }
    if (sim_pass_is_backward(last))
        sim_close_reductions(builder, last);
}
