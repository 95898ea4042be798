#include "model/model.h"

#include "model/backward.h"

SimModel *sim_model_new(void)
{
    SimModel *model = g_new0(SimModel, 1);
    model->graphs = g_ptr_array_new_with_free_func((GDestroyNotify)sim_graph_free);
    model->units = g_ptr_array_new();
    return model;
}

void sim_model_free(SimModel *model)
{
    g_ptr_array_unref(model->units);
    g_ptr_array_unref(model->graphs);
    g_free(model);
}

void sim_model_append(SimModel *model, SimGraph *graph)
{
    if (!g_ptr_array_find(model->graphs, graph, NULL)) {
        if (!graph->is_forward_only)
            sim_graph_derive_backward(graph);
        g_ptr_array_add(model->graphs, graph);
    }
    g_ptr_array_add(model->units, graph);
}

gint64 sim_model_count_parameters(const SimModel *model)
{
    gint64 count = 0;
    for (guint unit = 0; unit < model->units->len; unit++) {
        const SimGraph *graph = model->units->pdata[unit];
        for (gint i = 0; i < (gint)graph->tensors->len; i++) {
            const SimTensor *tensor = sim_graph_tensor(graph, i);
            if (tensor->role == SIM_TENSOR_PARAMETER && !(tensor->is_tied && unit > 0))
                count += sim_graph_elements(graph, i);
        }
    }
    return count;
}
