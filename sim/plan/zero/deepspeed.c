/* DeepSpeed's engine and its ZeRO optimizers, as of 2026. */

#include "core/integers.h"
#include "plan/zero/groups.h"
#include "plan/zero/schemes.h"

enum { PLAIN_BUCKET_ELEMENTS = 500000000 }; /* there is no setting for it */

/* Without ZeRO's optimizer the engine all-reduces the gradients itself, after the passes. That
 * is so in stage 0, and in stage 1 under BF16_Optimizer, which sums bf16 gradients in fp32. */
static gboolean engine_reduces(const SimRuntime *runtime, gint64 zero)
{
    return zero == 0 || (zero == 1 && sim_storage_dtype(runtime) == SIM_BF16 &&
                         runtime->grad_dtype == SIM_FP32 &&
                         runtime->offload_optimizer.device == SIM_TIER_DEVICE);
}

static gint64 bucket_limit(const SimRuntime *runtime, gint64 zero)
{
    return engine_reduces(runtime, zero) ? PLAIN_BUCKET_ELEMENTS
                                         : runtime->zero_optimization.reduce_bucket_size;
}

/* Stage 1 reduces during the backward pass only with overlap, and never in a pipeline. */
static SimReductionTime reduction_time(const SimBuilder *builder)
{
    if (builder->zero >= 2)
        return SIM_REDUCE_IN_EVERY_PASS;
    return !engine_reduces(builder->runtime, builder->zero) && builder->runtime->overlap.dp &&
                   !builder->is_pipelined
               ? SIM_REDUCE_IN_LAST_PASS
               : SIM_REDUCE_AFTER_PASSES;
}

static SimCollective reduction_collective(const SimBuilder *builder, const SimGrid *grid)
{
    const SimZeroOptions *options = &builder->runtime->zero_optimization;
    if (engine_reduces(builder->runtime, builder->zero) || !options->reduce_scatter)
        return SIM_ALL_REDUCE;
    if (builder->zero == 3)
        return options->zero_quantized_gradients && grid->node_shard != grid->shard
                   ? SIM_ALL_TO_ALL
                   : SIM_REDUCE_SCATTER;
    gboolean sends_slices = options->contiguous_gradients && grid->shard == grid->data &&
                            !options->use_multi_rank_bucket_allreduce;
    return sends_slices ? SIM_REDUCE : SIM_ALL_REDUCE;
}

/* The contiguous buffer has its full size however small the model, and two with overlap. Below
 * stage 3 it has the gradients' type, and a bucket that travels in another is copied once more. */
static gint64 staging_bytes(const SimBuilder *builder, const SimParameterGroup *group)
{
    const SimRuntime *runtime = builder->runtime;
    SimDtype sent = runtime->communication_data_type;
    SimDtype staged = builder->zero == 3   ? sent
                      : builder->zero == 2 ? sim_storage_dtype(runtime)
                                           : runtime->grad_dtype;
    gint64 elements = group->elements;
    if (!engine_reduces(runtime, builder->zero)) {
        if (runtime->zero_optimization.contiguous_gradients)
            elements = MAX(elements, builder->scheme.max_staged_gradient);
        elements *= builder->zero < 3 && runtime->overlap.dp ? 2 : 1;
    }
    return elements * sim_dtype_bytes(staged) +
           (staged != sent ? group->elements * sim_dtype_bytes(sent) : 0);
}

/* A tensor that is too large for the bucket is reduced where it lies. */
static void place_bucket(SimBuilder *builder, SimParameterGroup *group)
{
    const SimRankTensor *first = group->tensors->pdata[0];
    gboolean widens = sim_dtype_bytes(builder->runtime->communication_data_type) >
                      sim_dtype_bytes(builder->runtime->grad_dtype);
    if (first->elements > builder->scheme.max_staged_gradient && (builder->zero >= 2 || !widens)) {
        group->is_staged = FALSE;
        group->is_transient = builder->zero >= 2;
        group->gradients = first->parameter->gradients;
        if (group->is_transient)
            sim_builder_set_elements(builder, group->gradients, group->elements);
        return;
    }
    const SimBuffer *bucket = sim_builder_buffer(builder, group->gradients);
    sim_builder_set_elements(builder, group->gradients,
                             sim_divide_up(MAX(staging_bytes(builder, group), bucket->size_bytes),
                                           sim_dtype_bytes(bucket->dtype)));
}

/* The most of the @elements from @start that lie in one of the ranges of @partition. */
static gint64 find_largest_slice(gint64 start, gint64 elements, gint64 partition)
{
    gint64 first = MIN(elements, partition - start % partition);
    return MAX(first, MIN(elements - first, partition));
}

/* A bucket goes when the gradient arrives that no longer fits in it. */
static void add_buckets(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors,
                        gint64 partition)
{
    SimBucketRule rule = {builder->scheme.max_staged_gradient, .is_ceiling = TRUE,
                          .tensor_multiple =
                              builder->zero == 3 ? sim_builder_size(builder, grid->shard) : 1};
    SimParameterGroup model = {grid, .time = reduction_time(builder), .axes = grid->data,
                               .collective = reduction_collective(builder, grid),
                               .is_staged = TRUE};
    sim_sort_by_gradient(tensors);
    SimRange added = sim_add_buckets(builder, tensors, &rule, FALSE, model);

    gint64 start = 0;
    for (guint i = added.first; i < added.end; i++) {
        SimParameterGroup *group = builder->groups->pdata[i];
        place_bucket(builder, group);
        if (group->collective == SIM_REDUCE) /* one call for each owner's slice */
            group->n_calls =
                (guint)((start + group->elements - 1) / partition - start / partition + 1);
        if (builder->zero == 2)
            group->largest_slice = find_largest_slice(start, group->elements, partition);
        start += group->elements;
        if (i + 1 < added.end) {
            const SimParameterGroup *next = builder->groups->pdata[i + 1];
            const SimRankTensor *arrival = next->tensors->pdata[0];
            group->unit = arrival->unit;
            group->last_op = arrival->parameter->gradient_op;
        }
    }
}

/* Stages 1 and 2 cut one flat buffer into ranges, and gather it in one call. */
static void form_flat_partitions(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    gint64 n_shards = sim_builder_size(builder, grid->shard);
    gint64 whole = sim_round_up(sim_sum_elements(tensors), builder->zero > 0 ? 2 * n_shards : 1);
    sim_count_states(builder, whole, whole / n_shards);
    sim_add_param_sync(builder, SIM_ALL_GATHER, whole, tensors->pdata, tensors->len);
    add_buckets(builder, grid, tensors, whole / n_shards);
}

/* A sub-group closes once it has reached its size. */
static void add_to_sub_group(SimBuilder *builder, gint64 elements)
{
    GArray *sizes = builder->sub_groups;
    gint64 limit = builder->runtime->zero_optimization.sub_group_size;
    if (sizes->len == 0 || g_array_index(sizes, gint64, sizes->len - 1) >= limit)
        g_array_set_size(sizes, sizes->len + 1);
    g_array_index(sizes, gint64, sizes->len - 1) += elements;
}

/* Stage 3 splits each tensor apart. Persistent ones are gathered together after the update. */
static void form_tensor_partitions(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    gint64 n_shards = sim_builder_size(builder, grid->shard);
    gint64 room = builder->runtime->zero_optimization.stage3_model_persistence_threshold;
    gint64 n_persistent = 0;
    g_autoptr(GPtrArray) persistent = g_ptr_array_new();
    for (guint i = 0; i < tensors->len; i++) {
        SimRankTensor *tensor = tensors->pdata[i];
        gint64 padded = sim_round_up(tensor->elements, n_shards);
        sim_count_states(builder, padded, padded / n_shards);
        add_to_sub_group(builder, padded / n_shards);
        tensor->is_persistent =
            tensor->elements <= builder->scheme.max_persistent_weight && tensor->elements <= room;
        if (tensor->is_persistent) {
            room -= tensor->elements;
            n_persistent += padded;
            g_ptr_array_add(persistent, tensor);
        }
    }
    sim_builder_set_elements(builder, builder->buffers.persistent_weights, n_persistent);
    if (persistent->len > 0)
        sim_add_param_sync(builder, SIM_ALL_GATHER, n_persistent, persistent->pdata,
                           persistent->len);
    add_buckets(builder, grid, tensors, 1);
}

static void form_groups(SimBuilder *builder)
{
    sim_for_each_grid(builder, FALSE,
                      builder->zero == 3 ? form_tensor_partitions : form_flat_partitions);
    if (builder->zero < 3)
        sim_builder_buffer(builder, builder->buffers.bucket)->scope = SIM_SCOPE_STEP;
    builder->streams_gradients =
        builder->zero >= 2 && builder->runtime->offload_optimizer.device != SIM_TIER_DEVICE;
}

SimShardingScheme sim_scheme_deepspeed(const SimRuntime *runtime, gint64 zero)
{
    const SimZeroOptions *options = &runtime->zero_optimization;
    return (SimShardingScheme){
        .form_groups = form_groups,
        .hooks_gradients = !engine_reduces(runtime, zero),
        .max_staged_gradient = bucket_limit(runtime, zero),
        .max_persistent_weight = options->stage3_param_persistence_threshold,
        .prefetch = options->stage3_prefetch_bucket_size,
        .max_live = options->stage3_max_live_parameters,
        .max_reuse_distance = options->stage3_max_reuse_distance,
        .coalesces_gathers = TRUE,
    };
}
