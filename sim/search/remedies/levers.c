#include "search/remedies/levers.h"

#include <inttypes.h>

#include "core/integers.h"
#include "core/job/precision.h"
#include "input/formats/format.h"
#include "search/techniques.h"

enum { MAX_DEVICE_FACTOR = 4096, MAX_DEGREE_FACTOR = 8 };

typedef struct {
    SimLevers *levers;
    const SimWorkload *job;
    const SimRuntime *runtime;
    const SimFrameworkFeatures *features;
} Listing;

static void add(const Listing *list, SimLever lever, gboolean applies, SimPosition position)
{
    SimLevers *levers = list->levers;
    if (applies && levers->n_positions[lever] < SIM_MAX_POSITIONS)
        levers->positions[lever][++levers->n_positions[lever]] = position;
}

static gboolean framework_has(const Listing *list, SimTechnique technique)
{
    return (list->features->techniques & technique) != 0;
}

/* Where the job comes from another tool's files, that tool's table of keys decides later. */
static gboolean may_have(const Listing *list, SimTechnique technique)
{
    return list->job->settings->foreign->len > 0 || framework_has(list, technique);
}

static void list_kernels(const Listing *list)
{
    const SimKernelChoices *kernels = &list->runtime->kernels;
    add(list, SIM_LEVER_ATTENTION,
        kernels->attention <= SIM_ATTENTION_FUSED_SOFTMAX &&
            sim_layers_attend(&list->job->transformer),
        (SimPosition){"flash attention", .settings = "kernels.attention=flash2"});
    if (kernels->fused_linear_loss)
        return;
    add(list, SIM_LEVER_LOSS, framework_has(list, SIM_HAS_FUSED_LOSS) && !kernels->fused_loss,
        (SimPosition){"a fused loss", .settings = "kernels.fused_loss=true"});
    add(list, SIM_LEVER_LOSS, may_have(list, SIM_HAS_LOSS_CHUNKS) && list->runtime->loss_chunks < 8,
        (SimPosition){"the loss in 8 chunks", .settings = "loss_chunks=8"});
    add(list, SIM_LEVER_LOSS, may_have(list, SIM_HAS_LINEAR_LOSS),
        (SimPosition){"a fused linear loss", .settings = "kernels.fused_linear_loss=true"});
}

/* Each is at most two thirds of the one before, and the last is 1. */
static void list_micro_batches(const Listing *list)
{
    const SimParallelism *parallel = &list->job->parallel;
    guint *n_listed = &list->levers->n_positions[SIM_LEVER_MICRO_BATCH];
    for (gint64 size = parallel->micro_batch - 1; size >= 1; size--) {
        if (parallel->global_batch / parallel->dp % size != 0)
            continue;
        *n_listed -= size == 1 && *n_listed == SIM_MAX_POSITIONS;
        add(list, SIM_LEVER_MICRO_BATCH, TRUE,
            (SimPosition){"a smaller micro-batch", .count = size});
        size = MIN(size, 2 * size / 3 + 1);
    }
}

static void add_degree(const Listing *list, SimLever lever, const char *name, gint64 degree,
                       gint64 total, const char *with)
{
    for (gint64 factor = 2; factor <= MAX_DEGREE_FACTOR && total % (degree * factor) == 0;
         factor *= 2) {
        gint64 raised = degree * factor;
        add(list, lever, total > 0,
            (SimPosition){sim_format_name("%s %" PRId64, name, raised),
                          sim_format_name("parallel.%s=%" PRId64 "%s", name, raised, with),
                          .count = factor});
    }
}

/* tp stays in a node, and the stages stay equal. FSDP's pipeline holds whole gradients. */
static void list_degrees(const Listing *list)
{
    const SimWorkload *job = list->job;
    const SimParallelism *parallel = &job->parallel;
    const SimTransformerShape *model = &job->transformer;
    if (!framework_has(list, SIM_HAS_DEGREES))
        return;
    gint64 n_slots = model->layers + (parallel->embedding_is_layer ? 2 : 0);
    gboolean splits_sequence =
        list->features->has_sequence_parallel && !parallel->sequence_parallel;
    add_degree(list, SIM_LEVER_TP, "tp", parallel->tp,
               sim_gcd(model->heads, parallel->node_devices),
               splits_sequence ? " parallel.sequence_parallel=true" : "");
    add_degree(list, SIM_LEVER_EP, "ep", parallel->ep, model->experts, "");
    if (parallel->zero < 2 && parallel->stage_layers == NULL && n_slots % parallel->chunks == 0)
        add_degree(list, SIM_LEVER_PP, "pp", parallel->pp, n_slots / parallel->chunks, "");
    if (list->features->has_cp)
        add_degree(list, SIM_LEVER_CP, "cp", parallel->cp, job->seq / SIM_MIN_TOKENS_PER_CP_RANK,
                   "");
}

static void list_sharding(const Listing *list)
{
    const SimWorkload *job = list->job;
    gboolean is_foreign = job->settings->foreign->len > 0;
    for (gint64 stage = job->parallel.zero + 1; stage <= list->features->last_stage; stage++)
        add(list, SIM_LEVER_ZERO,
            is_foreign || stage >= 3 ||
                !(framework_has(list, SIM_HAS_ONLY_FSDP) ||
                  (stage == 2 && list->features->lacks_stage_2)),
            (SimPosition){sim_format_name(
                              "%s sharded (zero %" PRId64 ")",
                              (const char *[]){"the optimizer", "gradients", "weights"}[stage - 1],
                              stage),
                          .least_zero = stage});
    add(list, SIM_LEVER_SHARDING_GROUP,
        job->parallel.zero > 0 &&
            (is_foreign || sim_settings_is_given(job->settings, "parallel.shard")),
        (SimPosition){"shards over all of dp", .settings = "parallel.shard=null"});
    add(list, SIM_LEVER_START_UP, list->runtime->habits.model_init == SIM_INIT_WHOLE,
        (SimPosition){"a model that is built in shards", .settings = "habits.model_init=sharded"});
    for (gint64 factor = 2; factor <= MAX_DEVICE_FACTOR; factor *= 2) {
        gint64 n_devices = factor * sim_count_devices(&job->parallel);
        add(list, SIM_LEVER_DEVICES, n_devices <= SIM_MAX_DEVICES,
            (SimPosition){sim_format_name("%" PRId64 " devices", n_devices), .count = factor});
    }
}

static void list_optimizers(const Listing *list)
{
    const SimRuntime *runtime = list->runtime;
    gboolean has_8_bits = may_have(list, SIM_HAS_BITSANDBYTES);
    add(list, SIM_LEVER_EARLY_STEP,
        may_have(list, SIM_HAS_EARLY_STEP) && !runtime->optimizer_in_backward,
        (SimPosition){"the step inside the backward pass",
                      .settings = "optimizer_in_backward=true"});
    add(list, SIM_LEVER_OPTIMIZER,
        framework_has(list, SIM_HAS_NARROW_MOMENTS) && sim_is_plain_adam(runtime) &&
            runtime->optimizer_state_dtype == SIM_FP32,
        (SimPosition){"16-bit moments", "optimizer_state_dtype=bf16", .least_zero = 1});
    if (runtime->optimizer_paged)
        return;
    add(list, SIM_LEVER_OPTIMIZER, has_8_bits && sim_is_plain_adam(runtime),
        (SimPosition){"8-bit Adam", .settings = "optimizer=adam-8bit"});
    add(list, SIM_LEVER_OPTIMIZER,
        has_8_bits &&
            (sim_is_plain_adam(runtime) || runtime->optimizer == SIM_OPTIMIZER_ADAM_8BIT) &&
            runtime->habits.sharding_rules == SIM_RULES_TORCH,
        (SimPosition){"paged 8-bit Adam", .settings = "optimizer=adam-8bit optimizer_paged=true"});
}

static void add_modules(const Listing *list, const char *label, guint modules)
{
    guint present = list->runtime->recompute.modules;
    add(list, SIM_LEVER_RECOMPUTE, (modules & ~present) != 0,
        (SimPosition){label, .settings = sim_join_name("recompute.modules=",
                                                       sim_spell_modules(modules | present))});
}

/* Fused attention saves nothing that selective recomputation drops. */
static void list_recompute(const Listing *list)
{
    const SimRecompute *now = &list->runtime->recompute;
    gboolean is_none = now->mode == SIM_RECOMPUTE_NONE;
    if (now->offload != 0)
        return;
    if (framework_has(list, SIM_HAS_MODULES) && (is_none || now->mode == SIM_RECOMPUTE_MODULES)) {
        add_modules(list, "checkpointing of cheap modules", sim_find_cheap_modules(list->job));
        add_modules(list, "checkpointing of MLPs", sim_find_heavy_modules(list->job));
    } else {
        add(list, SIM_LEVER_RECOMPUTE,
            is_none && sim_list_has(list->features->recompute, "selective") &&
                list->runtime->kernels.attention <= SIM_ATTENTION_FUSED_SOFTMAX,
            (SimPosition){"selective checkpointing", .settings = "recompute=selective"});
    }
    add(list, SIM_LEVER_RECOMPUTE,
        now->mode < SIM_RECOMPUTE_PER_OP && sim_list_has(list->features->recompute, "per-op"),
        (SimPosition){"per-op checkpointing", .settings = "recompute=per-op"});
    add(list, SIM_LEVER_RECOMPUTE,
        now->mode != SIM_RECOMPUTE_FULL || now->every > 1 || now->layers > 0,
        (SimPosition){"full checkpointing", .settings = "recompute=full"});
    add(list, SIM_LEVER_RECOMPUTE, may_have(list, SIM_HAS_INPUT_OFFLOAD),
        (SimPosition){"checkpoints on the host",
                      .settings = "recompute=full recompute.offload=[\"input\"]"});
}

static void list_offload(const Listing *list)
{
    const SimRuntime *runtime = list->runtime;
    gboolean is_on_device = runtime->offload_optimizer.device == SIM_TIER_DEVICE;
    add(list, SIM_LEVER_OFFLOAD, may_have(list, SIM_HAS_OPTIMIZER_OFFLOAD) && is_on_device,
        (SimPosition){"the optimizer on the host", "offload_optimizer.device=cpu",
                      .least_zero = framework_has(list, SIM_HAS_DEGREES) ? 1 : 2});
    add(list, SIM_LEVER_OFFLOAD,
        may_have(list, SIM_HAS_WEIGHT_OFFLOAD) && runtime->offload_param.device == SIM_TIER_DEVICE,
        (SimPosition){"the optimizer and the weights on the host",
                      is_on_device ? "offload_optimizer.device=cpu offload_param.device=cpu"
                                   : "offload_param.device=cpu",
                      .least_zero = 3});
}

/* A job that names no framework is free to take one that has them. */
static void list_adapters(const Listing *list)
{
    const SimTuning *tuning = &list->job->tuning;
    gboolean is_free = !sim_settings_is_given(list->job->settings, "framework");
    gboolean has_lora = tuning->lora.rank > 0;
    add(list, SIM_LEVER_ADAPTERS, (is_free || may_have(list, SIM_HAS_LORA)) && !has_lora,
        (SimPosition){"LoRA of rank 16", .settings = "lora.rank=16 lora.targets=all-linear"});
    if ((is_free || may_have(list, SIM_HAS_BITSANDBYTES)) &&
        tuning->quantization != SIM_QUANTIZE_NF4)
        add(list, SIM_LEVER_ADAPTERS, TRUE,
            has_lora ? (SimPosition){"4-bit frozen weights (QLoRA)", .settings = "quantization=nf4"}
                     : (SimPosition){"QLoRA of rank 16",
                                     .settings =
                                         "lora.rank=16 lora.targets=all-linear quantization=nf4"});
}

/* On a named mesh, the rules and not the degrees say how the job is sharded. */
void sim_list_levers(SimLevers *levers, const SimWorkload *job)
{
    *levers = (SimLevers){.job = job};
    const Listing list = {levers, job, &job->runtime, sim_framework_features(job->framework)};
    list_kernels(&list);
    list_micro_batches(&list);
    list_recompute(&list);
    if (job->parallel.mesh.is_given)
        return;
    list_degrees(&list);
    list_sharding(&list);
    list_optimizers(&list);
    list_offload(&list);
    list_adapters(&list);
}

static gint64 count_at(const SimLevers *levers, const SimPositions *positions, SimLever lever,
                       gint64 fallback)
{
    guint at = positions->at[lever];
    return at > 0 ? levers->positions[lever][at].count : fallback;
}

gboolean sim_divide_job(const SimLevers *levers, const SimPositions *positions,
                        SimDivision *division)
{
    const SimParallelism *parallel = &levers->job->parallel;
    gint64 growth = count_at(levers, positions, SIM_LEVER_DEVICES, 1);
    gint64 cp_factor = count_at(levers, positions, SIM_LEVER_CP, 1);
    gint64 spread = count_at(levers, positions, SIM_LEVER_TP, 1) *
                    count_at(levers, positions, SIM_LEVER_PP, 1) * cp_factor;
    if (parallel->dp * growth % spread != 0)
        return FALSE;
    gint64 dp = parallel->dp * growth / spread;
    *division =
        (SimDivision){growth * sim_count_devices(parallel), dp,
                      count_at(levers, positions, SIM_LEVER_MICRO_BATCH, parallel->micro_batch),
                      sim_round_up(parallel->global_batch, dp), parallel->zero};
    while (division->global_batch / dp % division->micro_batch != 0)
        division->micro_batch--;
    for (guint lever = 0; lever < SIM_N_LEVERS; lever++)
        division->zero =
            MAX(division->zero, levers->positions[lever][positions->at[lever]].least_zero);

    gboolean has_stages = parallel->pp > 1 || positions->at[SIM_LEVER_PP] > 0;
    gint64 last_stage = sim_framework_features(levers->job->framework)->last_stage_in_pipeline;
    return (positions->at[SIM_LEVER_ZERO] == 0 || dp * parallel->cp * cp_factor > 1) &&
           (!has_stages || division->zero <= MAX(last_stage, parallel->zero));
}
