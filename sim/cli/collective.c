#include "cost/collective.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "input/formats/nccl_log.h"
#include "input/load.h"
#include "study/probe.h"

enum { MAX_SIZES = 512, MAX_TABLES = 256 };

static struct {
    char *devices, *size, *algorithm, *protocol;
} options;

typedef struct {
    SimCollective collective;
    const SimPlatform *platform;
    guint n_ranks, n_sizes;
    gint64 sizes_bytes[MAX_SIZES];
    double times_s[MAX_SIZES];
    SimFlowPlan plans[MAX_SIZES];
} Table;

static gboolean parse_collective(const char *word, SimCollective *collective, GError **error)
{
    if (sim_find_collective(word, collective))
        return TRUE;
    g_autofree char *choices = sim_describe_choices(word, sim_collective_names);
    return sim_refuse(error, "name one collective; %s", choices);
}

static gboolean choose_sizes(Table *table, GError **error)
{
    if (options.size == NULL) {
        for (gint64 size_bytes = 1 << 10; size_bytes <= (gint64)1 << 33; size_bytes *= 2)
            table->sizes_bytes[table->n_sizes++] = size_bytes;
        return TRUE;
    }
    g_auto(GStrv) sizes = g_strsplit(options.size, ",", -1);
    if (g_strv_length(sizes) < 1 || g_strv_length(sizes) > MAX_SIZES)
        return sim_refuse(error, "--bytes: give 1 to %d sizes, such as 1MB,100MB", MAX_SIZES);
    for (char **size = sizes; *size != NULL; size++) {
        double size_bytes = 0;
        if (!sim_parse_quantity(*size, SIM_UNIT_BYTES, &size_bytes) || size_bytes < 1 ||
            size_bytes > 1e15 || (size != sizes && **size == '0' && g_ascii_isdigit((*size)[1])))
            return sim_refuse(
                error, "--bytes: \"%s\" is not valid; give a size from 1 B to 1 PB, such as 100MB",
                *size);
        table->sizes_bytes[table->n_sizes++] = llround(size_bytes);
    }
    return TRUE;
}

/* --algorithm and --protocol are short for --set. The caller frees the list. */
static GStrv list_assignments(const CliArguments *arguments)
{
    GPtrArray *list = g_ptr_array_new();
    for (char **given = arguments->sources.assignments; given != NULL && *given != NULL; given++)
        g_ptr_array_add(list, g_strdup(*given));
    const char *forced[][2] = {{"algorithm", options.algorithm}, {"protocol", options.protocol}};
    for (gsize i = 0; i < G_N_ELEMENTS(forced); i++) {
        g_autofree char *name = forced[i][1] != NULL ? g_ascii_strdown(forced[i][1], -1) : NULL;
        if (name != NULL)
            g_ptr_array_add(list,
                            g_strdup_printf(SIM_DEVICE_PREFIX "nccl.%s=%s", forced[i][0], name));
    }
    g_ptr_array_add(list, NULL);
    return (GStrv)g_ptr_array_free(list, FALSE);
}

/* NULL for sends and receives. */
static const char *protocol_name(const Table *table, guint row)
{
    SimProtocol protocol = table->plans[row].protocol;
    return protocol != SIM_PROTOCOL_AUTO ? sim_protocol_names[protocol] : NULL;
}

static double algorithm_bytes_per_s(const Table *table, guint row)
{
    return (double)table->sizes_bytes[row] / table->times_s[row];
}

static double bus_bytes_per_s(const Table *table, guint row)
{
    return algorithm_bytes_per_s(table, row) * sim_bus_factor(table->collective, table->n_ranks);
}

static void print_text(const Table *table)
{
    const SimPlatform *platform = table->platform;
    printf("# %s\n# %s over %s devices of %s: %s\n#\n", PACKAGE_STRING,
           sim_collective_names[table->collective], sim_format_count(table->n_ranks).text,
           platform->name, platform->network);
    printf("#%13s%14s%10s%10s%11s%10s\n#%13s%14s%10s%10s\n", "size", "time", "algbw", "busbw",
           "algorithm", "protocol", "(B)", "(us)", "(GB/s)", "(GB/s)");
    for (guint row = 0; row < table->n_sizes; row++)
        printf("%14" PRId64 "%14.2f%10.2f%10.2f%11s%10s\n", table->sizes_bytes[row],
               table->times_s[row] * 1e6, algorithm_bytes_per_s(table, row) / 1e9,
               bus_bytes_per_s(table, row) / 1e9, sim_plan_name(&table->plans[row]),
               protocol_name(table, row) != NULL ? protocol_name(table, row) : "-");
}

static void add_row(cJSON *object, const Table *table, guint row)
{
    cJSON_AddNumberToObject(object, "bytes", (double)table->sizes_bytes[row]);
    cJSON_AddNumberToObject(object, "time_s", table->times_s[row]);
    cJSON_AddNumberToObject(object, "algbw_bytes_per_s", algorithm_bytes_per_s(table, row));
    cJSON_AddNumberToObject(object, "busbw_bytes_per_s", bus_bytes_per_s(table, row));
    cJSON_AddStringToObject(object, "algorithm", sim_plan_name(&table->plans[row]));
    const char *protocol = protocol_name(table, row);
    cJSON_AddItemToObject(object, "protocol",
                          protocol != NULL ? cJSON_CreateString(protocol) : cJSON_CreateNull());
}

static cJSON *to_json(const Table *table)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "op", sim_collective_names[table->collective]);
    cJSON_AddStringToObject(root, "platform", table->platform->name);
    cJSON_AddNumberToObject(root, "devices", table->n_ranks);
    if (table->n_sizes == 1) {
        add_row(root, table, 0);
        return root;
    }
    cJSON *rows = cJSON_AddArrayToObject(root, "results");
    for (guint row = 0; row < table->n_sizes; row++)
        add_row(cli_append_object(rows), table, row);
    return root;
}

/* Appends a table for each of the collectives @names, over @devices or else all of them. */
static gboolean add_tables(const SimWorkload *workload, GStrv names, const char *devices,
                           GPtrArray *platforms, GPtrArray *tables, GError **error)
{
    gint64 n_devices = 0;
    if (devices != NULL &&
        !cli_parse_count("--devices", devices, 2, SIM_MAX_DEVICES, &n_devices, error))
        return FALSE;
    SimPlatform *platform =
        sim_platform_open(&workload->platform, (guint)n_devices, workload->notes, error);
    if (platform == NULL)
        return FALSE;
    g_ptr_array_add(platforms, platform);
    if (platform->n_devices < 2)
        return sim_refuse(error, "%s: has one device; a collective needs two or more",
                          platform->name);
    for (; *names != NULL; names++) {
        if (tables->len == MAX_TABLES)
            return sim_refuse(error, "that is over %d tables; name fewer collectives or --devices",
                              MAX_TABLES);
        Table *table = g_new0(Table, 1);
        g_ptr_array_add(tables, table);
        table->platform = platform;
        table->n_ranks = platform->n_devices;
        if (!parse_collective(*names, &table->collective, error) || !choose_sizes(table, error) ||
            !sim_probe_plans(platform, table->collective, table->sizes_bytes, table->n_sizes,
                             table->plans, table->times_s, error))
            return FALSE;
    }
    return TRUE;
}

static void print_tables(const GPtrArray *tables, const GPtrArray *notes, gboolean wants_json)
{
    if (!wants_json) {
        for (guint i = 0; i < tables->len; i++)
            print_text(tables->pdata[i]);
        cli_print_notes(notes);
        return;
    }
    cJSON *root = tables->len == 1 ? to_json(tables->pdata[0]) : cJSON_CreateObject();
    cJSON *list = tables->len > 1 ? cJSON_AddArrayToObject(root, "tables") : NULL;
    for (guint i = 0; list != NULL && i < tables->len; i++)
        cJSON_AddItemToArray(list, to_json(tables->pdata[i]));
    cli_add_notes(root, notes);
    cli_print_json(root);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    const char *word = cli_count_operands(arguments) == 1 ? arguments->sources.files[0] : "";
    g_auto(GStrv) names = g_strsplit(*word != '\0' ? word : "?", ",", -1);
    SimCollective first;
    if (!parse_collective(names[0], &first, error))
        return FALSE;
    g_auto(GStrv) assignments = list_assignments(arguments);
    SimSources sources = {.platform = arguments->sources.platform, .assignments = assignments};
    g_autoptr(SimWorkload) workload = sim_workload_load_platform(&sources, error);
    if (workload == NULL)
        return FALSE;

    g_autoptr(GPtrArray) platforms =
        g_ptr_array_new_with_free_func((GDestroyNotify)sim_platform_free);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) counts = g_strsplit(options.devices != NULL ? options.devices : "", ",", -1);
    for (guint i = 0; i == 0 || (counts[0] != NULL && counts[i] != NULL); i++) {
        if (!add_tables(workload, names, counts[0] != NULL ? counts[i] : options.devices, platforms,
                        tables, error))
            return FALSE;
    }
    print_tables(tables, workload->notes, arguments->wants_json);
    return TRUE;
}

static const GOptionEntry entries[] = {
    {"devices", 0, 0, G_OPTION_ARG_FILENAME, &options.devices, "The size of the group, or several",
     "N,..."},
    {"bytes", 0, 0, G_OPTION_ARG_FILENAME, &options.size,
     "Sizes as nccl-tests counts them; 1 KiB to 8 GiB if absent", "SIZE,..."},
    {"algorithm", 0, 0, G_OPTION_ARG_FILENAME, &options.algorithm,
     "Force one; the fastest if absent", "ring|tree|nvls"},
    {"protocol", 0, 0, G_OPTION_ARG_FILENAME, &options.protocol, "Likewise", "simple|ll128|ll"},
    {0},
};

const CliCommand cli_collective = {
    .name = "collective",
    .operands = "all_reduce|all_gather|reduce_scatter|all_to_all|broadcast|reduce|sendrecv",
    .summary = "Time one collective by itself, as nccl-tests prints it",
    .example = "all_reduce --platform dgx-h100 --devices 64 --bytes 1GB",
    .takes_platform = TRUE,
    .options = entries,
    .run = run,
};
