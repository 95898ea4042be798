/* Giving each operand an address.
 *
 * A kernel's operands are its operation's buffers, in order. One that is smaller than its buffer,
 * such as a layer's matrix in the flat weights, takes the next stretch of it, so that a step goes
 * through all the weights as a real one does. One that no buffer holds in a single piece and in
 * the right type takes a workspace of random numbers. */
#include "core/units.h"
#include "replay/numbers.h"
#include "replay/operands.h"
#include "replay/payload.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"

typedef struct {
    void *data;
    gint64 size_bytes;
} Workspace;

typedef struct {
    SimWorker *worker;
    gint64 *cursors; /* by buffer: where its next stretch starts */
    Workspace workspaces[SIM_MAX_LAUNCH_OUTPUTS + 1]
                        [SIM_N_DTYPES]; /* for inputs, then each output */
    GArray *prepared;                   /* SimBoundLaunch, one for each plan */

    const SimOp *op;       /* being bound */
    const gint64 *offsets; /* of its uses */
    guint64 taken_uses;
} Binder;

static const SimBuffer *buffer_of(const Binder *binder, guint use)
{
    return sim_program_buffer(binder->worker->program, binder->op->uses[use].buffer);
}

static void *next_stretch(Binder *binder, guint use, gint64 size_bytes)
{
    gint64 *cursor = &binder->cursors[binder->op->uses[use].buffer];
    gint64 start = *cursor + size_bytes <= buffer_of(binder, use)->size_bytes ? *cursor : 0;
    *cursor = start + sim_round_up(size_bytes, SIM_ARENA_ALIGNMENT_BYTES);
    return binder->worker->memory + binder->offsets[use] + start;
}

/* Whether the buffer of @use and those right after it in memory hold @size_bytes. Marks them if so.
 */
static gboolean take_with_neighbours(Binder *binder, guint use, gint64 size_bytes)
{
    guint64 taken = 1ULL << use;
    gint64 held_bytes = buffer_of(binder, use)->size_bytes;
    for (guint i = use + 1; i < binder->op->n_uses && held_bytes < size_bytes; i++) {
        if (binder->offsets[i] == binder->offsets[use] + held_bytes &&
            buffer_of(binder, i)->dtype == buffer_of(binder, use)->dtype) {
            held_bytes += buffer_of(binder, i)->size_bytes;
            taken |= 1ULL << i;
        }
    }
    binder->taken_uses |= held_bytes >= size_bytes ? taken : 0;
    return held_bytes >= size_bytes;
}

/* Each kind of workspace grows by doubling, and earlier launches keep the old one. */
static SimArray take_workspace(Binder *binder, guint kind, const SimOperandRole *role)
{
    Workspace *workspace = &binder->workspaces[kind][role->dtype];
    gint64 size_bytes = MAX(role->elements, 1) * sim_dtype_bytes(role->dtype);
    if (workspace->size_bytes < size_bytes) {
        workspace->size_bytes = MAX(size_bytes, 2 * workspace->size_bytes);
        workspace->data = sim_backend.allocate(workspace->size_bytes);
        binder->worker->workspace_bytes += workspace->size_bytes;
        sim_array_fill_random((SimArray){workspace->data, role->dtype},
                              workspace->size_bytes / sim_dtype_bytes(role->dtype), kind);
    }
    return (SimArray){workspace->data, role->dtype};
}

/* The first free use that suits @role, or an array with no data. */
static SimArray take_buffer(Binder *binder, const SimOperandRole *role, gboolean is_output)
{
    for (guint use = 0; use < binder->op->n_uses; use++) {
        const SimBuffer *buffer = buffer_of(binder, use);
        gint64 size_bytes = role->elements * sim_dtype_bytes(buffer->dtype);
        gboolean writes = (binder->op->uses[use].flags & SIM_USE_WRITE) != 0;
        /* The update keeps states, and copies of them, in buffers of every scope. */
        gboolean suits_kind = role->is_state == (buffer->scope != SIM_SCOPE_PASS) ||
                              binder->op->phase == SIM_PHASE_UPDATE;
        gboolean suits_type =
            buffer->dtype == role->dtype || (!role->is_fixed && buffer->dtype != SIM_MASK);
        if ((binder->taken_uses >> use & 1) || writes != is_output || !suits_type || !suits_kind)
            continue;
        if (take_with_neighbours(binder, use, size_bytes))
            return (SimArray){next_stretch(binder, use, size_bytes), buffer->dtype};
    }
    return (SimArray){0};
}

static void add_launch(Binder *binder, const SimKernel *kernel, const SimArray *first_input)
{
    SimOperandRoles roles = sim_kernel_roles(kernel);
    SimBoundLaunch bound = {.launch.kernel = *kernel};
    for (guint i = 0; i < roles.n_inputs; i++) {
        SimArray array = i == 0 && first_input != NULL
                             ? *first_input
                             : take_buffer(binder, &roles.inputs[i], FALSE);
        bound.launch.inputs[i] =
            array.data != NULL ? array : take_workspace(binder, 0, &roles.inputs[i]);
    }
    for (guint i = 0; i < roles.n_outputs; i++) {
        SimArray array = take_buffer(binder, &roles.outputs[i], TRUE);
        bound.launch.outputs[i] =
            array.data != NULL ? array : take_workspace(binder, 1 + i, &roles.outputs[i]);
    }
    g_array_append_val(binder->worker->launches, bound);
}

/* A norm also sums its weights' gradient, and a compiled chain has more results than its main
 * function gives. Each of those takes one more launch. */
static void add_side_launches(Binder *binder, SimArray first_input)
{
    const SimKernel *main = &binder->op->kernel;
    gint64 elements = main->block.rows * main->block.columns;
    for (guint use = 0; use < binder->op->n_uses; use++) {
        const SimBuffer *buffer = buffer_of(binder, use);
        if ((binder->taken_uses >> use & 1) || !(binder->op->uses[use].flags & SIM_USE_WRITE) ||
            buffer->dtype == SIM_MASK)
            continue;
        gboolean is_gradient = buffer->scope != SIM_SCOPE_PASS;
        SimKernel side = {is_gradient ? SIM_FUNCTION_COLUMN_SUM : SIM_FUNCTION_COPY, main->dtype,
                          .block = main->block};
        if (is_gradient || buffer->size_bytes >= elements * sim_dtype_bytes(buffer->dtype))
            add_launch(binder, &side, &first_input);
    }
}

static gboolean can_share_plan(const SimLaunch *a, const SimLaunch *b)
{
    gboolean is_alike = sim_kernel_equal(&a->kernel, &b->kernel);
    for (guint i = 0; is_alike && i < SIM_MAX_LAUNCH_INPUTS; i++)
        is_alike = a->inputs[i].dtype == b->inputs[i].dtype;
    for (guint i = 0; is_alike && i < SIM_MAX_LAUNCH_OUTPUTS; i++)
        is_alike = a->outputs[i].dtype == b->outputs[i].dtype;
    return is_alike;
}

static void *find_plan(Binder *binder, const SimLaunch *launch)
{
    for (guint i = 0; i < binder->prepared->len; i++) {
        const SimBoundLaunch *known = &g_array_index(binder->prepared, SimBoundLaunch, i);
        if (can_share_plan(&known->launch, launch))
            return known->plan;
    }
    SimBoundLaunch bound = {*launch, sim_backend.prepare(launch)};
    g_array_append_val(binder->prepared, bound);
    return bound.plan;
}

static void bind_kernel(Binder *binder, SimTask *task)
{
    GArray *launches = binder->worker->launches;
    SimKernelFamily family = sim_kernel_family(&task->op->kernel);
    task->first = launches->len;
    add_launch(binder, &task->op->kernel, NULL);
    if (family >= SIM_KERNEL_NORM && family <= SIM_KERNEL_POINTWISE)
        add_side_launches(binder,
                          g_array_index(launches, SimBoundLaunch, task->first).launch.inputs[0]);
    task->count = launches->len - task->first;

    for (guint i = task->first; i < launches->len; i++) {
        SimBoundLaunch *bound = &g_array_index(launches, SimBoundLaunch, i);
        bound->plan = find_plan(binder, &bound->launch);
    }
}

static void bind_collective(Binder *binder, SimWire wire, const SimConnection *connection,
                            guint n_members)
{
    const SimOp *op = binder->op;
    guint whole_use = op->n_uses > 1 && op->collective == SIM_ALL_GATHER;
    void *whole = next_stretch(binder, whole_use, wire.size_bytes);
    void *other = op->n_uses > 1 ? binder->worker->memory + binder->offsets[1 - whole_use] : NULL;
    wire =
        sim_collective_wire(op->collective, wire, connection->index, (int)n_members, whole, other);
    g_array_append_val(binder->worker->wires, wire);
}

/* A transfer has a use for each message. */
static void bind_messages(Binder *binder, SimTask *task)
{
    SimWorker *worker = binder->worker;
    task->first = worker->wires->len;
    task->count = task->op->n_messages;
    for (guint i = 0; i < task->count; i++) {
        const SimMessage *message = &task->op->messages[i];
        const SimSlot *slot = sim_program_slot(worker->program, message->slot);
        const SimConnection *connection = &worker->connections[message->slot];
        SimWire wire = {connection->group, .size_bytes = message->size_bytes,
                        .dtype = buffer_of(binder, i)->dtype};
        if (slot->role == SIM_SLOT_GROUP) {
            bind_collective(binder, wire, connection, slot->group_size);
            continue;
        }
        *(slot->role == SIM_SLOT_SEND ? &wire.send : &wire.receive) =
            next_stretch(binder, i, wire.size_bytes);
        g_array_append_val(worker->wires, wire);
    }
}

void sim_worker_bind(SimWorker *worker)
{
    g_autofree gint64 *cursors = g_new0(gint64, worker->program->buffers->len + 1);
    g_autoptr(GArray) prepared = g_array_new(FALSE, FALSE, sizeof(SimBoundLaunch));
    Binder binder = {worker, cursors, .prepared = prepared,
                     .offsets = (const gint64 *)worker->arena->use_offsets->data};
    worker->tasks = g_array_new(FALSE, FALSE, sizeof(SimTask));
    worker->launches = g_array_new(FALSE, FALSE, sizeof(SimBoundLaunch));
    worker->wires = g_array_new(FALSE, FALSE, sizeof(SimWire));

    sim_watch_stage(FALSE, "preparing kernels");
    for (SimCursor at = {.program = worker->program}; sim_cursor_next(&at);
         binder.offsets += at.op->n_uses) {
        SimTask task = {at.op, .op_index = at.op_index};
        binder.op = at.op;
        binder.taken_uses = 0;
        sim_watch_op(at.n_visited - 1, FALSE);
        if (at.op->kind == SIM_OP_KERNEL)
            bind_kernel(&binder, &task);
        else
            bind_messages(&binder, &task);
        g_array_append_val(worker->tasks, task);
    }
}
