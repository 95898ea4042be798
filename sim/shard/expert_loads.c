#include "shard/expert_loads.h"

#include <math.h>

#include "core/draw.h"

enum { PATTERN_RANKS = 8 };

/* Experts lie on the ranks in order. */
static void sum_histogram(const GArray *counts, double *loads, guint ep)
{
    double total = 0;
    for (guint expert = 0; expert < counts->len; expert++)
        total += (double)g_array_index(counts, gint64, expert);
    for (guint expert = 0; expert < counts->len; expert++)
        loads[expert / (counts->len / ep)] +=
            (double)g_array_index(counts, gint64, expert) * ep / total;
}

/* Log-normal draws, raised to the power at which the largest is @imbalance times their mean. */
static void draw_loads(guint64 seed, double imbalance, double *loads, guint ep)
{
    for (double low = 0, high = 64; high - low > 1e-9;) {
        double power = (low + high) / 2;
        double mean = 0;
        double most = 0;
        for (guint i = 0; i < ep; i++) {
            mean += (loads[i] = pow(sim_draw_factor(seed, i, 1), power)) / ep;
            most = MAX(most, loads[i]);
        }
        for (guint i = 0; i < ep; i++)
            loads[i] /= mean;
        *(most / mean > imbalance ? &high : &low) = power;
    }
}

/* One rank in every 8 is the busiest, which keeps the nodes alike so that the job folds. */
static void repeat_loads(double imbalance, double *loads, guint ep)
{
    guint period = ep % PATTERN_RANKS == 0 && imbalance < PATTERN_RANKS ? PATTERN_RANKS : ep;
    for (guint i = 0; i < ep; i++)
        loads[i] = i % period == 0 ? imbalance : (period - imbalance) / (period - 1);
}

/* The largest mean of the @n_own ep ranks of one node. */
static double find_node_load(const double *loads, guint ep, guint n_own)
{
    double most = 0;
    for (guint first = 0; first < ep; first += n_own) {
        guint end = MIN(first + n_own, ep);
        double sum = 0;
        for (guint i = first; i < end; i++)
            sum += loads[i];
        most = MAX(most, sum / (end - first));
    }
    return most;
}

static gint compare_loads(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static guint find_class(const GArray *distinct, double load)
{
    guint index = 0;
    while (index < distinct->len && g_array_index(distinct, double, index) != load)
        index++;
    return index;
}

SimExpertLoads *sim_spread_expert_loads(SimLayout *layout, const SimRouting *routing)
{
    SimAxes axis = layout->rules[SIM_DIM_EXPERTS].axes;
    guint ep = sim_mesh_size(&layout->mesh, axis);
    if (ep == 1 || (routing->imbalance == 1 && routing->expert_tokens == NULL))
        return NULL;
    g_autofree double *loads = g_new0(double, ep);
    if (routing->expert_tokens != NULL)
        sum_histogram(routing->expert_tokens, loads, ep);
    else if (routing->seed > 0)
        draw_loads((guint64)routing->seed, routing->imbalance, loads, ep);
    else
        repeat_loads(routing->imbalance, loads, ep);

    guint n_ranks = sim_count_devices(layout->parallel);
    SimExpertLoads *spread = g_new(SimExpertLoads, 1);
    *spread = (SimExpertLoads){g_array_new(FALSE, FALSE, sizeof(double)), g_new(guint, n_ranks),
                               g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < ep; i++) {
        if (find_class(spread->loads, loads[i]) == spread->loads->len)
            g_array_append_val(spread->loads, loads[i]);
    }
    g_array_sort(spread->loads, compare_loads);
    for (guint i = 0; i < spread->loads->len; i++)
        g_ptr_array_add(spread->names,
                        g_strdup_printf("load %.3g", g_array_index(spread->loads, double, i)));
    guint stride = sim_mesh_offset(&layout->mesh, axis, 1);
    for (guint rank = 0; rank < n_ranks; rank++)
        spread->class_of_rank[rank] = find_class(spread->loads, loads[rank / stride % ep]);
    guint n_in_node = MAX((guint)layout->parallel->node_devices / stride, 1);
    layout->classes = (SimRankClasses){
        spread->loads->len, spread->class_of_rank, (const char *const *)spread->names->pdata,
        (const double *)spread->loads->data, find_node_load(loads, ep, n_in_node)};
    return spread;
}

void sim_expert_loads_free(SimExpertLoads *loads)
{
    g_array_unref(loads->loads);
    g_ptr_array_unref(loads->names);
    g_free(loads->class_of_rank);
    g_free(loads);
}
