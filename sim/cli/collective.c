/* `shardsim collective` times collectives by themselves, over lists of groups and sizes. */
#include <math.h>

#include "cli/command.h"
#include "core/job/device.h"
#include "input/formats/nccl_log.h"
#include "input/workload.h"
#include "study/machine.h"

enum { MAX_SIZES = 512, MAX_TABLES = 256 };

static struct {
    const char *devices, *size, *algorithm, *protocol;
} options;

/* Empty text has one empty item. The caller frees the list. */
static GStrv split_list(const char *text)
{
    return *text != '\0' ? g_strsplit(text, ",", -1) : g_strdupv((char *[]){"", NULL});
}

static gboolean parse_collectives(const char *text, GArray *collectives, GError **error)
{
    g_auto(GStrv) names = split_list(text);
    g_array_set_size(collectives, g_strv_length(names));
    for (guint i = 0; i < collectives->len; i++) {
        if (!sim_find_collective(names[i], &g_array_index(collectives, SimCollective, i))) {
            g_autofree char *choices = sim_describe_choices(names[i], sim_collective_names);
            return sim_refuse(error, "name one collective; %s", choices);
        }
    }
    return TRUE;
}

static gboolean parse_group_sizes(GArray *group_sizes, GError **error)
{
    g_auto(GStrv) counts = options.devices != NULL ? split_list(options.devices) : NULL;
    g_array_set_size(group_sizes, counts != NULL ? g_strv_length(counts) : 1);
    for (guint i = 0; counts != NULL && counts[i] != NULL; i++) {
        if (!sim_parse_count("--devices", counts[i], 2, SIM_MAX_DEVICES,
                             &g_array_index(group_sizes, gint64, i), error))
            return FALSE;
    }
    return TRUE;
}

/* A later size with a leading 0 is most likely the tail of one such as 1,000. */
static gboolean parse_sizes(GArray *sizes_bytes, GError **error)
{
    if (options.size == NULL) {
        for (gint64 size_bytes = 1 << 10; size_bytes <= (gint64)1 << 33; size_bytes *= 2)
            g_array_append_val(sizes_bytes, size_bytes);
        return TRUE;
    }
    g_auto(GStrv) sizes = split_list(options.size);
    if (g_strv_length(sizes) > MAX_SIZES)
        return sim_refuse(error, "--bytes: give 1 to %d sizes, such as 1MB,100MB", MAX_SIZES);
    for (char **size = sizes; *size != NULL; size++) {
        double size_bytes = 0;
        if (!sim_parse_quantity(*size, SIM_UNIT_BYTES, &size_bytes) || size_bytes < 1 ||
            size_bytes > 1e15 || (size != sizes && **size == '0' && g_ascii_isdigit((*size)[1])))
            return sim_refuse(
                error, "--bytes: \"%s\" is not valid; give a size from 1 B to 1 PB, such as 100MB",
                *size);
        g_array_append_vals(sizes_bytes, &(gint64){llround(size_bytes)}, 1);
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

static gboolean run(CliArguments *arguments, GError **error)
{
    const char *names = cli_count_operands(arguments) == 1 ? arguments->sources.files[0] : "?";
    g_autoptr(GArray) collectives = g_array_new(FALSE, TRUE, sizeof(SimCollective));
    g_autoptr(GArray) group_sizes = g_array_new(FALSE, TRUE, sizeof(gint64));
    g_autoptr(GArray) sizes_bytes = g_array_new(FALSE, TRUE, sizeof(gint64));
    if (!parse_collectives(names, collectives, error) || !parse_group_sizes(group_sizes, error) ||
        !parse_sizes(sizes_bytes, error))
        return FALSE;
    if ((guint64)collectives->len * group_sizes->len > MAX_TABLES)
        return sim_refuse(error, "that is over %d tables; name fewer collectives or --devices",
                          MAX_TABLES);
    g_auto(GStrv) assignments = list_assignments(arguments);
    SimSources sources = arguments->sources;
    sources.assignments = assignments;
    SimCollectiveRequest request = {collectives, group_sizes, sizes_bytes};
    return cli_answer(arguments, sim_collective_result(&sources, &request, error),
                      sim_print_collectives);
}

static const SimOption table[] = {
    {"devices", "N,...", "The size of the group, or several", .text = &options.devices},
    {"bytes", "SIZE,...", "Sizes as nccl-tests counts them; 1 KiB to 8 GiB if absent",
     .text = &options.size},
    {"algorithm", "ring|tree|nvls", "Force one; the fastest if absent", .text = &options.algorithm},
    {"protocol", "simple|ll128|ll", "Likewise", .text = &options.protocol},
    {0},
};

const CliCommand cli_collective = {
    .name = "collective",
    .operands = "all_reduce|all_gather|reduce_scatter|all_to_all|broadcast|reduce|sendrecv",
    .summary = "Time one collective by itself, as nccl-tests prints it",
    .example = "all_reduce --platform dgx-h100 --devices 64 --bytes 1GB",
    .takes_platform = TRUE,
    .simulates = TRUE,
    .options = table,
    .run = run,
};
