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

SimGraph *toy_unit(const SimWorkload *workload, gint64 rows, gint64 columns, gboolean has_input)
{
    SimGraph *graph = sim_graph_new(SIM_BF16);
    sim_graph_define_dim(graph, 'b', SIM_DIM_BATCH, workload->parallel.dp);
    sim_graph_define_dim(graph, 'h', "hidden", columns);
    if (has_input)
        graph->input = sim_graph_add_tensor(graph, "input", SIM_TENSOR_ACTIVATION, "bh");
    if (rows == 0) {
        sim_layer_map(graph, SIM_NODE_LOSS, "loss", graph->input, SIM_NO_TENSOR);
        return graph;
    }
    sim_graph_define_dim(graph, 'r', "rows", rows);
    gint looked_up = sim_layer_embedding(graph, "table", "b", "rh", "bh");
    graph->output =
        has_input ? sim_layer_map(graph, SIM_NODE_ADD, "add", graph->input, looked_up) : looked_up;
    return graph;
}
