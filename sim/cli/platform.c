#include "platform/platform.h"

#include <stdio.h>

#include "cli/command.h"
#include "core/io/catalogue.h"
#include "input/load.h"
#include "platform/export.h"

static struct {
    char *devices, *output_path;
} options;

static void print_quantity(const char *label, double value, SimUnit unit)
{
    if (value > 0)
        printf("  %-18s%s\n", label, sim_format(value, unit).text);
}

static guint count_devices(const SimPlatform *platform, guint kind)
{
    guint count = 0;
    for (guint rank = 0; rank < platform->n_devices; rank++)
        count += platform->places[rank].device == kind;
    return count;
}

static void print_text(const SimPlatform *platform)
{
    printf("%s: %s\n", platform->name, platform->network);
    for (guint kind = 0; kind < platform->devices->len; kind++) {
        const SimDevice *device = &g_array_index(platform->devices, SimDevice, kind);
        printf("\n%s x %s\n", sim_format_count(count_devices(platform, kind)).text, device->name);
        print_quantity("bf16 peak", device->flops_per_s, SIM_UNIT_FLOPS_PER_S);
        print_quantity("fp8 peak", device->fp8_flops_per_s, SIM_UNIT_FLOPS_PER_S);
        print_quantity("fp32 peak", device->fp32_flops_per_s, SIM_UNIT_FLOPS_PER_S);
        print_quantity("memory", device->memory_bytes, SIM_UNIT_BYTES);
        print_quantity("memory bandwidth", device->memory_bytes_per_s, SIM_UNIT_BYTES_PER_S);
        print_quantity("power limit", device->power_limit_w, SIM_UNIT_WATTS);
    }
    if (options.output_path != NULL)
        printf("\nWrote %s\n", options.output_path);
}

static cJSON *to_json(const SimPlatform *platform)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "platform", platform->name);
    cJSON_AddNumberToObject(root, "devices", platform->n_devices);
    cJSON_AddStringToObject(root, "network", platform->network);
    cJSON *kinds = cJSON_AddArrayToObject(root, "device_kinds");
    for (guint kind = 0; kind < platform->devices->len; kind++) {
        const SimDevice *device = &g_array_index(platform->devices, SimDevice, kind);
        cJSON *object = cli_append_object(kinds);
        cJSON_AddStringToObject(object, "name", device->name);
        cJSON_AddNumberToObject(object, "count", count_devices(platform, kind));
        cli_add_if_known(object, "flops_per_s", device->flops_per_s);
        cli_add_if_known(object, "fp8_flops_per_s", device->fp8_flops_per_s);
        cli_add_if_known(object, "fp32_flops_per_s", device->fp32_flops_per_s);
        cli_add_if_known(object, "memory_bytes", device->memory_bytes);
        cli_add_if_known(object, "memory_bytes_per_s", device->memory_bytes_per_s);
    }
    return root;
}

static void list_catalogue(gboolean wants_json)
{
    if (!wants_json) {
        cli_print_catalogue("Platforms", SIM_CATALOGUE_PLATFORMS);
        return;
    }
    cJSON *root = cJSON_CreateObject();
    cli_add_catalogue(root, "platforms", SIM_CATALOGUE_PLATFORMS);
    cli_print_json(root);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    SimSources sources = {.platform = arguments->sources.platform,
                          .assignments = arguments->sources.assignments};
    guint n_names = cli_count_operands(arguments) + (sources.platform != NULL);
    if (n_names == 0 && options.output_path == NULL && options.devices == NULL &&
        sources.assignments == NULL) {
        list_catalogue(arguments->wants_json);
        return TRUE;
    }
    if (n_names > 1)
        return sim_refuse(error, "name one platform; `shardsim platform` lists them");
    sources.platform =
        cli_count_operands(arguments) > 0 ? arguments->sources.files[0] : sources.platform;

    gint64 n_devices = 0;
    if (options.devices != NULL &&
        !cli_parse_count("--devices", options.devices, 1, SIM_MAX_DEVICES, &n_devices, error))
        return FALSE;
    g_autoptr(SimWorkload) workload = sim_workload_load_platform(&sources, error);
    g_autoptr(SimPlatform) platform =
        workload != NULL
            ? sim_platform_open(&workload->platform, (guint)n_devices, workload->notes, error)
            : NULL;
    if (platform == NULL ||
        (options.output_path != NULL && !sim_platform_export(platform, options.output_path, error)))
        return FALSE;

    if (arguments->wants_json) {
        cJSON *root = to_json(platform);
        cli_add_notes(root, workload->notes);
        cli_print_json(root);
    } else {
        print_text(platform);
        cli_print_notes(workload->notes);
    }
    return TRUE;
}

static const GOptionEntry entries[] = {
    {"devices", 0, 0, G_OPTION_ARG_FILENAME, &options.devices, "The size of the machine", "N"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output_path, "Write it as a SimGrid file",
     "FILE.xml"},
    {0},
};

const CliCommand cli_platform = {
    .name = "platform",
    .operands = "[NAME|FILE.xml]",
    .summary = "List the platforms, describe one, or write it as SimGrid XML",
    .example = "dgx-h100 --devices 64 --set platform.node_bandwidth=1600Gbps -o cluster.xml",
    .takes_platform = TRUE,
    .options = entries,
    .run = run,
};
