/* PaddlePaddle 3.3's sharding optimizers, as PaddleNLP 3.0 sets them up. */
#include "core/integers.h"
#include "plan/zero/groups.h"
#include "plan/zero/schemes.h"

enum {
    ALIGNMENT_BYTES = 256,
    DEFAULT_BUFFER_MIB = 256,
    PIPELINE_BUFFER_MIB = 128,
    STAGE2_BUCKET_ELEMENTS = 1 << 23,
    STAGE3_SEGMENT_ELEMENTS = 1 << 20,
};

/* A pipeline that overlaps builds the buffers itself: one for each chunk if it has several. */
static SimBucketRule fusion_rule(const SimBuilder *builder, guint tensor_multiple)
{
    gint64 size_mib = builder->runtime->paddle.comm_buffer_size_mib;
    size_mib = size_mib > 0 ? size_mib : DEFAULT_BUFFER_MIB;
    SimBucketRule rule = {size_mib << 20, .counts_bytes = TRUE,
                          .tensor_alignment_bytes = ALIGNMENT_BYTES,
                          .tensor_multiple = tensor_multiple};
    if (builder->is_pipelined && builder->runtime->overlap.dp)
        rule.limit = builder->pipeline->shape.n_chunks > 1 ? G_MAXINT64 : PIPELINE_BUFFER_MIB << 20;
    return rule;
}

static SimReductionTime stage1_time(const SimBuilder *builder)
{
    return builder->runtime->overlap.dp ? SIM_REDUCE_IN_LAST_PASS : SIM_REDUCE_AFTER_PASSES;
}

static void broadcast_each(SimBuilder *builder, const GPtrArray *tensors)
{
    for (guint i = 0; i < tensors->len; i++)
        sim_add_param_sync(builder, SIM_BROADCAST, sim_rank_tensor(tensors, i)->elements,
                           &tensors->pdata[i], 1);
}

static const SimRankTensor *tensor_at(gconstpointer entry)
{
    return *(SimRankTensor *const *)entry;
}

/* Paddle sorts by the types' names: bfloat16, float16, float32. */
static gint compare_types(gconstpointer a, gconstpointer b)
{
    return (gint)tensor_at(b)->whole->dtype - (gint)tensor_at(a)->whole->dtype;
}

static gint compare_sizes(gconstpointer a, gconstpointer b)
{
    return (tensor_at(a)->elements > tensor_at(b)->elements) -
           (tensor_at(a)->elements < tensor_at(b)->elements);
}

static gint compare_sizes_falling(gconstpointer a, gconstpointer b)
{
    return compare_sizes(b, a);
}

static void form_stage1_v2(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    SimBucketRule rule = fusion_rule(builder, sim_builder_size(builder, grid->shard));
    if (!builder->runtime->overlap.dp)
        g_ptr_array_sort(tensors, compare_types);
    SimParameterGroup model = {grid, .time = stage1_time(builder),
                               .collective = SIM_REDUCE_SCATTER};
    SimRange added = sim_add_buckets(builder, tensors, &rule, FALSE, model);
    for (guint i = added.first; i < added.end; i++)
        sim_shard_group(builder, builder->groups->pdata[i]);
}

/* Gives each tensor in turn to the rank with the fewest elements. Returns the most that one has:
 * the fullest rank stands for all. What is reduced to it is then summed over the replicas. */
static gint64 assign_owners(SimBuilder *builder, const SimGrid *grid, const GPtrArray *tensors)
{
    guint n_owners = MIN(sim_builder_size(builder, grid->shard), tensors->len);
    g_autofree gint64 *loads = g_new0(gint64, n_owners);
    gint64 most = 0;
    for (guint i = 0; i < tensors->len; i++) {
        SimRankTensor *tensor = tensors->pdata[i];
        for (guint owner = 0; owner < n_owners; owner++)
            tensor->owner = loads[owner] < loads[tensor->owner] ? owner : tensor->owner;
        loads[tensor->owner] += tensor->elements;
        most = MAX(most, loads[tensor->owner]);
    }
    return most;
}

static void sum_over_replicas(SimBuilder *builder, const SimGrid *grid, gint64 elements)
{
    sim_add_group(builder, (SimParameterGroup){
                               grid, .elements = elements, .time = SIM_REDUCE_AFTER_PASSES,
                               .collective = SIM_ALL_REDUCE, .axes = grid->data & ~grid->shard});
}

static void add_stage1_v1_reductions(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    const SimRuntime *runtime = builder->runtime;
    gboolean fuses = runtime->paddle.tensor_fusion || runtime->overlap.dp;
    SimBucketRule rule = fuses ? fusion_rule(builder, 1) : (SimBucketRule){0};
    if (fuses)
        g_ptr_array_sort(tensors, compare_sizes_falling);
    SimParameterGroup model = {grid, .time = stage1_time(builder), .collective = SIM_REDUCE,
                               .axes = grid->shard};
    SimRange added = sim_add_buckets(builder, tensors, &rule, FALSE, model);
    for (guint i = added.first; i < added.end; i++) {
        const SimParameterGroup *group = builder->groups->pdata[i];
        sim_count_states(builder, group->elements, 0);
        if (runtime->paddle.tensor_fusion && !builder->scheme.overlaps_param_sync)
            sim_add_param_sync(builder, SIM_BROADCAST, group->elements, group->tensors->pdata,
                               group->tensors->len);
    }
}

static void assign_stage1_v1(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    if (!builder->runtime->paddle.tensor_fusion || builder->scheme.overlaps_param_sync)
        broadcast_each(builder, tensors);
    g_ptr_array_sort(tensors, compare_sizes_falling);
    sim_count_states(builder, 0, assign_owners(builder, grid, tensors));
}

static void finish_stage1_v1(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    sum_over_replicas(
        builder, grid,
        sim_divide_up(sim_sum_elements(tensors), sim_builder_size(builder, grid->shard)));
}

static void grow_bucket(SimBuilder *builder, gint64 elements)
{
    SimBuffer *bucket = sim_builder_buffer(builder, builder->buffers.bucket);
    bucket->size_bytes += elements * sim_dtype_bytes(bucket->dtype);
}

static void broadcast_by_owner(SimBuilder *builder, const GPtrArray *tensors, guint n_owners)
{
    for (guint owner = 0; owner < n_owners; owner++) {
        g_autoptr(GPtrArray) owned = g_ptr_array_new();
        for (guint i = 0; i < tensors->len; i++) {
            if (sim_rank_tensor(tensors, i)->owner == owner)
                g_ptr_array_add(owned, tensors->pdata[i]);
        }
        sim_add_param_sync(builder, SIM_BROADCAST, sim_sum_elements(owned), owned->pdata,
                           owned->len);
    }
}

/* Each owner has one bucket for its smallest tensors, which always travels whole. */
static void form_stage2(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    guint n_owners = MIN(sim_builder_size(builder, grid->shard), tensors->len);
    gint64 most = assign_owners(builder, grid, tensors);
    sim_count_states(builder, sim_sum_elements(tensors), most);
    if (builder->scheme.overlaps_param_sync)
        broadcast_each(builder, tensors);
    else
        broadcast_by_owner(builder, tensors, n_owners);

    SimParameterGroup model = {grid, .elements = MIN(most, STAGE2_BUCKET_ELEMENTS),
                               .time = SIM_REDUCE_IN_EVERY_PASS, .collective = SIM_REDUCE,
                               .axes = grid->shard};
    gint64 capacity = model.elements;
    gint64 n_buckets = 0;
    g_autofree SimParameterGroup **buckets = g_new0(SimParameterGroup *, n_owners);
    g_ptr_array_sort(tensors, compare_sizes);
    for (guint i = 0; i < tensors->len; i++) {
        SimRankTensor *tensor = tensors->pdata[i];
        SimParameterGroup **bucket = &buckets[tensor->owner];
        gint64 held = *bucket != NULL ? sim_sum_elements((*bucket)->tensors) : 0;
        model.elements = held + tensor->elements > capacity ? tensor->elements : capacity;
        if (held + tensor->elements > capacity) {
            sim_add_tensor_group(builder, tensor, model);
            continue;
        }
        n_buckets += *bucket == NULL;
        *bucket = *bucket != NULL ? *bucket : sim_add_group(builder, model);
        sim_group_add_tensor(*bucket, tensor);
    }
    grow_bucket(builder, n_buckets * capacity);
    sum_over_replicas(builder, grid, most);
}

/* Small tensors are not sliced at all. The gradient of any other is all-reduced whole. */
static void form_stage3(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    gint64 n_shards = sim_builder_size(builder, grid->shard);
    SimParameterGroup model = {grid, .time = SIM_REDUCE_IN_EVERY_PASS, .collective = SIM_ALL_REDUCE,
                               .axes = grid->data};
    gint64 n_unsliced = 0;
    for (guint i = 0; i < tensors->len; i++) {
        SimRankTensor *tensor = tensors->pdata[i];
        tensor->is_persistent = tensor->elements <= STAGE3_SEGMENT_ELEMENTS;
        n_unsliced += tensor->is_persistent ? tensor->elements : 0;
        if (tensor->is_persistent)
            continue;
        model.elements = sim_round_up(tensor->elements, n_shards);
        sim_shard_group(builder, sim_add_tensor_group(builder, tensor, model));
    }
    builder->elements.owned += n_unsliced;
    sim_builder_buffer(builder, builder->buffers.persistent_weights)->size_bytes +=
        n_unsliced * sim_dtype_bytes(sim_storage_dtype(builder->runtime));
    grow_bucket(builder, n_unsliced);
    model.time = SIM_REDUCE_AFTER_PASSES;
    model.elements = n_unsliced;
    sim_add_group(builder, model)->gradients = builder->buffers.bucket;
}

static void form_groups(SimBuilder *builder)
{
    gboolean by_chunk = builder->runtime->overlap.dp;
    if (builder->zero >= 2) {
        sim_for_each_grid(builder, FALSE, builder->zero == 2 ? form_stage2 : form_stage3);
    } else if (builder->runtime->paddle.split_param) {
        sim_for_each_grid(builder, by_chunk, form_stage1_v2);
    } else {
        sim_for_each_grid(builder, FALSE, assign_stage1_v1);
        sim_for_each_grid(builder, by_chunk, add_stage1_v1_reductions);
        sim_for_each_grid(builder, FALSE, finish_stage1_v1);
    }
}

SimShardingScheme sim_scheme_paddle(const SimRuntime *runtime, gint64 zero)
{
    return (SimShardingScheme){
        .form_groups = form_groups,
        .overlaps_param_sync =
            runtime->habits.overlap_param_gather || (zero == 2 && runtime->overlap.dp),
        .blocks_reductions = zero == 3,
        .max_staged_gradient = zero == 2 ? STAGE2_BUCKET_ELEMENTS : STAGE3_SEGMENT_ELEMENTS,
        .max_persistent_weight = STAGE3_SEGMENT_ELEMENTS,
        .prefetches_one_module = TRUE,
    };
}
