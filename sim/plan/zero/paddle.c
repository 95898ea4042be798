/* PaddlePaddle 3.3's sharding optimizers, as PaddleNLP 3.0 sets them up. */
#include "core/integers.h"
#include "core/units.h"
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
static SimBucketRule fusion_rule(const SimJob *job, guint tensor_multiple)
{
    gint64 size_mib = job->runtime->paddle.comm_buffer_size_mib;
    size_mib = size_mib > 0 ? size_mib : DEFAULT_BUFFER_MIB;
    SimBucketRule rule = {size_mib << 20, .counts_bytes = TRUE,
                          .tensor_alignment_bytes = ALIGNMENT_BYTES,
                          .tensor_multiple = tensor_multiple};
    if (job->pipeline->shape.n_ranks > 1 && job->runtime->overlap.dp)
        rule.limit = job->pipeline->shape.n_chunks > 1 ? G_MAXINT64 : PIPELINE_BUFFER_MIB << 20;
    return rule;
}

static SimReductionTime stage1_time(const SimJob *job)
{
    return job->runtime->overlap.dp ? SIM_REDUCE_IN_LAST_PASS : SIM_REDUCE_AFTER_PASSES;
}

static void param_sync_by_group(SimBuilder *builder, SimRange groups, SimCollective collective)
{
    for (guint i = groups.first; i < groups.end; i++) {
        const SimParameterGroup *group = builder->groups->pdata[i];
        sim_add_param_sync(builder, group->grid, collective, group->elements,
                           (SimRankTensor **)group->tensors->pdata, group->tensors->len);
    }
}

static void broadcast_each(SimBuilder *builder, const SimGrid *grid, const GPtrArray *tensors)
{
    for (SimRankTensor **tensor = (SimRankTensor **)tensors->pdata;
         tensor < (SimRankTensor **)tensors->pdata + tensors->len; tensor++)
        sim_add_param_sync(builder, grid, SIM_BROADCAST, (*tensor)->elements, tensor, 1);
}

static const SimRankTensor *tensor_at(gconstpointer entry)
{
    return *(SimRankTensor *const *)entry;
}

/* Paddle sorts by the types' names: bfloat16, float16, float32. */
static gint compare_types(gconstpointer a, gconstpointer b)
{
    return (gint)tensor_at(b)->parameter->local.tensor->dtype -
           (gint)tensor_at(a)->parameter->local.tensor->dtype;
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
    guint n_shards = sim_builder_size(builder, grid->shard);
    SimBucketRule rule = fusion_rule(builder->job, n_shards);
    if (!builder->job->runtime->overlap.dp)
        g_ptr_array_sort(tensors, compare_types);
    SimParameterGroup model = {grid, .time = stage1_time(builder->job),
                               .collective = SIM_REDUCE_SCATTER};
    SimRange added = sim_add_buckets(builder, tensors, &rule, FALSE, model);
    param_sync_by_group(builder, added, SIM_ALL_GATHER);
    for (guint i = added.first; i < added.end; i++) {
        const SimParameterGroup *group = builder->groups->pdata[i];
        sim_count_states(builder, group->elements, group->elements / n_shards);
    }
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
    const SimRuntime *runtime = builder->job->runtime;
    gboolean fuses = runtime->paddle.tensor_fusion || runtime->overlap.dp;
    SimBucketRule rule = fuses ? fusion_rule(builder->job, 1) : (SimBucketRule){0};
    if (fuses)
        g_ptr_array_sort(tensors, compare_sizes_falling);
    SimParameterGroup model = {grid, .time = stage1_time(builder->job), .collective = SIM_REDUCE,
                               .axes = grid->shard};
    SimRange added = sim_add_buckets(builder, tensors, &rule, FALSE, model);
    if (runtime->paddle.tensor_fusion && !builder->job->scheme.overlaps_param_sync)
        param_sync_by_group(builder, added, SIM_BROADCAST);
    for (guint i = added.first; i < added.end; i++)
        sim_count_states(builder, ((SimParameterGroup *)builder->groups->pdata[i])->elements, 0);
}

static void assign_stage1_v1(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    if (!builder->job->runtime->paddle.tensor_fusion || builder->job->scheme.overlaps_param_sync)
        broadcast_each(builder, grid, tensors);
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

static void add_lone_gradient(SimBuilder *builder, SimRankTensor *tensor, SimParameterGroup model)
{
    model.is_transient = tensor->elements > builder->job->scheme.max_staged_gradient;
    SimParameterGroup *group = sim_add_group(builder, model);
    sim_group_add_tensor(group, tensor);
    if (group->is_transient)
        sim_builder_set_elements(builder, group->gradients, group->elements);
}

static void broadcast_by_owner(SimBuilder *builder, const SimGrid *grid, const GPtrArray *tensors,
                               guint n_owners)
{
    for (guint owner = 0; owner < n_owners; owner++) {
        g_autoptr(GPtrArray) owned = g_ptr_array_new();
        for (guint i = 0; i < tensors->len; i++) {
            if (((SimRankTensor *)tensors->pdata[i])->owner == owner)
                g_ptr_array_add(owned, tensors->pdata[i]);
        }
        sim_add_param_sync(builder, grid, SIM_BROADCAST, sim_sum_elements(owned),
                           (SimRankTensor **)owned->pdata, owned->len);
    }
}

/* Each owner has one bucket for its smallest tensors, which always travels whole. */
static void form_stage2(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    guint n_owners = MIN(sim_builder_size(builder, grid->shard), tensors->len);
    gint64 most = assign_owners(builder, grid, tensors);
    sim_count_states(builder, sim_sum_elements(tensors), most);
    if (builder->job->scheme.overlaps_param_sync)
        broadcast_each(builder, grid, tensors);
    else
        broadcast_by_owner(builder, grid, tensors, n_owners);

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
            add_lone_gradient(builder, tensor, model);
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
        sim_count_states(builder, model.elements, model.elements / n_shards);
        add_lone_gradient(builder, tensor, model);
    }
    builder->elements.owned += n_unsliced;
    sim_builder_buffer(builder, builder->buffers.persistent_weights)->size_bytes +=
        n_unsliced * sim_dtype_bytes(sim_storage_dtype(builder->job->runtime));
    grow_bucket(builder, n_unsliced);
    model.time = SIM_REDUCE_AFTER_PASSES;
    model.elements = n_unsliced;
    sim_add_group(builder, model)->gradients = builder->buffers.bucket;
}

static void form_groups(SimBuilder *builder)
{
    const SimJob *job = builder->job;
    gboolean by_chunk = job->runtime->overlap.dp;
    if (job->zero >= 2) {
        sim_for_each_grid(builder, FALSE, job->zero == 2 ? form_stage2 : form_stage3);
    } else if (job->runtime->paddle.split_param) {
        sim_for_each_grid(builder, by_chunk, form_stage1_v2);
    } else {
        sim_for_each_grid(builder, FALSE, assign_stage1_v1);
        sim_for_each_grid(builder, by_chunk, add_stage1_v1_reductions);
        sim_for_each_grid(builder, FALSE, finish_stage1_v1);
    }
}

SimShardingScheme sim_scheme_paddle(const SimRuntime *runtime, gint64 zero)
{
    if (zero == 0)
        return sim_scheme_torch(runtime, zero);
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
