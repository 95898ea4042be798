/* Tables within one NVLink domain fit its constants first; the others then fit only the network's,
 * so that a slow NIC is never blamed on NVLink. The choice of algorithm makes times piecewise, so
 * the search takes no derivatives: it is NLopt's Subplex, on the logarithms of the constants. */
#include "fit/link_fit.h"

#include <math.h>
#include <nlopt.h>

#include "core/sorting.h"
#include "platform/open.h"
#include "study/probe.h"

/* A constant is fitted only if halving or doubling it moves some row by this much. */
static const double least_effect = 0.1;

typedef struct {
    const char *name;
    gsize offset; /* in SimMachine */
    SimUnit unit;
    gboolean is_network;
    double stiffness; /* the cost of moving it: links move before the library's constants */
    double low, high;
} Constant;

#define SPEC(field) offsetof(SimMachine, spec.field)
#define NCCL(field) offsetof(SimMachine, device.nccl.field)

static const Constant constants[] = {
    {"switch.efficiency", SPEC(scale_up.efficiency), SIM_UNIT_NONE, FALSE, 1, 0.005, 1},
    {"switch.latency", SPEC(scale_up.latency_s), SIM_UNIT_SECONDS, FALSE, 1, 5e-8, 1e-4},
    {"device.collective_latency", offsetof(SimMachine, device.collective_latency_s),
     SIM_UNIT_SECONDS, FALSE, 1, 1e-6, 1e-3},
    {"device.nccl.nvls_efficiency", NCCL(nvls_efficiency), SIM_UNIT_NONE, FALSE, 4, 0.1, 1},
    {"device.nccl.nvls_latency", NCCL(nvls_latency_s), SIM_UNIT_SECONDS, FALSE, 4, 1e-6, 1e-3},
    {"device.nccl.chunk_latency", NCCL(chunk_latency_s), SIM_UNIT_SECONDS, FALSE, 4, 1e-7, 1e-3},
    {"node.bandwidth", SPEC(nics.bytes_per_s), SIM_UNIT_BYTES_PER_S, TRUE, 1, 1e7, 1e13},
    {"node.efficiency", SPEC(nics.efficiency), SIM_UNIT_NONE, TRUE, 1, 0.005, 1},
    {"node.latency", SPEC(nics.latency_s), SIM_UNIT_SECONDS, TRUE, 2, 2e-7, 1e-3},
    {"device.nccl.simple_trips", NCCL(simple_trips), SIM_UNIT_NONE, TRUE, 2, 1, 20},
    {"device.nccl.ll128_efficiency", NCCL(ll128_efficiency), SIM_UNIT_NONE, TRUE, 2, 0.1, 0.9375},
    {"device.nccl.tree_efficiency", NCCL(tree_efficiency), SIM_UNIT_NONE, TRUE, 4, 0.4, 1},
    {"device.nccl.peer_latency", NCCL(peer_latency_s), SIM_UNIT_SECONDS, TRUE, 2, 1e-7, 1e-3},
    {"device.nccl.peer_bandwidth", NCCL(peer_bytes_per_s), SIM_UNIT_BYTES_PER_S, TRUE, 2, 1e7,
     1e12},
};

enum { N_CONSTANTS = G_N_ELEMENTS(constants) };

typedef struct {
    gint64 size_bytes;
    double log_ratio; /* of the predicted time to the measured */
} RowError;

typedef struct {
    SimMachine start, machine;
    const SimPlatformRequest *request;
    const GPtrArray *tables;
    gboolean is_network; /* the stage */
    GArray *errors;      /* RowError: of the stage's rows, at the last trial */
    SimConstantState states[N_CONSTANTS];
    const Constant *unknowns[N_CONSTANTS]; /* those of the stage that are fitted */
    guint n_unknowns;
} Search;

static double *value_in(SimMachine *machine, const Constant *constant)
{
    return &G_STRUCT_MEMBER(double, machine, constant->offset);
}

gboolean sim_crosses_network(const SimMachineSpec *spec, const SimNcclTable *table)
{
    return table->n_ranks > spec->domain_devices / spec->node_devices * table->node_devices;
}

/* Appends a SimFittedRow to @rows for each row of @table, with only its after_s. */
static gboolean predict(SimMachine machine, const SimPlatformRequest *request,
                        const SimNcclTable *table, GArray *rows, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimPlatformRequest logged = *request;
    logged.segment = 0; /* these place the jobs to come, and not the test that was logged */
    logged.switches = logged.nodelist = logged.hostfile = NULL;
    if (!machine.spec.node.is_real)
        sim_resize_nodes(&machine.spec, table->node_devices);
    else if (table->node_devices < machine.spec.node_devices) /* it took the first GPUs of each */
        logged.segment =
            machine.spec.domain_devices * table->node_devices / machine.spec.node_devices;
    g_autoptr(SimPlatform) platform =
        sim_platform_build(&machine, &logged, table->n_ranks, notes, error);
    guint n_rows = table->rows->len;
    g_autofree gint64 *sizes_bytes = g_new(gint64, n_rows);
    g_autofree double *times_s = g_new(double, n_rows);
    g_autofree SimFlowPlan *plans = g_new(SimFlowPlan, n_rows);
    for (guint i = 0; i < n_rows; i++)
        sizes_bytes[i] = g_array_index(table->rows, SimNcclRow, i).size_bytes;
    if (platform == NULL ||
        !sim_probe_plans(platform, table->collective, sizes_bytes, n_rows, plans, times_s, error))
        return FALSE;
    for (guint i = 0; i < n_rows; i++)
        g_array_append_vals(rows, &(SimFittedRow){0, times_s[i], sim_plan_name(&plans[i])}, 1);
    return TRUE;
}

/* The mean absolute error, smoothed near 0, and a small price for leaving the catalogue. Large rows
 * count for more: a log has few, and they show the rate that training depends on. */
static double try_machine(Search *search)
{
    double sum = 0;
    double total_weight = 0;
    g_array_set_size(search->errors, 0);
    for (guint t = 0; t < search->tables->len; t++) {
        const SimNcclTable *table = search->tables->pdata[t];
        g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(SimFittedRow));
        if (sim_crosses_network(&search->start.spec, table) == search->is_network)
            predict(search->machine, search->request, table, rows, NULL); /* it has worked once */
        for (guint i = 0; i < rows->len; i++) {
            const SimNcclRow *row = &g_array_index(table->rows, SimNcclRow, i);
            double error = log(g_array_index(rows, SimFittedRow, i).after_s / row->time_s);
            double weight = row->size_bytes >= 1 << 28 ? 3 : row->size_bytes >= 1 << 24 ? 1 : 0.4;
            g_array_append_vals(search->errors, &(RowError){row->size_bytes, error}, 1);
            sum += weight * hypot(error, 0.02);
            total_weight += weight;
        }
    }
    double cost = total_weight > 0 ? sum / total_weight : 0;
    for (const Constant *constant = constants; constant < constants + N_CONSTANTS; constant++) {
        double start = *value_in(&search->start, constant);
        if (start > 0)
            cost += 0.002 * constant->stiffness *
                    fabs(log(*value_in(&search->machine, constant) / start));
    }
    return cost;
}

/* A link's latency is told only by small messages, and may be off by far more than twice. */
static gboolean has_effect(Search *search, const Constant *constant)
{
    gboolean is_latency =
        constant->offset == SPEC(nics.latency_s) || constant->offset == SPEC(scale_up.latency_s);
    double *value = value_in(&search->machine, constant);
    double kept = *value;
    try_machine(search);
    g_autoptr(GArray) errors = g_array_copy(search->errors);
    double effect = 0;
    for (gint power = -1; power <= 1; power += 2) {
        *value = ldexp(kept, is_latency ? 3 * power : power);
        try_machine(search);
        for (guint i = 0; i < errors->len; i++) {
            const RowError *row = &g_array_index(search->errors, RowError, i);
            if (!is_latency || row->size_bytes <= 1 << 22)
                effect = MAX(effect,
                             fabs(row->log_ratio - g_array_index(errors, RowError, i).log_ratio));
        }
    }
    *value = kept;
    return effect >= least_effect;
}

static double try_logarithms(unsigned n, const double *logarithms, G_GNUC_UNUSED double *gradient,
                             void *data)
{
    Search *search = data;
    for (guint i = 0; i < n; i++)
        *value_in(&search->machine, search->unknowns[i]) = exp(logarithms[i]);
    return try_machine(search);
}

static void minimise(Search *search)
{
    nlopt_opt optimiser = nlopt_create(NLOPT_LN_SBPLX, search->n_unknowns);
    double logarithms[N_CONSTANTS];
    for (guint i = 0; i < search->n_unknowns; i++) {
        const Constant *constant = search->unknowns[i];
        nlopt_set_lower_bound(optimiser, (int)i, log(constant->low));
        nlopt_set_upper_bound(optimiser, (int)i, log(constant->high));
        logarithms[i] =
            log(CLAMP(*value_in(&search->machine, constant), constant->low, constant->high));
    }
    nlopt_set_min_objective(optimiser, try_logarithms, search);
    nlopt_set_initial_step1(optimiser, 0.5);
    nlopt_set_xtol_abs1(optimiser, 0.001);
    nlopt_set_maxeval(optimiser, 2000);
    nlopt_optimize(optimiser, logarithms, &(double){0});
    nlopt_destroy(optimiser);
    try_logarithms(search->n_unknowns, logarithms, NULL, search);
}

/* Logs show only a NIC's rate x its efficiency, so the second moves only if the first is given. */
static gboolean is_redundant(const Search *search, const Constant *constant)
{
    return constant->offset == SPEC(nics.efficiency) && search->request->node_bytes_per_s == 0;
}

/* Adds the stage's constants that the rows now depend on. Returns whether there were any. */
static gboolean add_unknowns(Search *search)
{
    guint n_before = search->n_unknowns;
    for (guint i = 0; i < N_CONSTANTS; i++) {
        if (constants[i].is_network == search->is_network &&
            search->states[i] == SIM_CONSTANT_KEPT && !is_redundant(search, &constants[i]) &&
            has_effect(search, &constants[i])) {
            search->states[i] = SIM_CONSTANT_FITTED;
            search->unknowns[search->n_unknowns++] = &constants[i];
        }
    }
    return search->n_unknowns > n_before;
}

/* Fills the empty @rows, and finds their median error. */
static gboolean predict_all(const Search *search, GArray *rows, double *median, GError **error)
{
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint t = 0; t < search->tables->len; t++) {
        const SimNcclTable *table = search->tables->pdata[t];
        if (!predict(search->machine, search->request, table, rows, error)) {
            g_prefix_error(error, "%s: ", table->origin);
            return FALSE;
        }
        for (guint i = 0; i < table->rows->len; i++) {
            double ratio = g_array_index(rows, SimFittedRow, errors->len).after_s /
                           g_array_index(table->rows, SimNcclRow, i).time_s;
            g_array_append_vals(errors, &(double){fabs(ratio - 1)}, 1);
        }
    }
    *median = sim_sort_for_median(errors);
    return TRUE;
}

static GArray *list_constants(Search *search)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(SimFittedConstant));
    for (guint i = 0; i < N_CONSTANTS; i++) {
        SimFittedConstant constant = {
            constants[i].name, constants[i].unit, *value_in(&search->start, &constants[i]),
            *value_in(&search->machine, &constants[i]), search->states[i]};
        if (constant.before > 0)
            g_array_append_val(list, constant);
    }
    return list;
}

static gboolean is_given(const SimPlatformRequest *request, const Constant *constant)
{
    g_autofree char *key = g_strconcat("platform.", constant->name, NULL);
    return constant->offset == SPEC(nics.bytes_per_s)
               ? request->node_bytes_per_s > 0
               : sim_settings_is_given(request->settings, key);
}

SimLinkFit *sim_fit_links(const SimMachine *start, const SimPlatformRequest *request,
                          const GPtrArray *tables, GError **error)
{
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(RowError));
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(SimFittedRow));
    g_autoptr(GArray) after = g_array_new(FALSE, FALSE, sizeof(SimFittedRow));
    Search search = {*start, *start, request, tables, .errors = errors};
    SimLinkFit fit = {0};
    if (!predict_all(&search, before, &fit.error_before, error))
        return NULL;
    for (guint i = 0; i < N_CONSTANTS; i++)
        search.states[i] =
            is_given(request, &constants[i]) ? SIM_CONSTANT_GIVEN : SIM_CONSTANT_KEPT;
    for (search.is_network = FALSE; search.is_network <= TRUE; search.is_network++) {
        for (search.n_unknowns = 0; add_unknowns(&search);)
            minimise(&search);
    }
    if (!predict_all(&search, after, &fit.error_after, error))
        return NULL;
    for (guint i = 0; i < after->len; i++)
        g_array_index(after, SimFittedRow, i).before_s =
            g_array_index(before, SimFittedRow, i).after_s;
    fit.machine = search.machine;
    fit.constants = list_constants(&search);
    fit.rows = g_steal_pointer(&after);
    return g_memdup2(&fit, sizeof fit);
}

void sim_link_fit_free(SimLinkFit *fit)
{
    g_array_unref(fit->constants);
    g_array_unref(fit->rows);
    g_free(fit);
}
