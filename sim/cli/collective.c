#include "cost/collective.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "input/load.h"
#include "study/probe.h"

enum { MAX_SIZES = 32 };

static struct {
    char *devices, *size;
} options;

typedef struct {
    SimCollective collective;
    guint n_ranks, n_sizes;
    gint64 sizes_bytes[MAX_SIZES];
    double times_s[MAX_SIZES];
} Table;

/* Also takes all-reduce, allreduce and all_reduce_perf. */
static gboolean parse_collective(const CliArguments *arguments, SimCollective *collective,
                                 GError **error)
{
    const char *word = cli_count_operands(arguments) == 1 ? arguments->sources.files[0] : "?";
    g_autoptr(GString) wanted = g_string_ascii_down(g_string_new(word));
    g_string_replace(wanted, "_perf", "", 0);
    g_string_replace(wanted, "-", "", 0);
    g_string_replace(wanted, "_", "", 0);
    for (guint i = 0; sim_collective_names[i] != NULL; i++) {
        g_autoptr(GString) name = g_string_new(sim_collective_names[i]);
        g_string_replace(name, "_", "", 0);
        *collective = (SimCollective)i;
        if (g_string_equal(name, wanted))
            return TRUE;
    }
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
    double size_bytes = 0;
    if (!sim_parse_quantity(options.size, SIM_UNIT_BYTES, &size_bytes) || size_bytes < 1 ||
        size_bytes > 1e15)
        return sim_refuse(
            error, "--bytes: \"%s\" is not valid; give a size from 1 B to 1 PB, such as 100MB",
            options.size);
    table->sizes_bytes[table->n_sizes++] = llround(size_bytes);
    return TRUE;
}

static double algorithm_bytes_per_s(const Table *table, guint row)
{
    return (double)table->sizes_bytes[row] / table->times_s[row];
}

static double bus_bytes_per_s(const Table *table, guint row)
{
    return algorithm_bytes_per_s(table, row) * sim_bus_factor(table->collective, table->n_ranks);
}

static void print_text(const Table *table, const SimPlatform *platform)
{
    printf("# %s\n# %s over %s devices of %s: %s\n#\n", PACKAGE_STRING,
           sim_collective_names[table->collective], sim_format_count(table->n_ranks).text,
           platform->name, platform->network);
    printf("#%13s%14s%10s%10s\n#%13s%14s%10s%10s\n", "size", "time", "algbw", "busbw", "(B)",
           "(us)", "(GB/s)", "(GB/s)");
    for (guint row = 0; row < table->n_sizes; row++)
        printf("%14" PRId64 "%14.2f%10.2f%10.2f\n", table->sizes_bytes[row],
               table->times_s[row] * 1e6, algorithm_bytes_per_s(table, row) / 1e9,
               bus_bytes_per_s(table, row) / 1e9);
}

static void add_row(cJSON *object, const Table *table, guint row)
{
    cJSON_AddNumberToObject(object, "bytes", (double)table->sizes_bytes[row]);
    cJSON_AddNumberToObject(object, "time_s", table->times_s[row]);
    cJSON_AddNumberToObject(object, "algbw_bytes_per_s", algorithm_bytes_per_s(table, row));
    cJSON_AddNumberToObject(object, "busbw_bytes_per_s", bus_bytes_per_s(table, row));
}

static cJSON *to_json(const Table *table, const SimPlatform *platform)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "op", sim_collective_names[table->collective]);
    cJSON_AddStringToObject(root, "platform", platform->name);
    cJSON_AddNumberToObject(root, "devices", table->n_ranks);
    if (options.size != NULL) {
        add_row(root, table, 0);
        return root;
    }
    cJSON *rows = cJSON_AddArrayToObject(root, "results");
    for (guint row = 0; row < table->n_sizes; row++)
        add_row(cli_append_object(rows), table, row);
    return root;
}

static gboolean run(CliArguments *arguments, GError **error)
{
    Table table = {0};
    gint64 n_devices = 0;
    if (!parse_collective(arguments, &table.collective, error) || !choose_sizes(&table, error) ||
        (options.devices != NULL &&
         !cli_parse_count("--devices", options.devices, 2, SIM_MAX_DEVICES, &n_devices, error)))
        return FALSE;

    SimSources sources = {.platform = arguments->sources.platform,
                          .assignments = arguments->sources.assignments};
    g_autoptr(SimWorkload) workload = sim_workload_load_platform(&sources, error);
    g_autoptr(SimPlatform) platform =
        workload != NULL
            ? sim_platform_open(&workload->platform, (guint)n_devices, workload->notes, error)
            : NULL;
    if (platform == NULL)
        return FALSE;
    table.n_ranks = platform->n_devices;
    if (table.n_ranks < 2)
        return sim_refuse(error, "%s: has one device; a collective needs two or more",
                          platform->name);
    if (!sim_probe_collective(platform, table.collective, table.sizes_bytes, table.n_sizes,
                              table.times_s, error))
        return FALSE;

    if (arguments->wants_json) {
        cJSON *root = to_json(&table, platform);
        cli_add_notes(root, workload->notes);
        cli_print_json(root);
    } else {
        print_text(&table, platform);
        cli_print_notes(workload->notes);
    }
    return TRUE;
}

static const GOptionEntry entries[] = {
    {"devices", 0, 0, G_OPTION_ARG_FILENAME, &options.devices, "The size of the group", "N"},
    {"bytes", 0, 0, G_OPTION_ARG_FILENAME, &options.size,
     "One size, as nccl-tests counts it; 1 KiB to 8 GiB if absent", "SIZE"},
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
