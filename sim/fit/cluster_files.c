#include "fit/cluster_files.h"

#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "input/formats/gpu_matrix.h"
#include "input/formats/host_list.h"
#include "input/formats/nccl_log.h"
#include "input/formats/switch_tree.h"

enum { A100_PORTS = 12, H100_PORTS = 18 };

/* A few words of prose would pass for names, so the first must have a number or slots. A file with
 * "slots=" counts even if it is malformed, so that the message names the line. */
static gboolean is_host_file(const char *text, const char *path)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) nodes = sim_host_file_parse(text, path, notes, NULL);
    const SimListedNode *first = nodes != NULL ? &g_array_index(nodes, SimListedNode, 0) : NULL;
    return first != NULL ? first->n_slots > 0 || strpbrk(first->name, G_CSET_DIGITS) != NULL
                         : strstr(text, " slots=") != NULL;
}

static gboolean keep_path(const char **kept, const char *path, const char *kind, GError **error)
{
    if (*kept != NULL)
        return sim_refuse(error, "%s: is %s, and so is %s; give one of them", path, kind, *kept);
    *kept = path;
    return TRUE;
}

/* A job's log may show the matrix before its tests. A pipe can be read only once, as a log. */
static gboolean sort_file(char *path, SimClusterFiles *files, GError **error)
{
    gboolean can_read_twice =
        g_str_equal(path, SIM_STDIN) || g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GString) text =
        can_read_twice ? sim_file_load(path, SIM_MAX_LOG_MIB, error) : g_string_new("");
    if (text == NULL)
        return FALSE;
    gboolean has_matrix = sim_has_gpu_matrix(text->str);
    if (has_matrix && !keep_path(&files->node_topology, path, "a matrix of nvidia-smi", error))
        return FALSE;
    if (strstr(text->str, "busbw") == NULL) {
        if (sim_is_switch_tree(text->str))
            return keep_path(&files->switches, path, "a topology.conf", error);
        if (has_matrix)
            return TRUE;
        if (is_host_file(text->str, path))
            return keep_path(&files->hostfile, path, "a host file", error);
    }
    g_ptr_array_add(files->logs, path);
    return TRUE;
}

gboolean sim_sort_cluster_files(char **paths, SimClusterFiles *files, GError **error)
{
    files->logs = g_ptr_array_new();
    for (; *paths != NULL; paths++) {
        if (!sort_file(*paths, files, error))
            return FALSE;
    }
    return TRUE;
}

void sim_cluster_files_clear(SimClusterFiles *files)
{
    g_clear_pointer(&files->logs, g_ptr_array_unref);
}

static gboolean set_key(SimWorkload *workload, const char *key, const char **field,
                        const char *path, GError **error)
{
    if (path == NULL)
        return TRUE;
    if (*field != NULL)
        return sim_settings_refuse(workload->settings, key, error,
                                   "%s gives that too; remove one of them", path);
    g_autoptr(cJSON) value = cJSON_CreateString(*field = path);
    sim_settings_put(workload->settings, key, value, path);
    return TRUE;
}

gboolean sim_set_cluster_keys(const SimClusterFiles *files, SimWorkload *workload, GError **error)
{
    SimPlatformRequest *request = &workload->platform;
    return set_key(workload, "platform.node_topology", &request->node_topology,
                   files->node_topology, error) &&
           set_key(workload, "platform.switches", &request->switches, files->switches, error) &&
           set_key(workload, "platform.hostfile", &request->hostfile, files->hostfile, error);
}

const char *sim_assume_platform(const SimPlatformRequest *request, GPtrArray *notes, GError **error)
{
    SimGpuMatrix matrix = {0};
    if (request->node_topology != NULL &&
        !sim_gpu_matrix_load(request->node_topology, &matrix, notes, error))
        return NULL;
    gboolean is_a100 = sim_gpu_matrix_count_links(&matrix, H100_PORTS) == A100_PORTS;
    const char *name = is_a100 ? "dgx-a100-80gb" : request->name;
    sim_warn(notes, "no file names the device, so that of %s is assumed%s; give --platform", name,
             is_a100 ? ", which has 12 NVLinks too" : "");
    return name;
}

static void append_number(cJSON *list, guint number)
{
    cJSON_AddItemToArray(list, cJSON_CreateNumber(number));
}

/* Lists of GPUs, without those of fewer than @least. */
static void add_groups(cJSON *object, const char *key, const guint8 *group_of_gpu, guint n_gpus,
                       int least)
{
    cJSON *groups = cJSON_AddArrayToObject(object, key);
    for (guint group = 0; group < n_gpus; group++) {
        g_autoptr(cJSON) members = cJSON_CreateArray();
        for (guint gpu = 0; gpu < n_gpus; gpu++) {
            if (group_of_gpu[gpu] == group)
                append_number(members, gpu);
        }
        if (cJSON_GetArraySize(members) >= least)
            cJSON_AddItemToArray(groups, g_steal_pointer(&members));
    }
}

static gboolean have_nvlink(const SimGpuMatrix *matrix, guint a, guint b)
{
    return matrix->n_links[a][b] > 0;
}

static void add_nvlinks(cJSON *object, const SimGpuMatrix *matrix)
{
    guint8 groups[SIM_MAX_MATRIX_GPUS];
    sim_gpu_matrix_group(matrix, have_nvlink, groups);
    add_groups(object, "nvlink_groups", groups, matrix->n_gpus, 2);
    cJSON *counts = cJSON_AddArrayToObject(object, "nvlinks_between_peers");
    for (int n_links = 1; n_links <= G_MAXUINT8; n_links++) {
        if (memchr(matrix->n_links, n_links, sizeof matrix->n_links) != NULL)
            append_number(counts, (guint)n_links);
    }
}

static void add_matrix(cJSON *object, const SimGpuMatrix *matrix, const SimMachineSpec *spec)
{
    cJSON_AddNumberToObject(object, "gpus", matrix->n_gpus);
    add_nvlinks(object, matrix);
    cJSON_AddStringToObject(object, "scale_up", sim_scale_up_names[spec->scale_up_kind]);
    if (spec->scale_up_kind != SIM_SCALE_UP_PCIE)
        cJSON_AddNumberToObject(object, "scale_up_bytes_per_s", spec->scale_up.bytes_per_s);
    cJSON_AddNumberToObject(object, "nics", matrix->n_nics);
    cJSON_AddNumberToObject(object, "nics_used", (double)spec->node_nics);
    cJSON_AddNumberToObject(object, "cpu_affinity_groups", matrix->n_affinities);
    add_groups(object, "nic_groups", spec->node.nic, matrix->n_gpus, 2);
    add_groups(object, "pcie_switch_groups", spec->node.pcie_switch, matrix->n_gpus, 2);
    add_groups(object, "socket_groups", spec->node.socket, matrix->n_gpus, 1);
}

static void add_tree(cJSON *object, const SimSwitchTree *tree)
{
    cJSON_AddNumberToObject(object, "leaves", tree->leaves->len);
    cJSON *names = cJSON_AddArrayToObject(object, "leaf_names");
    cJSON *sizes = cJSON_AddArrayToObject(object, "nodes_per_leaf");
    for (guint i = 0; i < tree->leaves->len; i++) {
        const SimLeafSwitch *leaf = &g_array_index(tree->leaves, SimLeafSwitch, i);
        cJSON_AddItemToArray(names, cJSON_CreateString(leaf->name));
        append_number(sizes, leaf->n_listed);
    }
    cJSON_AddNumberToObject(object, "levels", tree->n_levels);
    cJSON_AddNumberToObject(object, "spine_groups", tree->n_groups);
    cJSON_AddNumberToObject(object, "distinct_nodes", tree->n_nodes);
}

static cJSON *add_file(cJSON *result, const char *key, const char *path)
{
    cJSON *object = cJSON_AddObjectToObject(result, key);
    cJSON_AddStringToObject(object, "file", path);
    return object;
}

gboolean sim_describe_cluster(cJSON *result, const SimPlatformRequest *request,
                              const SimMachineSpec *spec, GPtrArray *notes, GError **error)
{
    if (request->node_topology != NULL) {
        SimGpuMatrix matrix;
        if (!sim_gpu_matrix_load(request->node_topology, &matrix, notes, error))
            return FALSE;
        add_matrix(add_file(result, "node_topology", request->node_topology), &matrix, spec);
    }
    if (request->switches != NULL) {
        g_autoptr(SimSwitchTree) tree = sim_switch_tree_load(request->switches, notes, error);
        if (tree == NULL)
            return FALSE;
        add_tree(add_file(result, "switches", request->switches), tree);
    }
    if (request->hostfile != NULL)
        add_file(result, "hostfile", request->hostfile);
    return TRUE;
}
