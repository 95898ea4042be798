/* Buckets as DDP and Megatron fill them for zero 0 and 1, and FSDP's units for 2 and 3. */
#include "core/error.h"
#include "core/integers.h"
#include "core/job/fsdp.h"
#include "plan/quantized_weights.h"
#include "plan/zero/groups.h"
#include "plan/zero/schemes.h"

/* Megatron's distributed optimizer starts tensors at 128 bytes, and buckets at 256. */
static SimBucketRule bucket_rule(const SimBuilder *builder, gboolean is_divided, guint n_shards)
{
    const SimBuckets *buckets = &builder->runtime->buckets;
    SimBucketRule rule = {is_divided ? buckets->size : G_MAXINT64, .bucket_multiple = n_shards};
    if (buckets->aligned && builder->zero == 1) {
        guint multiple = buckets->pad_for_high_busbw ? 65536 : 128;
        rule.start_multiple = 64;
        rule.bucket_multiple = sim_lcm(n_shards, multiple);
    }
    return rule;
}

/* A bucket takes parameters as their gradients appear. Weights come back in the other order. */
static void form_buckets(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    const SimRuntime *runtime = builder->runtime;
    gboolean is_first_stage =
        sim_builder_units(builder, sim_rank_tensor(tensors, 0)->chunk).first == 0;
    gboolean is_divided =
        runtime->overlap.dp && (is_first_stage || !runtime->buckets.first_stage_only);
    guint n_shards = sim_builder_size(builder, grid->shard);
    SimBucketRule rule = bucket_rule(builder, is_divided, n_shards);
    SimParameterGroup model = {
        .grid = grid,
        .time = runtime->overlap.dp ? SIM_REDUCE_IN_LAST_PASS : SIM_REDUCE_AFTER_PASSES,
        .collective = SIM_REDUCE_SCATTER,
    };
    sim_sort_by_gradient(tensors);
    SimRange added = sim_add_buckets(builder, tensors, &rule, rule.start_multiple > 0, model);

    for (guint i = added.end; i-- > added.first;)
        sim_shard_group(builder, builder->groups->pdata[i]);
}

static void form_all_buckets(SimBuilder *builder)
{
    sim_for_each_grid(builder, TRUE, form_buckets);
}

/* FSDP2 pads a tensor's first dimension, which for stacked experts is their number. Under ep,
 * torchtitan splits the next one if there are too few. */
static gint64 padded_elements(const SimBuilder *builder, const SimLocalParameter *local,
                              guint n_shards)
{
    gint64 elements = local->rows * local->row_elements;
    if (builder->runtime->fsdp.padding == SIM_PADDING_FLAT)
        return elements;
    gint64 n_experts = local->tensor->shape.dims->extent / builder->parallel->ep;
    gboolean splits_stack = local->tensor->is_expert && !builder->parallel->mesh.is_given &&
                            (builder->parallel->ep == 1 || n_experts >= n_shards);
    gint64 rows = splits_stack ? n_experts : local->rows;
    if (splits_stack && rows < n_shards)
        sim_note(builder->notes,
                 "FSDP2 pads the stack of %u experts to its %u ranks, and holds and sends the "
                 "padding too; parallel.ep or parallel.shard avoids that",
                 (guint)rows, n_shards);
    return sim_round_up(rows, n_shards) * (elements / rows);
}

/* Where each tensor is split by itself, a gather interleaves their parts, so they are copied out.
 */
static void size_gathered_weights(SimBuilder *builder, SimParameterGroup *group)
{
    sim_builder_set_elements(builder, group->weights, group->elements + group->n_frozen);
    sim_builder_buffer(builder, group->weights)->size_bytes -=
        sim_count_spared_gather_bytes(builder, group->tensors->pdata, group->tensors->len);
    group->gathered_event = sim_program_add_event(builder->program);
    SimBuffer buffer = *sim_builder_buffer(builder, group->weights);
    buffer.name = "arriving weights";
    group->gather_buffer = builder->runtime->fsdp.padding == SIM_PADDING_PER_TENSOR
                               ? sim_program_add_buffer(builder->program, buffer)
                               : group->weights;
}

static void size_unit_group(SimBuilder *builder, SimParameterGroup *group)
{
    guint n_shards = sim_builder_size(builder, group->grid->shard);
    for (guint i = 0; i < group->tensors->len; i++) {
        const SimRankTensor *tensor = group->tensors->pdata[i];
        *(sim_is_frozen(tensor) ? &group->n_frozen : &group->elements) +=
            padded_elements(builder, &tensor->parameter->local, n_shards);
    }
    group->elements = sim_round_up(group->elements, n_shards);
    group->n_frozen = sim_round_up(group->n_frozen, n_shards);
    builder->elements.weights += group->n_frozen / n_shards;
    builder->elements.frozen += group->n_frozen / n_shards;
    sim_shard_group(builder, group);

    group->weights = sim_rank_tensor(group->tensors, 0)->parameter->weights;
    sim_builder_set_elements(builder, group->gradients, group->elements);
    if (builder->zero == 3)
        size_gathered_weights(builder, group);

    if (builder->drops_shards && group->elements > 0)
        group->shard = sim_builder_add_buffer(
            builder, *sim_builder_buffer(builder, builder->buffers.gradients),
            group->elements / n_shards);
    if (group->grid->secondary_shard != 0) {
        SimBuffer secondary = {"partly gathered weights", SIM_MEMORY_COMMUNICATION, SIM_SCOPE_UNIT,
                               .dtype = sim_storage_dtype(builder->runtime)};
        group->secondary_weights =
            sim_builder_add_buffer(builder, secondary,
                                   (group->elements + group->n_frozen) /
                                       sim_builder_size(builder, group->grid->secondary_shard));
    }
}

static SimParameterGroup *group_of_unit(SimBuilder *builder, guint unit, SimGridKind grid)
{
    static const SimReductionTime times[] = {[SIM_SYNC_EVERY] = SIM_REDUCE_IN_EVERY_PASS,
                                             [SIM_SYNC_LAST] = SIM_REDUCE_IN_LAST_PASS,
                                             [SIM_SYNC_CHUNK] = SIM_REDUCE_AT_CHUNK_CHANGE};
    SimParameterGroup **group = &builder->units[unit].groups[grid];
    SimParameterGroup model = {
        .grid = &builder->layout->grids[grid],
        .time = times[builder->runtime->fsdp.gradient_sync],
        .collective = SIM_REDUCE_SCATTER,
        .is_transient = TRUE,
        .is_packed = builder->packs_gradients,
        .is_root = unit == 0 && !builder->is_pipelined,
    };
    if (*group == NULL)
        *group = sim_add_group(builder, model);
    return *group;
}

static void form_unit_groups(SimBuilder *builder)
{
    guint head = builder->n_units - 1;
    gboolean has_root = !builder->is_pipelined;
    for (guint i = 0; i < builder->tensors->len; i++) {
        SimRankTensor *tensor = builder->tensors->pdata[i];
        guint unit = has_root && tensor->unit == head ? 0 : tensor->unit;
        if (tensor->original == tensor)
            sim_group_add_tensor(group_of_unit(builder, unit, tensor->grid), tensor);
    }
    if (has_root)
        builder->units[head].groups[SIM_GRID_DENSE] = builder->units[0].groups[SIM_GRID_DENSE];
    for (guint i = 0; i < builder->groups->len; i++) {
        SimParameterGroup *group = builder->groups->pdata[i];
        group->last_op = builder->units[group->unit].stored->end_op - 1;
        size_unit_group(builder, group);
    }
    builder->streams_gradients = sim_fsdp_offloads(builder->parallel, builder->runtime);
}

SimShardingScheme sim_scheme_torch(const SimRuntime *runtime, gint64 zero)
{
    return (SimShardingScheme){
        .form_groups = zero >= 2 ? form_unit_groups : form_all_buckets,
        .is_fsdp = zero >= 2,
        .is_by_unit = zero >= 2,
        .overlaps_param_sync = runtime->overlap.dp && runtime->habits.overlap_param_gather,
    };
}
