#include "oracle_cases.h"

#include "core/io/json_reader.h"
#include "model/layers.h"

/* NULL if the file cannot be read. */
static cJSON *load_cases(const char *name)
{
    g_autofree char *path = g_strdup_printf("source/tests/oracles/%s.json", name);
    g_autoptr(cJSON) root = sim_json_load_object(path, NULL);
    return cJSON_DetachItemFromObject(root, "cases");
}

cJSON *load_case(const char *name, int index)
{
    g_autoptr(cJSON) cases = load_cases(name);
    ck_assert_msg(cases != NULL, "%s cannot be read", name);
    return cJSON_DetachItemFromArray(cases, index);
}

int int_at(const cJSON *array, int index)
{
    return cJSON_GetArrayItem(array, index)->valueint;
}

int count_cases(const char *name)
{
    g_autoptr(cJSON) cases = load_cases(name);
    return MAX(cJSON_GetArraySize(cases), 1);
}

/* A lookup, added to the input if there is one; or with no rows, a loss. */
static void record_toy(SimRecorder *rec, SimBlockCall *call)
{
    const ToyUnit *toy = call->shape;
    if (toy->rows == 0) {
        sim_apply(rec, SIM_NODE_CROSS_ENTROPY, "loss", call->inputs[0], NULL);
        return;
    }
    SimDim batch = sim_dim(rec, "batch", rec->options->batch, SIM_DIM_BATCH);
    SimDim hidden = sim_whole("hidden", toy->columns);
    SimTensor *x = sim_embedding(
        rec, "table", "table", sim_add_argument(rec, "ids", SIM_TENSOR_DATA, SIM_SHAPE(batch)),
        SIM_SHAPE(sim_whole("rows", toy->rows), hidden), SIM_SHAPE(batch, hidden));
    SimTensor *table = sim_last_node(rec)->inputs[1].tensor;
    table->dtype = toy->is_fp32 ? SIM_FP32 : SIM_BF16;
    table->is_tied = toy->is_tied;
    call->outputs[0] = call->inputs[0] != NULL ? sim_add(rec, "add", x, call->inputs[0]) : x;
}

SimSchedule *plan_toy_units(const SimWorkload *workload, const ToyUnit *units, int n_units)
{
    static const SimBlockType type = {"toy", .forward = record_toy};
    static const ToyUnit loss = {0};
    g_autoptr(SimModelSpec) spec = sim_spec_new();
    spec->trains = TRUE;
    sim_spec_add_call(spec, "", (SimTokens){0}, 1);
    for (int i = 0; i <= n_units; i++) {
        sim_spec_add_unit(spec, "");
        sim_spec_add_block(spec, (SimBlock){&type,
                                            i < n_units ? &units[i] : &loss,
                                            {i > 0 ? SIM_HIDDEN : NULL},
                                            .outputs = {SIM_HIDDEN}});
    }
    return plan_spec(workload, spec, NULL);
}
