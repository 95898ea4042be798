#include "input/kinds/dlrm_tables.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/job/keys.h"

enum { MAX_TABLES = 4096 };

static const double max_elements = 1e16;

typedef struct {
    SimTable table;
    gint64 count;
    SimSettings *settings; /* of this entry alone */
    char *prefix;          /* of its keys there */
} Entry;

#define KEY(field, kind) #field, SIM_KEY_##kind, offsetof(Entry, table.field)

static const SimKey keys[] = {
    {KEY(name, TEXT), .help = "its name"},
    {KEY(rows, COUNT), .help = "embeddings in the table", .min = 1, .max = 1e12,
     .is_required = TRUE},
    {KEY(dim, COUNT), .help = "their width", .min = 1, .max = 65536, .is_required = TRUE},
    {KEY(ids_per_sample, NUMBER), .help = "the mean number of rows that a sample looks up",
     .min = 1e-6, .max = 1e6, .fallback = "1"},
    {KEY(pooled, FLAG), .help = "sums a sample's rows", .fallback = "true"},
    {KEY(weighted, FLAG), .help = "each id comes with a weight", .fallback = "false"},
    {KEY(sharding, CHOICE), .help = "how it is cut", .choices = sim_table_sharding_names,
     .fallback = "auto"},
    {KEY(min_partition, COUNT), .help = "the least width of a block of columns", .min = 1,
     .max = 65536, .fallback = "128"},
    {KEY(ranks, COUNT_LIST), .help = "the rank of each block", .min = 0, .max = SIM_MAX_DEVICES},
    {KEY(hosts, COUNT_LIST), .help = "the node of each block", .min = 0, .max = SIM_MAX_DEVICES},
    {"count", SIM_KEY_COUNT, offsetof(Entry, count), .help = "tables like this one", .min = 1,
     .max = MAX_TABLES, .fallback = "1"},
    {0},
};

static void clear_table(gpointer data)
{
    SimTable *table = data;
    g_clear_pointer(&table->ranks, g_array_unref);
    g_clear_pointer(&table->hosts, g_array_unref);
}

static void clear_entry(Entry *entry)
{
    clear_table(&entry->table);
    sim_settings_free(entry->settings);
    g_free(entry->prefix);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entry, clear_entry)

#define refuse_key(entry, key, error, format, ...)                                                 \
    sim_refuse(error, "%s: %s%s: " format, (entry)->settings->origin, (entry)->prefix, key,        \
               __VA_ARGS__)

static gboolean read_keys(Entry *entry, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(keys, entry->prefix, names);
    return sim_keys_check_known(entry->settings, names, error) &&
           sim_keys_read(keys, entry->settings, entry->prefix, entry, error);
}

/* What TorchRec's sharders and FBGEMM's kernels refuse. */
static gboolean check_sharding(const Entry *entry, GError **error)
{
    const SimTable *table = &entry->table;
    const char *name = sim_table_sharding_names[table->sharding];
    if (table->weighted && !table->pooled)
        return refuse_key(entry, "weighted", error, "%s",
                          "only a pooled table takes weights; remove it, or pooled");
    if (table->sharding == SIM_PLANNER_CHOOSES)
        return TRUE;
    if (!table->pooled && sim_table_rules[table->sharding].uses_nodes)
        return refuse_key(entry, "sharding", error,
                          "an EmbeddingCollection (pooled: false) has no %s; use table_wise, "
                          "row_wise, column_wise or data_parallel",
                          name);
    if (table->dim % 4 != 0 && table->sharding != SIM_DATA_PARALLEL)
        return refuse_key(entry, "dim", error,
                          "TorchRec's %s shards need a multiple of 4, not %" PRId64
                          "; round it up, or use data_parallel",
                          name, table->dim);
    return TRUE;
}

/* @places is the value of @key, which suits the shardings that cut rows as @cut does. */
static gboolean check_places(const Entry *entry, const char *key, const GArray *places,
                             SimRowCut cut, GError **error)
{
    const SimTable *table = &entry->table;
    if (places == NULL)
        return TRUE;
    if (table->sharding == SIM_PLANNER_CHOOSES || sim_table_rules[table->sharding].rows != cut)
        return refuse_key(entry, key, error, "needs the sharding %s; set that, or remove it",
                          cut == SIM_ROWS_WHOLE ? "table_wise, column_wise or table_column_wise"
                                                : "table_row_wise or grid_shard");
    gint64 width = sim_table_shard_width(table, table->sharding);
    return places->len == table->dim / width ||
           refuse_key(entry, key, error,
                      "has %u entries; give %" PRId64 ", one for each block of %" PRId64 " columns",
                      places->len, table->dim / width, width);
}

static gboolean append_copies(const Entry *entry, GArray *tables, GHashTable *names, GError **error)
{
    if (tables->len + entry->count > MAX_TABLES)
        return refuse_key(entry, "count", error, "the limit is %d tables in all; use fewer",
                          MAX_TABLES);
    for (gint64 i = 0; i < entry->count; i++) {
        SimTable table = entry->table;
        g_autofree char *name = table.name == NULL ? g_strdup_printf("table_%u", tables->len)
                                : entry->count > 1 ? g_strdup_printf("%s_%" PRId64, table.name, i)
                                                   : g_strdup(table.name);
        table.name = g_intern_string(name);
        if (!g_hash_table_add(names, (gpointer)table.name))
            return refuse_key(entry, "name", error, "two tables are named \"%s\"; rename one",
                              name);
        table.ranks = table.ranks != NULL ? g_array_ref(table.ranks) : NULL;
        table.hosts = table.hosts != NULL ? g_array_ref(table.hosts) : NULL;
        g_array_append_val(tables, table);
    }
    return TRUE;
}

static gboolean read_entry(const cJSON *item, guint index, const char *origin, GArray *tables,
                           GHashTable *names, GError **error)
{
    g_autofree char *key = g_strdup_printf("model.tables[%u]", index);
    g_auto(Entry) entry = {.settings = sim_settings_new(origin),
                           .prefix = g_strconcat(key, ".", NULL)};
    sim_settings_put(entry.settings, key, item, origin);
    if (!cJSON_IsObject(item))
        return sim_refuse(error, "%s: %s: give an object, such as {\"rows\": 1000, \"dim\": 64}",
                          origin, key);
    return read_keys(&entry, error) && check_sharding(&entry, error) &&
           check_places(&entry, "ranks", entry.table.ranks, SIM_ROWS_WHOLE, error) &&
           check_places(&entry, "hosts", entry.table.hosts, SIM_ROWS_OVER_NODE, error) &&
           append_copies(&entry, tables, names, error);
}

gboolean sim_dlrm_read_tables(const SimSettings *settings, SimEmbeddings *embeddings,
                              GError **error)
{
    const SimSetting *list = sim_settings_get(settings, "model.tables");
    if (list == NULL || !cJSON_IsArray(list->value) || list->value->child == NULL)
        return sim_settings_refuse(settings, "model.tables", error,
                                   "give the whole list, such as [{\"rows\": 1000, \"dim\": 64}]");
    embeddings->tables = g_array_new(FALSE, FALSE, sizeof(SimTable));
    g_array_set_clear_func(embeddings->tables, clear_table);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    guint index = 0;
    for (const cJSON *item = list->value->child; item != NULL; item = item->next) {
        if (!read_entry(item, index++, list->origin, embeddings->tables, names, error))
            return FALSE;
    }
    double elements = 0;
    for (guint i = 0; i < embeddings->tables->len; i++)
        elements += (double)sim_embedding_table(embeddings, i)->rows *
                    (double)sim_embedding_table(embeddings, i)->dim;
    return elements <= max_elements ||
           sim_settings_refuse(settings, "model.tables", error,
                               "%g parameters are over the limit of %g; use fewer rows", elements,
                               max_elements);
}
