/* The formulas are those of estimate_zero2_model_states_mem_needs and its stage 3 twin. A parameter
 * takes 16 bytes in fp32 (master weight, gradient, two moments), and 2 more as a 16-bit weight. */
#include "study/result/deepspeed.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/units.h"
#include "shard/sharded_model.h"

static const double usual_buffer_factor = 1.5;

typedef struct {
    gint stage;
    gboolean offload_optimizer, offload_param;
    gboolean zero_init; /* whether stage 3 builds the model already sharded */
} Scenario;

static const Scenario scenarios[] = {
    {2, TRUE, FALSE, FALSE}, {2, FALSE, FALSE, FALSE}, {3, TRUE, TRUE, TRUE},
    {3, TRUE, TRUE, FALSE},  {3, TRUE, FALSE, TRUE},   {3, TRUE, FALSE, FALSE},
    {3, FALSE, FALSE, TRUE}, {3, FALSE, FALSE, FALSE},
};

static double shard_bytes(const SimZeroSetup *setup, gint64 parameter_bytes)
{
    gint64 size_bytes =
        parameter_bytes * setup->total_params / (setup->gpus_per_node * setup->nodes);
    return (double)size_bytes;
}

/* At start-up each process builds the model in fp32 on its host. With offload, DeepSpeed's code
 * counts the processes of all nodes. Its manual still shows the GPU's formula of 2021. */
static void estimate_stage_2(cJSON *row, const SimZeroSetup *setup, gboolean offloads)
{
    double total = (double)setup->total_params;
    gint64 host_bytes = offloads ? MAX(4 * setup->gpus_per_node * setup->nodes, 16)
                                 : 4 * setup->gpus_per_node; /* for each parameter */
    cJSON_AddNumberToObject(row, "host_bytes",
                            floor(total * (double)host_bytes * setup->buffer_factor));
    cJSON_AddNumberToObject(row, "gpu_bytes", 2 * total + (offloads ? 0 : shard_bytes(setup, 18)));
    cJSON_AddNumberToObject(row, "gpu_bytes_2021",
                            offloads ? 2 * total : 4 * total + shard_bytes(setup, 16));
}

/* A GPU holds the 16-bit weights and gradients of one gathered module, and its shard. */
static void estimate_stage_3(cJSON *row, const SimZeroSetup *setup, const Scenario *scenario)
{
    double total = (double)setup->total_params;
    double largest = (double)setup->largest_layer_params;
    gint64 offloaded_bytes = scenario->offload_param ? 18 : scenario->offload_optimizer ? 16 : 0;
    double node_share = 1 / (double)setup->nodes;
    double start_up_bytes = 4 * (double)setup->gpus_per_node;
    double host_bytes = largest * start_up_bytes;
    if (!scenario->zero_init)
        host_bytes = total * MAX(start_up_bytes, (double)offloaded_bytes * node_share);
    else if (scenario->offload_optimizer)
        host_bytes = total * (double)offloaded_bytes * node_share;

    cJSON_AddBoolToObject(row, "offload_param", scenario->offload_param);
    cJSON_AddBoolToObject(row, "zero_init", scenario->zero_init);
    cJSON_AddNumberToObject(row, "host_bytes", floor(host_bytes * setup->buffer_factor));
    cJSON_AddNumberToObject(row, "gpu_bytes",
                            4 * largest + shard_bytes(setup, 18 - offloaded_bytes));
}

/* Rows are in the order of DeepSpeed's tables. That of @job is marked. */
static void add_tables(cJSON *section, const SimZeroSetup *setup, Scenario job)
{
    cJSON *zero2 = cJSON_AddArrayToObject(section, "zero2");
    cJSON *zero3 = cJSON_AddArrayToObject(section, "zero3");
    for (const Scenario *scenario = scenarios; scenario < scenarios + G_N_ELEMENTS(scenarios);
         scenario++) {
        if (scenario->stage == 3 && setup->largest_layer_params == 0)
            break;
        cJSON *row = sim_append_object(scenario->stage == 2 ? zero2 : zero3);
        cJSON_AddBoolToObject(row, "offload_optimizer", scenario->offload_optimizer);
        if (scenario->stage == 2)
            estimate_stage_2(row, setup, scenario->offload_optimizer);
        else
            estimate_stage_3(row, setup, scenario);
        cJSON_AddBoolToObject(row, "is_this_job", memcmp(scenario, &job, sizeof job) == 0);
    }
}

/* A module is a node with its weight and bias. As in transformers 5, all the experts of a layer
 * are one module. */
static gint64 largest_module(const SimGraph *graph)
{
    gint64 largest = 0;
    gint64 experts = 0;
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        gint64 own = 0;
        for (const SimOperand *input = node->inputs; input < node->inputs + node->n_inputs;
             input++) {
            const SimTensor *tensor = input->tensor;
            if (tensor->role == SIM_TENSOR_PARAMETER)
                *(tensor->is_expert ? &experts : &own) += sim_elements(tensor);
        }
        largest = MAX(largest, own);
    }
    return MAX(largest, experts);
}

/* The model is built anew, without the padding and the copies that a layout adds. */
static SimZeroSetup count_parameters(const SimWorkload *workload)
{
    g_autoptr(SimModel) model = sim_record_unsharded(workload->model, &workload->runtime, 1);
    SimZeroSetup counts = {.total_params = model->n_parameters};
    for (guint i = 0; i < model->graphs->len; i++) {
        gint64 largest = largest_module(model->graphs->pdata[i]);
        counts.largest_layer_params = MAX(counts.largest_layer_params, largest);
    }
    return counts;
}

/* The estimators know only equal nodes, so the job's devices are spread evenly. */
static void choose_nodes(SimZeroSetup *setup, gint64 n_devices, gint64 node_devices)
{
    if (setup->gpus_per_node == 0 && setup->nodes > 0 && n_devices % setup->nodes == 0)
        setup->gpus_per_node = n_devices / setup->nodes;
    if (setup->gpus_per_node == 0) {
        setup->gpus_per_node = CLAMP(node_devices, 1, n_devices);
        while (n_devices % setup->gpus_per_node != 0)
            setup->gpus_per_node--;
    }
    if (setup->nodes == 0)
        setup->nodes = sim_divide_up(n_devices, setup->gpus_per_node);
}

typedef struct {
    gboolean holds;
    const char *text;
} Caveat;

/* Returns whether any holds. */
static gboolean add_caveats(GPtrArray *texts, const char *lead, const Caveat *caveats,
                            gsize n_caveats)
{
    guint n_before = texts->len;
    for (gsize i = 0; i < n_caveats; i++) {
        if (caveats[i].holds)
            sim_note(texts, "%s: %s", lead, caveats[i].text);
    }
    return texts->len > n_before;
}

static gboolean has_a_row(const SimZeroSetup *setup, const SimWorkload *workload,
                          gint64 n_parameters, GPtrArray *texts)
{
    const SimParallelism *parallel = &workload->parallel;
    const Caveat obstacles[] = {
        {parallel->zero < 2, "there is no estimator for stage 0 or 1; set parallel.zero to 2 or 3"},
        {parallel->tp > 1, "the estimators know no tensor parallelism"},
        {parallel->pp > 1, "the estimators know no pipeline"},
        {parallel->ep > 1, "the estimators know no expert parallelism"},
        {parallel->zero >= 2 && parallel->shard < parallel->dp * parallel->cp,
         "the estimators shard over all GPUs, not within parallel.shard"},
        {workload->runtime.offload_param.device != SIM_TIER_DEVICE &&
             (workload->runtime.offload_optimizer.device == SIM_TIER_DEVICE || parallel->zero == 2),
         "the estimators offload parameters only in stage 3, along with the optimizer"},
        {setup->gpus_per_node * setup->nodes != sim_count_devices(&workload->parallel),
         "the tables are for another number of GPUs; set parallel.dp to match"},
        {setup->total_params != n_parameters, "the tables are for another number of parameters"},
    };
    return !add_caveats(texts, "No row is this job", obstacles, G_N_ELEMENTS(obstacles));
}

static void add_differences(const SimWorkload *workload, GPtrArray *texts)
{
    const SimOffload *optimizer = &workload->runtime.offload_optimizer;
    const Caveat differences[] = {
        {workload->runtime.habits.sharding_rules != SIM_RULES_DEEPSPEED,
         "its framework does not shard by DeepSpeed's rules"},
        {sim_storage_dtype(&workload->runtime) == SIM_FP32, "the estimators assume 16-bit weights"},
        {workload->runtime.optimizer >= SIM_OPTIMIZER_SGD,
         "the estimators assume Adam's two moments"},
        {workload->runtime.optimizer_state_dtype != SIM_FP32 || !workload->runtime.master_weights,
         "the estimators assume fp32 moments and master weights"},
        {optimizer->device != SIM_TIER_DEVICE && optimizer->ratio < 1,
         "the estimators offload all of the optimizer, whatever offload_optimizer.ratio says"},
        {optimizer->device == SIM_TIER_NVME ||
             workload->runtime.offload_param.device == SIM_TIER_NVME,
         "the estimators put in the host's memory what it puts on NVMe"},
        {workload->runtime.zero_optimization.zero_hpz_partition_size > 1,
         "the estimators lack the second shard of zero_hpz_partition_size"},
    };
    add_caveats(texts, "The job differs from its row", differences, G_N_ELEMENTS(differences));
}

/* Fills the zeros of @setup. Returns whether a row of the tables describes the job. */
static gboolean describe_job(SimZeroSetup *setup, const SimWorkload *workload, GPtrArray *caveats)
{
    SimZeroSetup counts = count_parameters(workload);
    if (setup->total_params == 0)
        setup->total_params = counts.total_params;
    if (setup->largest_layer_params == 0 && workload->transformer.experts > 0)
        sim_note(caveats,
                 "A layer's experts count as one module, as in transformers 5; if each is its own, "
                 "give --largest-layer-params");
    if (setup->largest_layer_params == 0)
        setup->largest_layer_params = counts.largest_layer_params;
    choose_nodes(setup, sim_count_devices(&workload->parallel), workload->parallel.node_devices);

    gboolean has_row = has_a_row(setup, workload, counts.total_params, caveats);
    if (has_row)
        add_differences(workload, caveats);
    return has_row;
}

static Scenario scenario_of(const SimWorkload *workload)
{
    const SimRuntime *runtime = &workload->runtime;
    return (Scenario){(gint)workload->parallel.zero,
                      runtime->offload_optimizer.device != SIM_TIER_DEVICE,
                      runtime->offload_param.device != SIM_TIER_DEVICE,
                      workload->parallel.zero == 3 && runtime->habits.model_init != SIM_INIT_WHOLE};
}

cJSON *sim_estimate_as_deepspeed(const SimZeroSetup *given, const SimWorkload *workload,
                                 GError **error)
{
    SimZeroSetup setup = *given;
    g_autoptr(GPtrArray) caveats = g_ptr_array_new_with_free_func(g_free);
    gboolean has_row = workload != NULL && describe_job(&setup, workload, caveats);
    if (workload == NULL)
        choose_nodes(&setup, 1, 1);
    if (setup.buffer_factor == 0)
        setup.buffer_factor = usual_buffer_factor;
    if (setup.largest_layer_params == 0)
        sim_note(caveats, "The table for stage 3 needs --largest-layer-params");
    if (setup.largest_layer_params > setup.total_params) {
        (void)sim_refuse(error,
                         "--largest-layer-params: %s is more than the %s parameters in all; lower "
                         "it, or raise --total-params",
                         sim_format_count((double)setup.largest_layer_params).text,
                         sim_format_count((double)setup.total_params).text);
        return NULL;
    }

    cJSON *section = cJSON_CreateObject();
    cJSON_AddNumberToObject(section, "total_params", (double)setup.total_params);
    sim_add_if_known(section, "largest_layer_params", (double)setup.largest_layer_params);
    cJSON_AddNumberToObject(section, "gpus_per_node", (double)setup.gpus_per_node);
    cJSON_AddNumberToObject(section, "nodes", (double)setup.nodes);
    cJSON_AddNumberToObject(section, "buffer_factor", setup.buffer_factor);
    Scenario job = has_row && !sim_is_tuned(workload) ? scenario_of(workload) : (Scenario){0};
    add_tables(section, &setup, job);
    cJSON_AddItemToObject(section, "caveats", sim_json_list_texts(caveats));
    return section;
}
