/* The result of `calibrate` with a cluster's files: a machine that is wired as they say, and whose
 * links are fitted to its logs of nccl-tests. */
#include "core/error.h"
#include "core/integers.h"
#include "fit/cluster_files.h"
#include "fit/link_fit.h"
#include "fit/nccl_tables.h"
#include "fit/results.h"
#include "input/load.h"
#include "platform/allocation.h"
#include "platform/fabric/cluster.h"
#include "platform/fabric/fabric.h"
#include "platform/open.h"
#include "platform/xml/export.h"
#include "study/result/result.h"

static gboolean read_logs(const GPtrArray *paths, const SimLogOptions *options, GPtrArray *tables,
                          GPtrArray *notes, GError **error)
{
    SimCollective collective;
    if (options->collective != NULL && !sim_find_collective(options->collective, &collective)) {
        g_autofree char *choices = sim_describe_choices(options->collective, sim_collective_names);
        return sim_refuse(error, "--collective: \"%s\" is not valid; %s", options->collective,
                          choices);
    }
    if (paths->len == 0 && (options->collective != NULL || options->n_ranks > 0))
        return sim_refuse(error, "--collective and --ranks describe logs of nccl-tests; add the "
                                 "logs, or remove them");
    for (guint i = 0; i < paths->len; i++) {
        if (!sim_nccl_log_read(paths->pdata[i], tables, notes, error))
            return FALSE;
    }
    SimNcclHints hints = {options->collective != NULL ? &collective : NULL,
                          (guint)options->n_ranks};
    for (guint i = 0; i < tables->len; i++) {
        if (!sim_nccl_identify(tables->pdata[i], &hints, notes, error))
            return FALSE;
    }
    return TRUE;
}

/* The platform that the user names, or else the one for the logs' device. Only logs, with no other
 * file, must name theirs. */
static gboolean choose_platform(SimPlatformRequest *request, const GPtrArray *tables,
                                GPtrArray *notes, GError **error)
{
    const char *found = NULL;
    if (!sim_nccl_find_platform(tables, &found, error))
        return FALSE;
    if (sim_settings_is_given(request->settings, "platform.name")) {
        if (found != NULL && g_ascii_strcasecmp(found, request->name) != 0)
            sim_note(notes, "the logs' device is that of %s, but %s is used as asked", found,
                     request->name);
        return TRUE;
    }
    const SimNcclTable *first = tables->len > 0 ? tables->pdata[0] : NULL;
    gboolean has_other_files = request->node_topology != NULL || sim_names_nodes(request);
    if (found == NULL && first != NULL && (first->device_name != NULL || !has_other_files))
        return sim_refuse(error,
                          "%s: %s%s; name the nearest machine with --platform, such as dgx-h100 "
                          "or a JSON file like the catalogue's, and correct its device with --set "
                          "platform.device.KEY=VALUE",
                          first->origin,
                          first->device_name != NULL ? "the catalogue has no "
                                                     : "the log does not name its device",
                          first->device_name != NULL ? first->device_name : "");
    request->name = found != NULL ? found : sim_assume_platform(request, notes, error);
    return request->name != NULL;
}

/* A test on one node may have used only part of it. */
static guint choose_node_devices(const GPtrArray *tables, guint usual, GPtrArray *notes)
{
    guint most = 0;
    gboolean has_several_nodes = FALSE;
    for (guint i = 0; i < tables->len; i++) {
        const SimNcclTable *table = tables->pdata[i];
        most = MAX(most, table->node_devices);
        has_several_nodes |= table->node_devices > 0 && table->node_devices < table->n_ranks;
    }
    guint chosen = has_several_nodes ? most : MAX(most, usual);
    if (chosen != usual)
        sim_note(notes, "a node has %u devices, as in the logs; --node-devices overrides that",
                 chosen);
    return chosen;
}

static gboolean set_node_size(SimMachineSpec *spec, guint given, const GPtrArray *tables,
                              GPtrArray *notes, GError **error)
{
    guint node_devices =
        given > 0 ? given : choose_node_devices(tables, (guint)spec->node_devices, notes);
    for (guint i = 0; i < tables->len; i++) {
        SimNcclTable *table = tables->pdata[i];
        if (table->node_devices > MIN(node_devices, SIM_MAX_NODE_DEVICES))
            return sim_refuse(error,
                              "%s: has %u ranks on one host, more than a node has devices; "
                              "correct --node-devices, the matrix or the log",
                              table->origin, table->node_devices);
        if (table->node_devices == 0 && given == 0)
            sim_note(notes,
                     "%s does not say where its ranks ran, so %u to a node are assumed; "
                     "--node-devices overrides that",
                     table->origin, node_devices);
        table->node_devices = table->node_devices > 0 ? table->node_devices : node_devices;
    }
    sim_resize_nodes(spec, node_devices);
    return TRUE;
}

static gboolean load_machine(const SimPlatformRequest *request, guint node_devices,
                             const GPtrArray *tables, SimMachine *machine, GPtrArray *notes,
                             GError **error)
{
    const char *remedy =
        "calibrate starts from a GPU machine of the catalogue, or a JSON file like one";
    if (g_str_has_suffix(request->name, ".xml"))
        return sim_refuse(error, "--platform: %s is a SimGrid file; %s", request->name, remedy);
    if (!sim_machine_load(request, machine, notes, error))
        return FALSE;
    if (machine->spec.torus_axes > 0)
        return sim_refuse(error, "--platform: %s is a torus; %s", request->name, remedy);
    if (machine->spec.node.is_real) {
        if (node_devices > 0 && node_devices != machine->spec.node_devices)
            return sim_refuse(error, "--node-devices: %s has %u GPUs; remove the option",
                              request->node_topology, (guint)machine->spec.node_devices);
        node_devices = (guint)machine->spec.node_devices;
    }
    if (!set_node_size(&machine->spec, node_devices, tables, notes, error))
        return FALSE;
    if (request->node_bytes_per_s > 0) /* which is for the node at its new size */
        machine->spec.nics.bytes_per_s = request->node_bytes_per_s;
    return TRUE;
}

/* All the nodes that are named, or else the ranks of the largest log, or else one node. */
static gboolean count_devices(SimMachineSpec spec, const SimPlatformRequest *request,
                              const GPtrArray *tables, guint *n_devices, GPtrArray *notes,
                              GError **error)
{
    g_auto(SimSeating) seating = {0};
    if (sim_names_nodes(request)) {
        if (!sim_seat_ranks(&seating, &spec, request, 0, notes, error))
            return FALSE;
        *n_devices = seating.n_ranks;
    } else if (tables->len == 0) {
        *n_devices = (guint)spec.node_devices;
        sim_note(notes, "the platform has one node; --devices or a topology.conf gives it more");
    } else {
        for (guint i = 0; i < tables->len; i++)
            *n_devices = MAX(*n_devices, ((const SimNcclTable *)tables->pdata[i])->n_ranks);
    }
    return TRUE;
}

static void note_limits(const SimLinkFit *fit, const GPtrArray *tables, const SimPlatform *platform,
                        GPtrArray *notes)
{
    const SimMachineSpec *spec = &fit->machine.spec;
    gboolean has_network = FALSE;
    gboolean loads_nics = FALSE;
    for (guint i = 0; i < tables->len; i++) {
        const SimNcclTable *table = tables->pdata[i];
        has_network |= sim_crosses_network(spec, table);
        loads_nics |=
            sim_crosses_network(spec, table) &&
            (table->collective != SIM_ALL_REDUCE || table->n_ranks > 2 * spec->domain_devices);
    }
    if (has_network && !loads_nics)
        sim_note(notes, "an all-reduce on two nodes may not fill the NICs, so their rate is "
                        "uncertain; add a log of all_gather_perf");
    if (fit->error_after > 0.15)
        sim_warn(notes, "the rows fit badly, so do not trust this platform; check that the "
                        "logs come from one cluster, and --platform and --node-devices");
    if (!has_network && platform->n_devices > spec->domain_devices)
        sim_warn(notes, "no log crosses the network, so it is not calibrated; add one "
                        "from two nodes or more");
    sim_note(notes,
             "the logs say nothing of the device's compute and memory, of overlap or of the "
             "spine's oversubscription; these are as in %s and --set",
             platform->name);
}

static void add_table(cJSON *object, const SimNcclTable *table, const SimFittedRow *fitted)
{
    cJSON_AddStringToObject(object, "log", table->origin);
    cJSON_AddStringToObject(object, "op", sim_collective_names[table->collective]);
    cJSON_AddNumberToObject(object, "ranks", table->n_ranks);
    cJSON_AddNumberToObject(object, "nodes",
                            (double)sim_divide_up(table->n_ranks, table->node_devices));
    cJSON *rows = cJSON_AddArrayToObject(object, "rows");
    for (guint i = 0; i < table->rows->len; i++) {
        const SimNcclRow *row = &g_array_index(table->rows, SimNcclRow, i);
        cJSON *item = sim_append_object(rows);
        cJSON_AddNumberToObject(item, "bytes", (double)row->size_bytes);
        cJSON_AddNumberToObject(item, "measured_s", row->time_s);
        cJSON_AddNumberToObject(item, "before_s", fitted[i].before_s);
        cJSON_AddNumberToObject(item, "after_s", fitted[i].after_s);
        cJSON_AddNumberToObject(item, "error", fitted[i].after_s / row->time_s - 1);
        cJSON_AddStringToObject(item, "algorithm", fitted[i].algorithm);
    }
}

static void add_constant(cJSON *constants, const SimFittedConstant *constant)
{
    static const char *const states[] = {[SIM_CONSTANT_KEPT] = "kept",
                                         [SIM_CONSTANT_GIVEN] = "given",
                                         [SIM_CONSTANT_FITTED] = "fitted"};
    static const char *const units[] = {[SIM_UNIT_SECONDS] = "s", [SIM_UNIT_BYTES_PER_S] = "B/s"};
    cJSON *object = cJSON_AddObjectToObject(constants, constant->name);
    cJSON_AddStringToObject(object, "state", states[constant->state]);
    cJSON_AddNumberToObject(object, "before", constant->before);
    cJSON_AddNumberToObject(object, "after", constant->after);
    sim_add_text_if_known(object, "unit", units[constant->unit]);
}

static void add_fit(cJSON *root, const SimLinkFit *fit, const GPtrArray *tables)
{
    cJSON_AddNumberToObject(root, "rows", fit->rows->len);
    cJSON_AddNumberToObject(root, "error_before", fit->error_before);
    cJSON_AddNumberToObject(root, "error_after", fit->error_after);
    cJSON *constants = cJSON_AddObjectToObject(root, "constants");
    for (guint i = 0; i < fit->constants->len; i++)
        add_constant(constants, &g_array_index(fit->constants, SimFittedConstant, i));
    cJSON *list = cJSON_AddArrayToObject(root, "tables");
    const SimFittedRow *fitted = (const SimFittedRow *)fit->rows->data;
    for (guint i = 0; i < tables->len; i++) {
        const SimNcclTable *table = tables->pdata[i];
        add_table(sim_append_object(list), table, fitted);
        fitted += table->rows->len;
    }
}

static cJSON *describe(const SimPlatform *platform, const char *xml_path)
{
    cJSON *root = sim_result_new();
    cJSON_AddStringToObject(root, "platform", xml_path);
    cJSON_AddStringToObject(root, "based_on", platform->name);
    cJSON_AddStringToObject(root, "device", sim_platform_device(platform, 0)->name);
    cJSON_AddNumberToObject(root, "devices", platform->n_devices);
    cJSON_AddNumberToObject(root, "node_devices", (double)platform->fabric->spec.node_devices);
    cJSON_AddStringToObject(root, "network", platform->network);
    return root;
}

/* Fits @machine to @tables, if there are any, and writes it with @n_devices. */
static cJSON *write_platform(const SimMachine *machine, const SimPlatformRequest *request,
                             const GPtrArray *tables, guint n_devices, const char *xml_path,
                             GPtrArray *notes, GError **error)
{
    g_autoptr(SimLinkFit) fit = NULL;
    if (tables->len > 0 && (fit = sim_fit_links(machine, request, tables, error)) == NULL)
        return NULL;
    g_autoptr(SimPlatform) platform =
        sim_platform_build(fit != NULL ? &fit->machine : machine, request, n_devices, notes, error);
    if (platform == NULL)
        return NULL;
    g_autoptr(cJSON) root = describe(platform, xml_path);
    if (!sim_describe_cluster(root, request, &platform->fabric->spec, notes, error) ||
        !sim_platform_export(platform, xml_path, error))
        return NULL;
    if (fit != NULL) {
        add_fit(root, fit, tables);
        note_limits(fit, tables, platform, notes);
    } else {
        sim_note(notes, "with no log of nccl-tests, rates and latencies are as in %s and --set",
                 platform->name);
    }
    sim_result_add_notes(root, notes);
    return g_steal_pointer(&root);
}

cJSON *sim_link_fit_result(const SimSources *sources, const SimLogOptions *options,
                           const char *xml_path, GError **error)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(sim_nccl_table_free);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_auto(SimClusterFiles) files = {0};
    if (!sim_sort_cluster_files(sources->files, &files, error) ||
        !read_logs(files.logs, options, tables, notes, error))
        return NULL;
    g_autoptr(SimWorkload) workload = sim_workload_load_platform(
        &(SimSources){.platform = sources->platform, .assignments = sources->assignments}, error);
    if (workload == NULL || !sim_set_cluster_keys(&files, workload, error))
        return NULL;
    SimPlatformRequest *request = &workload->platform;
    SimMachine machine;
    guint n_devices = (guint)options->n_devices;
    if (!choose_platform(request, tables, notes, error) ||
        !load_machine(request, (guint)options->node_devices, tables, &machine, notes, error) ||
        (n_devices == 0 && !count_devices(machine.spec, request, tables, &n_devices, notes, error)))
        return NULL;
    return write_platform(&machine, request, tables, n_devices, xml_path, notes, error);
}
