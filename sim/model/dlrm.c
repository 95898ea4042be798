#include "model/dlrm.h"

#include <inttypes.h>
#include <math.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/units.h"

enum { MAX_VECTORS = 100000 };

static void add_layer(SimDlrmDense *dense, GArray *layers, const char *part, guint number,
                      SimDlrmLinear layer)
{
    g_autofree char *name = g_strdup_printf("%s %u", part, number);
    layer.name = g_intern_string(name);
    g_array_append_val(layers, layer);
    dense->n_parameters += sim_linear_parameters(&layer);
    dense->sample_activations += (double)layer.out;
}

static gint64 add_mlp(SimDlrmDense *dense, GArray *layers, const char *part, gint64 in,
                      const GArray *widths)
{
    for (guint i = 0; i < widths->len; i++) {
        gint64 out = g_array_index(widths, gint64, i);
        gboolean gives_logits = layers == dense->top && i + 1 == widths->len;
        add_layer(dense, layers, part, i, (SimDlrmLinear){NULL, in, out, TRUE, !gives_logits});
        in = out;
    }
    return in;
}

/* x' = x0 * (W V x + b) + x (Wang et al., 2021). Returns the width of the result. */
static gint64 add_cross_network(SimDlrmDense *dense, const SimDlrm *dlrm)
{
    gint64 width = dense->joined_width;
    gint64 inner = dlrm->dcn_low_rank_dim;
    for (guint i = 0; i < dlrm->dcn_num_layers; i++) {
        add_layer(dense, dense->cross, "cross V", i,
                  (SimDlrmLinear){NULL, width, inner, FALSE, FALSE});
        add_layer(dense, dense->cross, "cross W", i,
                  (SimDlrmLinear){NULL, inner, width, TRUE, FALSE});
        dense->sample_activations += (double)width;
    }
    return width;
}

/* The bottom MLP's output, and a product for each pair of vectors. Returns that width. */
static gint64 add_dot_products(SimDlrmDense *dense, gint64 width)
{
    dense->vector_width = width;
    dense->n_vectors = sim_divide_up(dense->joined_width, width);
    dense->sample_activations += 1.5 * (double)dense->n_vectors * (double)dense->n_vectors;
    return width + dense->n_vectors * (dense->n_vectors - 1) / 2;
}

static void join_tables(SimDlrmDense *dense, const SimWorkload *workload, gint64 width)
{
    const SimDlrm *dlrm = workload->details;
    dense->joined_width = width;
    for (guint i = 0; i < dlrm->tables->len; i++) {
        const SimTable *table = sim_dlrm_table(dlrm, i);
        dense->joined_width += table->dim;
        if (!table->pooled)
            sim_warn(workload->notes, "a sequence table's rows are summed once they arrive; "
                                      "attention over them is not modelled");
        if (table->dim != width && dlrm->interaction == SIM_INTERACTION_DOT)
            sim_note(workload->notes,
                     "TorchRec's own DLRM needs every dim to be the bottom MLP's %" PRId64
                     "; here the tables' outputs are cut into vectors of that width",
                     width);
    }
    dense->sample_activations += 2 * (double)dense->joined_width;
}

SimDlrmDense *sim_dlrm_dense_new(const SimWorkload *workload, GError **error)
{
    const SimDlrm *dlrm = workload->details;
    g_autoptr(SimDlrmDense) dense = g_new0(SimDlrmDense, 1);
    dense->bottom = g_array_new(FALSE, FALSE, sizeof(SimDlrmLinear));
    dense->cross = g_array_new(FALSE, FALSE, sizeof(SimDlrmLinear));
    dense->top = g_array_new(FALSE, FALSE, sizeof(SimDlrmLinear));

    gint64 width = add_mlp(dense, dense->bottom, "bottom", dlrm->dense_features, dlrm->bottom_mlp);
    join_tables(dense, workload, width);
    width = dlrm->interaction == SIM_INTERACTION_DCN ? add_cross_network(dense, dlrm)
                                                     : add_dot_products(dense, width);
    if (dense->n_vectors > MAX_VECTORS) {
        sim_settings_set_error(workload->settings, "model.bottom_mlp", error,
                               "the dot interaction would have over %d vectors; end it with the "
                               "tables' dim",
                               MAX_VECTORS);
        return NULL;
    }
    add_mlp(dense, dense->top, "top", width, dlrm->top_mlp);
    return g_steal_pointer(&dense);
}

void sim_dlrm_dense_free(SimDlrmDense *dense)
{
    g_array_unref(dense->bottom);
    g_array_unref(dense->cross);
    g_array_unref(dense->top);
    g_free(dense);
}

static double count_products(const GArray *layers)
{
    double count = 0;
    for (guint i = 0; i < layers->len; i++)
        count += (double)g_array_index(layers, SimDlrmLinear, i).in *
                 (double)g_array_index(layers, SimDlrmLinear, i).out;
    return count;
}

/* MFU counts two operations for each product of a matmul, once forward and twice backward. */
SimModel *sim_dlrm_count(const SimWorkload *workload, const SimDlrmDense *dense)
{
    const SimDlrm *dlrm = workload->details;
    SimModel *model = sim_model_new();
    model->n_parameters = model->n_active_parameters = dense->n_parameters;
    for (guint i = 0; i < dlrm->tables->len; i++) {
        const SimTable *table = sim_dlrm_table(dlrm, i);
        model->n_parameters += table->rows * table->dim;
        model->n_active_parameters +=
            llround(MIN(table->ids_per_sample, (double)table->rows) * (double)table->dim);
    }
    double products = count_products(dense->bottom) + count_products(dense->cross) +
                      count_products(dense->top) +
                      (double)(dense->n_vectors * dense->n_vectors * dense->vector_width);
    model->step_flops = 6 * products * (double)workload->parallel.global_batch;
    return model;
}
