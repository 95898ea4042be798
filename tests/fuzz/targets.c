/* libFuzzer's entry to each reader of users' files. SHARDSIM_FUZZ names a row of the table below;
 * tests/fuzz/run builds this file and starts it in a scratch folder. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "cost/kernel_table.h"
#include "fit/measured_runs.h"
#include "fit/nccl_tables.h"
#include "input/formats/gpu_matrix.h"
#include "input/formats/host_list.h"
#include "input/formats/kernel_list.h"
#include "input/formats/switch_tree.h"
#include "input/load.h"
#include "platform/open.h"
#include "trace/import.h"
#include "trace/schedule_file.h"

#define INPUT "input"

/* Parts one input into several files, or into a file and lines for --set. */
static const char divider[] = "\n@@@@\n";

static void save(const char *path, const char *bytes, gsize size_bytes)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL || fwrite(bytes, 1, size_bytes, file) != size_bytes || fclose(file) != 0)
        g_error("cannot write %s", path);
}

static gsize first_part_bytes(const char *bytes, gsize size_bytes)
{
    const char *end = memmem(bytes, size_bytes, divider, strlen(divider));
    return end != NULL ? (gsize)(end - bytes) : size_bytes;
}

/* A path that the input names must stay inside the scratch folder. */
static void confine_paths(GString *input)
{
    for (char *at = input->str; at < input->str + input->len; at++) {
        gboolean starts_word = at == input->str || !(g_ascii_isalnum(at[-1]) || at[-1] == '<');
        if ((at[0] == '/' && starts_word && g_ascii_isalpha(at[1])) ||
            (at[0] == '.' && at[1] == '.'))
            *at = '_';
    }
}

static void read_workload(GString *input, G_GNUC_UNUSED GPtrArray *notes, GError **error)
{
    confine_paths(input);
    gsize file_bytes = first_part_bytes(input->str, input->len);
    save(INPUT, input->str, file_bytes);
    g_auto(GStrv) assignments = g_strsplit(
        file_bytes < input->len ? input->str + file_bytes + strlen(divider) : "", "\n", 0);
    SimSources sources = {(char *[]){INPUT, NULL}, .assignments = assignments};
    cJSON_Delete(sim_workload_resolve(&sources, notes, error));
}

static void read_nccl_log(GString *input, GPtrArray *notes, GError **error)
{
    save(INPUT, input->str, input->len);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(sim_nccl_table_free);
    gboolean is_read = sim_nccl_log_read(INPUT, tables, notes, error);
    for (guint i = 0; is_read && i < tables->len; i++)
        is_read = sim_nccl_identify(tables->pdata[i], &(SimNcclHints){0}, notes, error);
    if (is_read)
        sim_nccl_find_platform(tables, &(const char *){NULL}, error);
}

static void read_tables(GString *input, GPtrArray *notes, GError **error)
{
    save(INPUT, input->str, input->len);
    g_autoptr(GPtrArray) runs = sim_measured_runs_load((char *[]){INPUT, NULL}, notes, error);
    g_autoptr(GArray) kernels = g_array_new(FALSE, FALSE, sizeof(SimKernel));
    sim_kernel_list_load(INPUT, &(SimKernelFields){0}, kernels, NULL);
}

static void read_traces(GString *input, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (gsize start = 0; start <= input->len && paths->len < 4;) {
        gsize size_bytes = first_part_bytes(input->str + start, input->len - start);
        g_ptr_array_add(paths, g_strdup_printf("trace.%u.et", paths->len));
        save(paths->pdata[paths->len - 1], input->str + start, size_bytes);
        start += size_bytes + strlen(divider);
    }
    g_autoptr(SimSettings) settings = sim_settings_new(INPUT);
    SimPlatformRequest platform = {.name = "dgx-h100", .settings = settings};
    SimImportRequest request = {paths, -1, input->len % 2 == 1, notes, 0, &platform};
    g_autoptr(SimImport) import = sim_import(&request, error);
}

/* A schedule's first line ends with the checksum of the rest, which no fuzzer would guess. */
static void mend_checksum(GString *input)
{
    enum { N_DIGITS = 64 };
    char *line_end = memchr(input->str, '\n', input->len);
    if (line_end == NULL || line_end < input->str + N_DIGITS)
        return;
    g_autofree char *checksum = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (guchar *)line_end + 1, input->len - (gsize)(line_end + 1 - input->str));
    memcpy(line_end - N_DIGITS, checksum, N_DIGITS);
}

static void read_replay_files(GString *input, G_GNUC_UNUSED GPtrArray *notes, GError **error)
{
    mend_checksum(input);
    save(INPUT, input->str, input->len);
    g_autoptr(SimSchedule) schedule = sim_schedule_load(INPUT, error);
    g_autoptr(SimKernelTable) table = sim_kernel_table_load(INPUT, &(SimKernelSource){0}, NULL);
}

/* Opens the platform, and routes both ways between its first and last ranks. */
static void route(const SimPlatformRequest *request, guint n_ranks, GPtrArray *notes,
                  GError **error)
{
    g_autoptr(SimPlatform) platform = sim_platform_open(request, n_ranks, notes, error);
    if (platform == NULL)
        return;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(SimEdge));
    g_array_append_vals(edges, (SimEdge[]){{0, n_ranks - 1, 1}, {n_ranks - 1, 0, 1}}, 2);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    sim_platform_route(platform, edges, &(SimRoutes){links, ends}, error);
}

static void read_platform(GString *input, GPtrArray *notes, GError **error)
{
    confine_paths(input);
    save(INPUT, input->str, input->len);
    g_autoptr(SimSettings) settings = sim_settings_new(INPUT);
    SimPlatformRequest request = {
        .name = INPUT, .settings = settings, .network.oversubscription = 1};
    route(&request, 2, notes, error);
}

/* Removes the first part of @input, and saves it under the name of @key, which it sets. Returns
 * that path, or NULL for an empty part. */
static const char *take_file(GString *input, const char *key, SimSettings *settings)
{
    gsize size_bytes = first_part_bytes(input->str, input->len);
    if (size_bytes > 0)
        save(key, input->str, size_bytes);
    g_string_erase(input, 0, (gssize)MIN(size_bytes + strlen(divider), input->len));
    if (size_bytes == 0)
        return NULL;
    g_autoptr(cJSON) value = cJSON_CreateString(key);
    sim_settings_put(settings, key, value, INPUT);
    return key;
}

/* The readers alone, which take far less time than opening a machine. */
static gboolean can_read_cluster(const SimPlatformRequest *request, GPtrArray *notes,
                                 GError **error)
{
    g_autoptr(SimSwitchTree) tree = NULL;
    g_autofree char *hosts = NULL;
    g_autoptr(GArray) in_file = NULL;
    g_autoptr(GArray) in_list = NULL;
    return (request->node_topology == NULL ||
            sim_gpu_matrix_load(request->node_topology, &(SimGpuMatrix){0}, notes, error)) &&
           (request->switches == NULL ||
            (tree = sim_switch_tree_load(request->switches, notes, error)) != NULL) &&
           (request->hostfile == NULL ||
            ((hosts = sim_text_load(request->hostfile, error)) != NULL &&
             (in_file = sim_host_file_parse(hosts, INPUT, notes, error)) != NULL)) &&
           (request->nodelist == NULL ||
            (in_list = sim_host_list_parse(request->nodelist, INPUT, notes, error)) != NULL);
}

/* The parts are a matrix of nvidia-smi, a topology.conf, a host file and a node list. */
static void read_cluster(GString *input, GPtrArray *notes, GError **error)
{
    guint n_ranks = 2U << input->len % 4;
    g_autoptr(SimSettings) settings = sim_settings_new(INPUT);
    SimPlatformRequest request = {
        .name = "dgx-h100", .settings = settings, .network.oversubscription = 1};
    request.node_topology = take_file(input, "platform.node_topology", settings);
    request.switches = take_file(input, "platform.switches", settings);
    request.hostfile = take_file(input, "platform.hostfile", settings);
    if (*input->str != '\0') {
        g_autoptr(cJSON) list = cJSON_CreateString(request.nodelist = input->str);
        sim_settings_put(settings, "platform.nodelist", list, INPUT);
    }
    if (can_read_cluster(&request, notes, error))
        route(&request, n_ranks, notes, error);
}

typedef struct {
    const char *name;
    void (*read)(GString *input, GPtrArray *notes, GError **error);
} Target;

/* Rows with one function differ in the seeds that tests/fuzz/run gives them. */
static const Target targets[] = {
    {"workload", read_workload},   /* ours, Hugging Face's, DeepSpeed's, PaddleNLP's, and --set */
    {"flags", read_workload},      /* launch scripts */
    {"recipes", read_workload},    /* YAML, TOML, and the recipes of training tools */
    {"nccl", read_nccl_log},       /* logs of nccl-tests */
    {"tables", read_tables},       /* measured runs, and lists of kernels */
    {"kineto", read_traces},       /* profiles, and our timelines */
    {"chakra", read_traces},       /* execution traces */
    {"replay", read_replay_files}, /* schedules, and kernel times */
    {"platform", read_platform},   /* SimGrid XML, and catalogue entries */
    {"cluster", read_cluster},     /* nvidia-smi's matrix, topology.conf, host files, node lists */
};

static const Target *find_target(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (g_strcmp0(targets[i].name, g_getenv("SHARDSIM_FUZZ")) == 0)
            return &targets[i];
    }
    g_error("set SHARDSIM_FUZZ to the name of a target");
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size_bytes)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(GString) input = g_string_new_len((const char *)bytes, (gssize)size_bytes);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    find_target()->read(input, notes, &error);
    if (error != NULL && !g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT))
        g_error("a failure, and no refusal: %s", error->message);
    return 0;
}
