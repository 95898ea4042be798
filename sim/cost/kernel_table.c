#include "cost/kernel_table.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/io/json.h"
#include "core/io/json_reader.h"

typedef struct {
    double total_s, count;
} Entry;

struct SimKernelTable {
    GTree *entries; /* a kernel's key, to its Entry */
};

/* Kernels of one shape differ in traffic if their operands' types do, or what is fused into them.
 */
static char *key_of(const SimKernel *kernel)
{
    return g_strdup_printf("%s%s, %" PRId64 " bytes", sim_kernel_describe(kernel).text,
                           kernel->is_backward ? " backward" : "", kernel->traffic_bytes);
}

static gint compare_keys(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return g_strcmp0(a, b);
}

SimKernelTable *sim_kernel_table_new(void)
{
    SimKernelTable *table = g_new(SimKernelTable, 1);
    table->entries = g_tree_new_full(compare_keys, NULL, g_free, g_free);
    return table;
}

void sim_kernel_table_free(SimKernelTable *table)
{
    g_tree_unref(table->entries);
    g_free(table);
}

static void add_entry(SimKernelTable *table, const char *key, double time_s)
{
    Entry *entry = g_tree_lookup(table->entries, key);
    if (entry == NULL) {
        entry = g_new0(Entry, 1);
        g_tree_insert(table->entries, g_strdup(key), entry);
    }
    entry->total_s += time_s;
    entry->count++;
}

void sim_kernel_table_add(SimKernelTable *table, const SimKernel *kernel, double time_s)
{
    g_autofree char *key = key_of(kernel);
    add_entry(table, key, MAX(time_s, 1e-9));
}

double sim_kernel_table_find_s(const SimKernelTable *table, const SimKernel *kernel)
{
    g_autofree char *key = key_of(kernel);
    const Entry *entry = g_tree_lookup(table->entries, key);
    return entry != NULL ? entry->total_s / entry->count : 0;
}

guint sim_kernel_table_size(const SimKernelTable *table)
{
    return (guint)g_tree_nnodes(table->entries);
}

guint sim_kernel_table_apply(const SimKernelTable *table, SimSchedule *schedule)
{
    g_autoptr(GHashTable) missing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < schedule->programs->len; i++) {
        const SimProgram *program = schedule->programs->pdata[i];
        for (guint index = 0; index < program->ops->len; index++) {
            SimOp *op = &g_array_index(program->ops, SimOp, index);
            if (op->kind != SIM_OP_KERNEL)
                continue;
            op->measured_s = sim_kernel_table_find_s(table, &op->kernel);
            if (op->measured_s == 0)
                g_hash_table_add(missing, key_of(&op->kernel));
        }
    }
    return g_hash_table_size(missing);
}

static gboolean add_to_object(gpointer key, gpointer value, gpointer object)
{
    const Entry *entry = value;
    cJSON_AddNumberToObject(object, key, entry->total_s / entry->count);
    return FALSE;
}

void sim_kernel_table_write(const SimKernelTable *table, SimKernelSource source, SimOutput *output)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", 1);
    cJSON_AddStringToObject(root, "device", source.device);
    if (source.only_precision != NULL)
        cJSON_AddStringToObject(root, "only_precision", source.only_precision);
    g_tree_foreach(table->entries, add_to_object, cJSON_AddObjectToObject(root, "kernel_times_s"));
    char *text = cJSON_Print(root);
    sim_output_printf(output, "%s\n", text);
    cJSON_free(text);
}

static gboolean read_entries(SimKernelTable *table, const cJSON *root, const char *path,
                             GError **error)
{
    const cJSON *times = sim_json_member(root, "kernel_times_s");
    if (!cJSON_IsObject(times))
        return sim_refuse(
            error, "%s: kernel_times_s: missing; write the file with `shardsim replay --solo`",
            path);
    if (sim_json_as_number(sim_json_member(root, "format")) != 1)
        return sim_refuse(
            error,
            "%s: format: this version reads format 1; write the file with `shardsim replay --solo`",
            path);
    for (const cJSON *time = times->child; time != NULL; time = time->next) {
        double time_s = sim_json_as_number(time);
        if (!(time_s > 0 && time_s < 1e6))
            return sim_refuse(error, "%s: %s: is not valid; give a time in seconds, above 0", path,
                              time->string);
        add_entry(table, time->string, time_s);
    }
    return TRUE;
}

SimKernelTable *sim_kernel_table_load(const char *path, SimKernelSource *source, GError **error)
{
    static const char *const members[] = {"format",         "device", "only_precision",
                                          "kernel_times_s", "about",  NULL};
    g_autoptr(cJSON) root = sim_json_load_object(path, error);
    g_autoptr(SimKernelTable) table = sim_kernel_table_new();
    if (root == NULL || !read_entries(table, root, path, error) ||
        !sim_json_check_members(root, members, path, "unknown key", error))
        return NULL;
    const char *device = sim_json_text(root, "device");
    source->device = g_intern_string(device != NULL ? device : "an unnamed device");
    source->only_precision = g_intern_string(sim_json_text(root, "only_precision"));
    return g_steal_pointer(&table);
}
