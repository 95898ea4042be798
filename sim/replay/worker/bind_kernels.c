/* Binds the device's and the host's kernels: a buffer for each operand, a plan for each launch. */
#include "replay/operands.h"
#include "replay/worker/binder.h"

enum { MAX_PIECES = 64 };

static SimSide side_of(const SimBinder *binder)
{
    return binder->op->kind == SIM_OP_OFFLOAD ? SIM_ON_HOST : SIM_ON_DEVICE;
}

static gboolean suits(const SimBinder *binder, guint use, const SimOperandRole *role,
                      gboolean is_output)
{
    const SimBuffer *buffer = sim_binder_buffer(binder, use);
    gboolean writes = (binder->op->uses[use].flags & SIM_USE_WRITE) != 0;
    gboolean converts = side_of(binder) == SIM_ON_HOST ? sim_dtype_bytes(buffer->dtype) > 1
                                                       : buffer->dtype != SIM_MASK;
    return !binder->is_taken[use] && writes == is_output &&
           sim_buffer_side(buffer) == side_of(binder) &&
           (buffer->dtype == role->dtype || (!role->is_fixed && converts));
}

/* The first free use that suits @role, or an array with no data. */
static SimArray take_buffer(SimBinder *binder, const SimOperandRole *role, gboolean is_output,
                            gboolean takes_any_scope)
{
    for (guint use = 0; use < binder->op->n_uses; use++) {
        const SimBuffer *buffer = sim_binder_buffer(binder, use);
        if (!suits(binder, use, role, is_output) ||
            (!takes_any_scope && role->is_state != (buffer->scope != SIM_SCOPE_PASS)))
            continue;
        void *data = sim_binder_take(binder, use, role->elements * sim_dtype_bytes(buffer->dtype));
        if (data != NULL)
            return (SimArray){data, buffer->dtype};
    }
    return (SimArray){0};
}

/* In the optimizer's step, an operand may lie in a buffer of any scope. */
static SimArray take_operand(SimBinder *binder, const SimOperandRole *role, guint workspace)
{
    gboolean is_output = workspace != SIM_INPUT_WORKSPACE;
    gboolean is_update = binder->op->phase == SIM_PHASE_UPDATE || side_of(binder) == SIM_ON_HOST;
    SimArray array = take_buffer(binder, role, is_output, is_update);
    if (array.data == NULL && role->is_adaptable)
        array = take_buffer(binder, role, is_output, TRUE);
    if (array.data != NULL)
        return array;
    return (SimArray){sim_binder_workspace(binder, side_of(binder), workspace, role->dtype,
                                           role->elements * sim_dtype_bytes(role->dtype)),
                      role->dtype};
}

static SimLaunch bind_launch(SimBinder *binder, const SimKernel *kernel,
                             const SimArray *first_input)
{
    SimOperandRoles roles = sim_kernel_roles(kernel);
    SimLaunch launch = {.kernel = *kernel};
    for (guint i = 0; i < roles.n_inputs; i++)
        launch.inputs[i] = i == 0 && first_input != NULL
                               ? *first_input
                               : take_operand(binder, &roles.inputs[i], SIM_INPUT_WORKSPACE);
    for (guint i = 0; i < roles.n_outputs; i++)
        launch.outputs[i] = take_operand(binder, &roles.outputs[i], SIM_OUTPUT_WORKSPACE + i);
    return launch;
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

/* With the plan of an earlier launch that is like it, or else a new one. */
static void add_launch(SimBinder *binder, SimLaunch launch)
{
    const SimLaunch *prepared = (const SimLaunch *)binder->prepared->data;
    guint i = 0;
    while (i < binder->prepared->len && !can_share_plan(&prepared[i], &launch))
        i++;
    if (i < binder->prepared->len) {
        launch.plan = prepared[i].plan;
    } else {
        launch.plan = sim_backend_prepare(&launch);
        g_array_append_val(binder->prepared, launch);
    }
    g_array_append_val(binder->worker->launches, launch);
}

static gint64 elements_of(const SimBinder *binder, guint use)
{
    const SimBuffer *buffer = sim_binder_buffer(binder, use);
    return buffer->size_bytes / sim_dtype_bytes(buffer->dtype);
}

/* A norm also sums its weights' gradient, and a fused kernel has more outputs than its main
 * function gives. Each of those takes one more launch. A kernel of one row has nothing to sum. */
static void add_side_launches(SimBinder *binder, SimArray first_input)
{
    const SimKernel *main = &binder->op->kernel;
    for (guint use = 0; use < binder->op->n_uses; use++) {
        const SimBuffer *buffer = sim_binder_buffer(binder, use);
        if (binder->is_taken[use] || !(binder->op->uses[use].flags & SIM_USE_WRITE) ||
            buffer->dtype == SIM_MASK)
            continue;
        gboolean is_gradient = buffer->scope != SIM_SCOPE_PASS;
        SimKernel side = {is_gradient ? SIM_FUNCTION_COLUMN_SUM : SIM_FUNCTION_COPY, main->dtype,
                          .block = main->block};
        if (is_gradient ? main->block.rows > 1
                        : elements_of(binder, use) >= main->block.rows * main->block.columns)
            add_launch(binder, bind_launch(binder, &side, &first_input));
    }
}

/* The largest activation that the operation reads, or writes; -1 if there is none. */
static gint find_largest(const SimBinder *binder, gboolean is_output)
{
    gint largest = -1;
    for (guint use = 0; use < binder->op->n_uses; use++) {
        if (suits(binder, use, &(SimOperandRole){0}, is_output) &&
            sim_binder_buffer(binder, use)->scope == SIM_SCOPE_PASS &&
            (largest < 0 || elements_of(binder, use) > elements_of(binder, (guint)largest)))
            largest = (gint)use;
    }
    return largest;
}

static SimArray take_piece(SimBinder *binder, guint use, gint64 elements)
{
    SimDtype dtype = sim_binder_buffer(binder, use)->dtype;
    return (SimArray){sim_binder_take(binder, use, elements * sim_dtype_bytes(dtype)), dtype};
}

/* Permuting tokens for top_k experts reads each of them that often, and combining them writes it
 * that often. So a copy between unequal buffers goes through the larger in pieces the size of the
 * smaller. Returns whether the kernel is such a copy. */
static gboolean add_uneven_copy(SimBinder *binder)
{
    const SimKernel *whole = &binder->op->kernel;
    gint from = find_largest(binder, FALSE);
    gint to = find_largest(binder, TRUE);
    if (whole->function != SIM_FUNCTION_COPY || from < 0 || to < 0)
        return FALSE;
    gint64 elements = whole->block.rows * whole->block.columns;
    gint64 smaller = MIN(elements_of(binder, (guint)from), elements_of(binder, (guint)to));
    gint64 larger = MAX(elements_of(binder, (guint)from), elements_of(binder, (guint)to));
    if (smaller >= elements || larger < elements || smaller * MAX_PIECES < elements)
        return FALSE;

    for (gint64 left = elements; left > 0; left -= smaller) {
        SimLaunch piece = {.kernel = *whole};
        piece.kernel.block = (SimRowShape){1, MIN(left, smaller), 0};
        piece.inputs[0] = take_piece(binder, (guint)from, piece.kernel.block.columns);
        piece.outputs[0] = take_piece(binder, (guint)to, piece.kernel.block.columns);
        add_launch(binder, piece);
    }
    return TRUE;
}

/* A looped matmul takes a launch for each product. Returns whether @whole is one, and each
 * product's operands are aligned as a back end expects. */
static gboolean add_loop(SimBinder *binder, const SimLaunch *whole)
{
    if (!whole->kernel.is_looped)
        return FALSE;
    SimLaunch one = *whole;
    one.kernel.matmul.batch = 1;
    SimOperandRoles roles = sim_kernel_roles(&one.kernel);
    SimArray *arrays[] = {&one.inputs[0], &one.inputs[1], &one.outputs[0]};
    gint64 strides[] = {roles.inputs[0].elements, roles.inputs[1].elements,
                        roles.outputs[0].elements};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++) {
        strides[i] *= sim_dtype_bytes(arrays[i]->dtype);
        if (strides[i] % SIM_ARENA_ALIGNMENT_BYTES != 0)
            return FALSE;
    }
    for (gint64 product = 0; product < whole->kernel.matmul.batch; product++) {
        add_launch(binder, one);
        for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
            arrays[i]->data = (char *)arrays[i]->data + strides[i];
    }
    return TRUE;
}

void sim_bind_kernel(SimBinder *binder)
{
    if (add_uneven_copy(binder))
        return;
    SimLaunch launch = bind_launch(binder, &binder->op->kernel, NULL);
    if (!add_loop(binder, &launch))
        add_launch(binder, launch);
    SimKernelFamily family = sim_kernel_family(&launch.kernel);
    if (family >= SIM_KERNEL_NORM && family <= SIM_KERNEL_POINTWISE)
        add_side_launches(binder, launch.inputs[0]);
}

SimHostLaunch *sim_bind_host_kernel(SimBinder *binder)
{
    const SimKernel *kernel = &binder->op->kernel;
    if (!sim_host_has_function(kernel->function) || sim_dtype_bytes(kernel->dtype) == 1)
        sim_backend_fail(SIM_BACKEND_FAILED, "the host has no kernel for %s",
                         sim_kernel_describe(kernel).text);
    SimHostLaunch bound = {bind_launch(binder, kernel, NULL), binder->worker->n_host_threads};
    return g_memdup2(&bound, sizeof bound);
}
