#include "model/parts.h"

#include <math.h>

/* Rows that one expert takes from one rank. Every layer waits for its busiest rank, so all ranks
 * are given that one's load. */
static gint64 expert_capacity(const SimWorkload *workload, gint64 n_local_tokens)
{
    const SimTransformerShape *shape = &workload->transformer;
    double load = workload->parallel.ep > 1 ? workload->runtime.moe.imbalance : 1;
    if (shape->capacity_factor > 0)
        load = workload->runtime.moe.pad_to_capacity ? shape->capacity_factor
                                                     : MIN(load, shape->capacity_factor);
    double even_rows = (double)(n_local_tokens * shape->top_k) / (double)shape->experts;
    return MIN((gint64)ceil(even_rows * load * (1 - 1e-12)), n_local_tokens);
}

static void define_expert_dims(SimGraph *graph, const SimWorkload *workload)
{
    const SimTransformerShape *shape = &workload->transformer;
    const SimParallelism *parallel = &workload->parallel;
    gint64 n_local_tokens =
        workload->parallel.micro_batch * workload->seq / (parallel->cp * parallel->tp);
    sim_graph_define_dim(graph, 'u', SIM_DIM_EXPERT_DP_SOURCE,
                         sim_count_expert_replicas(&workload->parallel));
    sim_graph_define_dim(graph, 'w', SIM_DIM_EP_SOURCE, parallel->ep);
    sim_graph_define_dim(graph, 'W', "every_ep_source", parallel->ep);
    sim_graph_define_dim(graph, 'y', SIM_DIM_EXPERT_TP_SOURCE, parallel->expert_tp);
    sim_graph_define_dim(graph, 'Y', "every_expert_tp_source", parallel->expert_tp);
    sim_graph_define_dim(graph, 'k', "local_tokens", n_local_tokens);
    sim_graph_define_dim(graph, 'm', "router_scores", shape->experts);
    sim_graph_define_dim(graph, 'e', "every_expert", shape->experts);
    sim_graph_define_dim(graph, 'E', SIM_DIM_EXPERTS, shape->experts);
    sim_graph_define_dim(graph, 'c', "capacity", expert_capacity(workload, n_local_tokens));
    sim_graph_define_dim(graph, 'x', SIM_DIM_EXPERT_FFN, shape->expert_ffn);
    sim_graph_define_dim(graph, 'z', SIM_DIM_FFN, shape->shared_expert_ffn);
}

static void define_attention_dims(SimGraph *graph, const SimTransformerShape *shape)
{
    sim_graph_define_dim(graph, 'g', SIM_DIM_KV_HEADS, shape->kv_heads);
    sim_graph_define_dim(graph, 'G', SIM_DIM_EXCHANGED_KV_HEADS, shape->kv_heads);
    sim_graph_define_dim(graph, 'r', "heads_per_kv_head", shape->heads / shape->kv_heads);
    sim_graph_define_dim(graph, 'R', SIM_DIM_EXCHANGED_GROUP, shape->heads / shape->kv_heads);
    sim_graph_define_dim(graph, 'd', "head_dim", shape->head_dim);
    sim_graph_define_dim(graph, 'j', "value_dim",
                         shape->mla.kv_rank > 0 ? shape->mla.v_dim : shape->head_dim);
    sim_graph_define_dim(graph, 'a', "q_rank", shape->mla.q_rank);
    sim_graph_define_dim(graph, 'l', "kv_rank", shape->mla.kv_rank);
    sim_graph_define_dim(graph, 'o', "qk_nope_dim", shape->mla.qk_nope_dim);
    sim_graph_define_dim(graph, 'i', "qk_rope_dim", shape->mla.qk_rope_dim);
    sim_graph_define_dim(graph, 'q', "relative_positions", shape->relative_positions);
}

SimUnitBuilder sim_unit_start(const SimWorkload *workload, const SimTransformerShape *shape)
{
    SimGraph *graph = sim_graph_new(sim_storage_dtype(&workload->runtime));
    sim_graph_define_dim(graph, 'b', SIM_DIM_BATCH,
                         workload->parallel.micro_batch * workload->parallel.dp);
    sim_graph_define_dim(graph, 's', SIM_DIM_SEQ, workload->seq);
    sim_graph_define_dim(graph, 'S', SIM_DIM_RESIDUAL_SEQ, workload->seq);
    sim_graph_define_dim(graph, 't', "whole_seq", workload->seq);
    sim_graph_define_dim(graph, 'h', SIM_DIM_HIDDEN, shape->hidden);
    sim_graph_define_dim(graph, 'f', SIM_DIM_FFN, shape->ffn);
    sim_graph_define_dim(graph, 'v', SIM_DIM_VOCAB, shape->vocab);
    sim_graph_define_dim(graph, 'p', "positions", shape->learned_positions);
    define_attention_dims(graph, shape);
    if (shape->experts > 0)
        define_expert_dims(graph, workload);
    return (SimUnitBuilder){workload, *shape, graph};
}

gint sim_unit_tag(const SimUnitBuilder *unit, gint tensor, SimKeepTag keep_tag)
{
    sim_graph_tensor(unit->graph, tensor)->keep_tag = keep_tag;
    return tensor;
}

gint sim_unit_norm(const SimUnitBuilder *unit, const char *name, gint input)
{
    SimNodeKind kind = unit->shape.norm == SIM_NORM_RMS ? SIM_NODE_RMS_NORM : SIM_NODE_LAYER_NORM;
    const SimKernelChoices *kernels = &unit->workload->runtime.kernels;
    SimTensor source = *sim_graph_tensor(unit->graph, input);
    gint output = sim_layer_norm(unit->graph, kind, name, input);
    /* Its operators save the input in fp32, and the normalised rows, which the input stands for. */
    if (kind == SIM_NODE_RMS_NORM && !kernels->fused_norm && !kernels->compiled)
        sim_layer_add_output(unit->graph, ".wide", source.shape, SIM_FP32);
    return output;
}

gint sim_unit_matmul_input(const SimUnitBuilder *unit, const char *name, gint input)
{
    if (unit->workload->runtime.precision != SIM_FP8)
        return input;
    gint cast = sim_layer_map(unit->graph, SIM_NODE_CAST, name, input, SIM_NO_TENSOR);
    sim_graph_tensor(unit->graph, cast)->dtype = SIM_FP8;
    return cast;
}

gint sim_unit_linear(const SimUnitBuilder *unit, gint input, SimLinear layer)
{
    layer.dtype = unit->workload->runtime.precision;
    return sim_layer_linear(unit->graph, input, layer);
}

SimDtype sim_unit_wide_dtype(const SimUnitBuilder *unit)
{
    SimDtype precision = unit->workload->runtime.precision;
    return precision == SIM_FP8 ? unit->graph->dtype : precision;
}
