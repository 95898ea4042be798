#include "fit/nccl_tables.h"

#include <string.h>

#include "core/error.h"
#include "cost/collective.h"
#include "input/workload.h"

#define BIT(collective) (1U << (collective))

typedef struct {
    double low, high;
} Range;

/* What busbw / algbw can be, given that each is rounded to two decimals. */
static Range bus_factor_range(const SimNcclTable *table)
{
    const double rounding = 0.00501;
    Range range = {0, 2};
    for (guint i = 0; i < table->rows->len; i++) {
        const SimNcclRow *row = &g_array_index(table->rows, SimNcclRow, i);
        range.low =
            MAX(range.low, (row->bus_gb_per_s - rounding) / (row->algorithm_gb_per_s + rounding));
        if (row->algorithm_gb_per_s > rounding)
            range.high = MIN(range.high,
                             (row->bus_gb_per_s + rounding) / (row->algorithm_gb_per_s - rounding));
    }
    return range;
}

static gboolean agrees(SimCollective collective, guint n_ranks, Range range)
{
    double factor = sim_bus_factor(collective, n_ranks);
    return n_ranks >= 2 && factor >= range.low && factor <= range.high;
}

/* How many counts of ranks from @least on agree with @range, up to 2, and the first of them. */
static guint count_ranks(SimCollective collective, guint least, Range range, guint *first)
{
    guint n_agreeing = 0;
    for (guint n_ranks = MAX(least, 2); n_ranks <= SIM_MAX_DEVICES && n_agreeing < 2; n_ranks++) {
        if (agrees(collective, n_ranks, range) && n_agreeing++ == 0)
            *first = n_ranks;
    }
    return n_agreeing;
}

/* A bit for each collective that prints such columns. */
static guint candidates_by_columns(const SimNcclTable *table)
{
    if (table->has_root)
        return BIT(table->redop == SIM_REDOP_SOME ? SIM_REDUCE : SIM_BROADCAST);
    guint checked = table->redop == SIM_REDOP_SOME ? BIT(SIM_ALL_REDUCE) | BIT(SIM_REDUCE_SCATTER)
                                                   : BIT(SIM_ALL_GATHER);
    guint unchecked = BIT(SIM_ALL_TO_ALL) | BIT(SIM_SENDRECV);
    if (table->checks_in_place)
        return checked;
    return table->checks_out_of_place || table->redop == SIM_REDOP_BLANK ? unchecked
                                                                         : checked | unchecked;
}

static guint find_candidates(const SimNcclTable *table, Range range)
{
    guint candidates = candidates_by_columns(table);
    for (SimCollective collective = 0; collective < SIM_N_COLLECTIVES; collective++) {
        guint first = 0;
        if (count_ranks(collective, table->n_ranks, range, &first) == 0)
            candidates &= ~BIT(collective);
    }
    return candidates;
}

static guint collectives_in_file_name(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autoptr(GString) text = g_string_ascii_down(g_string_new(base));
    g_string_replace(text, "_", "", 0);
    g_string_replace(text, "-", "", 0);
    guint found = 0;
    for (SimCollective collective = 0; collective < SIM_N_COLLECTIVES; collective++) {
        g_autoptr(GString) name = g_string_new(sim_collective_names[collective]);
        g_string_replace(name, "_", "", 0);
        if (g_string_replace(text, name->str, " ", 0) > 0) /* so "reduce" is not found twice */
            found |= BIT(collective);
    }
    return found;
}

static gboolean refuse_ambiguity(const SimNcclTable *table, guint candidates, GError **error)
{
    g_autoptr(GString) names = g_string_new("");
    for (guint left = candidates; left != 0; left &= left - 1)
        g_string_append_printf(names, "%s%s", left != candidates ? " or " : "",
                               sim_collective_names[__builtin_ctz(left)]);
    return sim_refuse(error,
                      "%s: the log does not say whether this is %s; say so with --collective",
                      table->origin, names->str);
}

static gboolean find_collective(SimNcclTable *table, const SimNcclHints *hints, Range range,
                                GPtrArray *notes, GError **error)
{
    if (table->test_name != NULL)
        return sim_find_collective(table->test_name, &table->collective) ||
               sim_refuse(error, "%s: the test \"%.40s\" is not modelled; leave it out",
                          table->origin, table->test_name);
    guint candidates = find_candidates(table, range);
    if (candidates == 0)
        return sim_refuse(error,
                          "%s: the columns and bandwidths are those of no collective that is "
                          "modelled; leave it out",
                          table->origin);
    guint by_name = candidates & collectives_in_file_name(table->path);
    if (hints->collective != NULL && (candidates & BIT(*hints->collective))) {
        candidates = BIT(*hints->collective);
    } else if (__builtin_popcount(candidates) > 1 && __builtin_popcount(by_name) == 1) {
        candidates = by_name;
        sim_note(notes, "%s is taken for %s, by the file's name; --collective overrides that",
                 table->origin, sim_collective_names[__builtin_ctz(by_name)]);
    }
    table->collective = (SimCollective)__builtin_ctz(candidates);
    return __builtin_popcount(candidates) == 1 || refuse_ambiguity(table, candidates, error);
}

/* The last rank lines may be missing, so they give only a lower limit. */
static gboolean find_ranks(SimNcclTable *table, const SimNcclHints *hints, Range range,
                           GError **error)
{
    guint first = 0;
    guint n_agreeing = count_ranks(table->collective, table->n_ranks, range, &first);
    if (n_agreeing == 0 || (table->n_ranks == 1 && table->node_devices == 1))
        return sim_refuse(error,
                          "%s: the bandwidths are not those of %s on %u or more ranks; "
                          "leave it out",
                          table->origin, sim_collective_names[table->collective],
                          MAX(table->n_ranks, 2));
    if (first != table->n_ranks && table->node_devices == table->n_ranks)
        table->node_devices = 0;
    if (hints->n_ranks >= table->n_ranks && agrees(table->collective, hints->n_ranks, range) &&
        first != table->n_ranks)
        first = hints->n_ranks;
    else if (n_agreeing > 1 && first != table->n_ranks)
        return sim_refuse(error,
                          "%s: the log does not say how many ranks ran, only that it was %u "
                          "or more; give the number with --ranks",
                          table->origin, first);
    table->n_ranks = first;
    return TRUE;
}

gboolean sim_nccl_identify(SimNcclTable *table, const SimNcclHints *hints, GPtrArray *notes,
                           GError **error)
{
    Range range = bus_factor_range(table);
    if (!find_collective(table, hints, range, notes, error) ||
        !find_ranks(table, hints, range, error))
        return FALSE;
    if (hints->collective != NULL && *hints->collective != table->collective)
        sim_note(notes, "%s is %s, whatever --collective says", table->origin,
                 sim_collective_names[table->collective]);
    if (hints->n_ranks != 0 && hints->n_ranks != table->n_ranks)
        sim_note(notes, "%s has %u ranks, whatever --ranks says", table->origin, table->n_ranks);
    return TRUE;
}

/* The first match wins. Cards that are not sold on a board of eight, or in a rack, have no entry.
 */
static const char *platform_of(const char *device_name)
{
    static const struct {
        const char *part, *platform;
    } devices[] = {
        {"A100-PCIE-40GB", "pcie-a100-40gb"},
        {"A100 80GB PCIE", "pcie-a100-80gb"},
        {"PCIE", NULL},
        {" NVL", NULL},
        {"GH200", NULL},
        {"GB300", "gb300-nvl72"},
        {"B300", "dgx-b300"},
        {"GB200", "gb200-nvl72"},
        {"B200", "dgx-b200"},
        {"H200", "dgx-h200"},
        {"H20-3E", NULL}, /* with 141 GB */
        {"H20", "dgx-h20"},
        {"H800", "dgx-h800"},
        {"H100", "dgx-h100"},
        {"A100-SXM4-80GB", "dgx-a100-80gb"},
        {"A100-SXM-80GB", "dgx-a100-80gb"},
        {"A100-SXM4-40GB", "dgx-a100-40gb"},
        {"A800-SXM4-80GB", "dgx-a800-80gb"},
        {"V100-SXM2-16GB", "dgx-v100-16gb"},
        {"V100-SXM3-32GB", "dgx-v100-32gb"},
        {"RTX 3090", "pcie-rtx3090"},
        {"RTX 4090", "pcie-rtx4090"},
        {"RTX A6000", "pcie-a6000"},
        {"A10G", "pcie-a10g"},
        {"L40S", "pcie-l40s"},
        {"L40", NULL},
        {"NVIDIA L4", "pcie-l4"},
        {"MI300X", "mi300x"},
        {"MI325X", "mi325x"},
        {"MI355X", "mi355x"},
    };
    g_autofree char *upper = g_ascii_strup(device_name, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(devices); i++) {
        if (strstr(upper, devices[i].part) != NULL)
            return devices[i].platform;
    }
    return NULL;
}

gboolean sim_nccl_find_platform(const GPtrArray *tables, const char **platform, GError **error)
{
    const SimNcclTable *first = NULL;
    *platform = NULL;
    for (guint i = 0; i < tables->len; i++) {
        const SimNcclTable *table = tables->pdata[i];
        if (table->device_name == NULL)
            continue;
        if (first == NULL) {
            first = table;
            *platform = platform_of(table->device_name);
        } else if (g_strcmp0(*platform, platform_of(table->device_name)) != 0) {
            return sim_refuse(error, "%s ran on %s, but %s on %s; calibrate one cluster at a time",
                              first->origin, first->device_name, table->origin, table->device_name);
        }
    }
    return TRUE;
}
