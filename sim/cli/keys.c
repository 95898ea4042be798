#include <stdio.h>

#include "cli/command.h"
#include "core/io/catalogue.h"
#include "core/job/device.h"
#include "input/faults.h"
#include "input/kinds/kinds.h"
#include "input/schema.h"

static void print_keys(const SimKey *keys, const char *prefix)
{
    for (const SimKey *key = keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(prefix, key->name, NULL);
        g_autofree char *choices =
            key->choices != NULL ? g_strjoinv(", ", (char **)key->choices) : NULL;
        printf("  %-29s %s", name, key->help);
        if (choices != NULL)
            printf(" (%s)", choices);
        if (key->fallback != NULL || key->is_required)
            printf(" [%s]", key->is_required ? "required" : key->fallback);
        printf("\n");
    }
}

static void add_keys(cJSON *list, const SimKey *keys, const char *prefix)
{
    for (const SimKey *key = keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(prefix, key->name, NULL);
        cJSON *object = cli_append_object(list);
        cJSON_AddStringToObject(object, "name", name);
        cJSON_AddStringToObject(object, "help", key->help);
        cJSON_AddBoolToObject(object, "required", key->is_required);
        if (key->fallback != NULL)
            cJSON_AddItemToObject(object, "default", sim_parse_bare_value(key->fallback));
        if (key->choices != NULL)
            cJSON_AddItemToObject(
                object, "choices",
                cJSON_CreateStringArray(key->choices, (int)g_strv_length((char **)key->choices)));
    }
}

static gboolean run(CliArguments *arguments, GError **error)
{
    if (cli_count_operands(arguments) > 0)
        return sim_refuse(error, "%s: `shardsim keys` takes no operand; remove it",
                          arguments->sources.files[0]);
    if (arguments->wants_json) {
        cJSON *root = cJSON_CreateObject();
        cJSON *list = cJSON_AddArrayToObject(root, "keys");
        add_keys(list, sim_workload_keys, "");
        for (const SimInputKind *const *kind = sim_input_kinds; *kind != NULL; kind++)
            add_keys(list, (*kind)->keys, "");
        add_keys(list, sim_fault_keys, "faults.");
        add_keys(list, sim_device_keys, SIM_DEVICE_PREFIX);
        cli_add_catalogue(root, "models", SIM_CATALOGUE_MODELS);
        cli_add_catalogue(root, "frameworks", SIM_CATALOGUE_FRAMEWORKS);
        cli_print_json(root);
        return TRUE;
    }
    printf("Workload keys, with [defaults] that a framework may change\n");
    print_keys(sim_workload_keys, "");
    for (const SimInputKind *const *kind = sim_input_kinds; *kind != NULL; kind++) {
        g_autofree char *shared = g_strjoinv(", ", (char **)(*kind)->shared_keys);
        printf("\nKeys of %s, which also takes %s\n", (*kind)->title,
               *shared != '\0' ? shared : "platform");
        print_keys((*kind)->keys, "");
    }
    printf("\nKeys of a fault\n");
    print_keys(sim_fault_keys, "");
    printf(
        "\nDevice keys: under platform.device in a workload, or as properties in a SimGrid file\n");
    print_keys(sim_device_keys, "");
    cli_print_catalogue("\nModels", SIM_CATALOGUE_MODELS);
    cli_print_catalogue("\nFrameworks", SIM_CATALOGUE_FRAMEWORKS);
    return TRUE;
}

const CliCommand cli_keys = {
    .name = "keys",
    .summary = "List the keys of a workload, the models and the frameworks",
    .example = "| grep fsdp",
    .run = run,
};
