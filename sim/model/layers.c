#include "model/layers.h"

static void start(SimRecorder *rec, SimNodeKind kind, const char *name, SimTensor *a, SimTensor *b)
{
    sim_add_node(rec, kind, name)->dtype = a != NULL ? sim_dtype_stored(a->dtype) : rec->dtype;
    sim_read(rec, a);
    sim_read(rec, b);
}

SimTensor *sim_apply_as(SimRecorder *rec, SimNodeKind kind, const char *name, SimShape shape,
                        SimTensor *a, SimTensor *b)
{
    start(rec, kind, name, a, b);
    return sim_write(rec, shape, sim_last_node(rec)->dtype);
}

SimTensor *sim_apply(SimRecorder *rec, SimNodeKind kind, const char *name, SimTensor *a,
                     SimTensor *b)
{
    return sim_apply_as(rec, kind, name, a->shape, a, b);
}

SimTensor *sim_apply_into(SimRecorder *rec, SimNodeKind kind, const char *name, SimTensor *target,
                          SimTensor *a, SimTensor *b)
{
    start(rec, kind, name, a, b);
    return sim_overwrite(rec, target);
}

SimTensor *sim_add(SimRecorder *rec, const char *name, SimTensor *a, SimTensor *b)
{
    return sim_apply(rec, SIM_NODE_ADD, name, a, b);
}

SimTensor *sim_multiply(SimRecorder *rec, const char *name, SimTensor *a, SimTensor *b)
{
    return sim_apply(rec, SIM_NODE_MULTIPLY, name, a, b);
}

SimTensor *sim_map(SimRecorder *rec, const char *name, SimTensor *x)
{
    return sim_apply(rec, SIM_NODE_MAP, name, x, NULL);
}

SimTensor *sim_activate(SimRecorder *rec, const char *name, SimTensor *x)
{
    return sim_apply(rec, SIM_NODE_GELU, name, x, NULL);
}

SimTensor *sim_gather(SimRecorder *rec, const char *name, gint64 rows, gint64 columns, SimTensor *a,
                      SimTensor *b)
{
    return sim_apply_as(rec, SIM_NODE_MAP, name, sim_matrix(rows, columns), a, b);
}

SimTensor *sim_view(SimRecorder *rec, SimTensor *x, SimShape shape)
{
    sim_node_read(sim_add_node(rec, SIM_NODE_VIEW, x->name), sim_operand_by_position(x));
    SimTensor *view = sim_write(rec, shape, x->dtype);
    view->alias_of = x;
    return view;
}

SimTensor *sim_move(SimRecorder *rec, const char *name, SimTensor *x, SimShape shape)
{
    SimTensor *moved = sim_apply_as(rec, SIM_NODE_MOVE, name, shape, x, NULL);
    moved->alias_of = x;
    return moved;
}

SimTensor *sim_cast(SimRecorder *rec, SimTensor *x, SimDtype dtype)
{
    if (x->dtype == dtype)
        return x;
    start(rec, SIM_NODE_CAST, "cast", x, NULL);
    sim_last_node(rec)->dtype = dtype;
    return sim_write(rec, x->shape, dtype);
}

SimTensor *sim_dropout(SimRecorder *rec, const char *name, SimTensor *x)
{
    if (rec->runtime->is_eager) /* which only evaluates */
        return x;
    SimTensor *y = sim_apply(rec, SIM_NODE_DROPOUT, name, x, NULL);
    sim_save(rec, ".mask", x->shape, SIM_MASK);
    return y;
}

SimTensor *sim_glu(SimRecorder *rec, const char *name, SimTensor *up, SimTensor *gate)
{
    const SimKernelChoices *kernels = &rec->runtime->kernels;
    if (rec->runtime->is_eager)
        return sim_multiply(rec, "gate", sim_activate(rec, "activate", gate), up);
    SimTensor *y = sim_apply(rec, SIM_NODE_GLU, name, up, gate);
    if (!kernels->fused_gate && !kernels->compiled)
        sim_save(rec, ".gate", y->shape, rec->dtype);
    return y;
}

void sim_add_generic(SimRecorder *rec, const char *name, SimKernelFamily family, double flops)
{
    SimNode *node = sim_add_node(rec, SIM_NODE_GENERIC, name);
    node->family = family;
    node->flops = family == SIM_KERNEL_MATMUL || family == SIM_KERNEL_ATTENTION ? flops : 0;
}

/* As LlamaRMSNorm has it. */
static SimTensor *write_out_rms_norm(SimRecorder *rec, SimTensor *x, SimNorm norm)
{
    sim_enter(rec, "%s", norm.module);
    SimTensor *wide = sim_cast(rec, x, SIM_FP32);
    SimTensor *scales = sim_gather(rec, "mean", sim_rows(x), 1, sim_map(rec, "square", wide), NULL);
    scales = sim_map(rec, "rsqrt", sim_map(rec, "add_epsilon", scales));
    start(rec, SIM_NODE_MAP, norm.name,
          sim_cast(rec, sim_multiply(rec, "scale", wide, scales), rec->dtype), NULL);
    sim_read_parameter(rec, "", "weight", SIM_SHAPE(sim_last_dim(x)));
    return sim_leave(rec, sim_write(rec, x->shape, rec->dtype));
}

SimTensor *sim_norm(SimRecorder *rec, SimTensor *x, SimNorm norm)
{
    static const SimNodeKind nodes[] = {SIM_NODE_LAYER_NORM, SIM_NODE_RMS_NORM,
                                        SIM_NODE_GROUP_NORM};
    const SimKernelChoices *kernels = &rec->runtime->kernels;
    gboolean is_rms = norm.kind == SIM_NORM_RMS;
    if (is_rms && rec->runtime->is_eager && !norm.is_builtin)
        return write_out_rms_norm(rec, x, norm);

    start(rec, nodes[norm.kind], norm.name, x, NULL);
    if (norm.module != NULL)
        sim_read_parameter(rec, norm.module, "weight", SIM_SHAPE(sim_last_dim(x)));
    if (norm.module != NULL && !is_rms)
        sim_read_parameter(rec, norm.module, "bias", SIM_SHAPE(sim_last_dim(x)));
    SimTensor *y = sim_write(rec, x->shape, x->dtype);

    /* Unfused, it saves its input in fp32, and the normalised rows, which the input stands for. */
    if (is_rms && !kernels->fused_norm && !kernels->compiled)
        sim_save(rec, ".wide", x->shape, SIM_FP32);
    return y;
}

SimTensor *sim_layer_norm(SimRecorder *rec, const char *path, SimTensor *x)
{
    return sim_norm(rec, x, (SimNorm){"norm", path, .kind = SIM_NORM_LAYER});
}

SimTensor *sim_group_norm(SimRecorder *rec, const char *path, SimTensor *x)
{
    return sim_norm(rec, x, (SimNorm){"norm", path, .kind = SIM_NORM_GROUP});
}

SimTensor *sim_rms_norm(SimRecorder *rec, const char *path, SimTensor *x)
{
    return sim_norm(rec, x, (SimNorm){"norm", path, .kind = SIM_NORM_RMS});
}

SimTensor *sim_embedding(SimRecorder *rec, const char *name, const char *path, SimTensor *ids,
                         SimShape table, SimShape result)
{
    sim_add_node(rec, SIM_NODE_EMBEDDING, name);
    sim_read(rec, ids);
    sim_read_parameter(rec, path, "weight", table);
    return sim_write(rec, result, rec->dtype);
}
