#include "plan/pipeline/crossings.h"

/* The unit that reads the activation called @name after @reader, or 0. */
static guint find_next_reader(const SimModel *model, guint reader, const char *name)
{
    const SimGraph *graph = model->units->pdata[reader];
    const SimPort *port = graph->inputs;
    while (!g_str_equal(port->name, name))
        port++;
    return port->next_reader > 0 ? reader + (guint)port->next_reader : 0;
}

GArray *sim_list_crossings(const SimModel *model, guint cut)
{
    GArray *crossings = g_array_new(FALSE, FALSE, sizeof(SimCrossing));
    for (guint unit = 0; unit < cut; unit++) {
        const SimGraph *graph = model->units->pdata[unit];
        for (const SimPort *out = graph->outputs; out < graph->outputs + graph->n_outputs; out++) {
            guint reader = unit + (guint)out->first_reader;
            SimCrossing crossing = {out, .first_reader = reader};
            while (reader > 0 && reader < cut)
                reader = find_next_reader(model, reader, out->name);
            crossing.next_reader = reader;
            if (reader > 0)
                g_array_append_val(crossings, crossing);
        }
    }
    return crossings;
}

gboolean sim_shares_activations(const SimModel *model)
{
    for (guint unit = 0; unit + 1 + model->spec->n_mtp_units < model->units->len; unit++) {
        const SimGraph *graph = model->units->pdata[unit];
        for (const SimPort *in = graph->inputs; in < graph->inputs + graph->n_inputs; in++) {
            if (in->next_reader > 0)
                return TRUE;
        }
    }
    return FALSE;
}
