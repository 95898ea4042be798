/* Process groups as PyTorch records them: a JSON list inside the text of a node's inputs. */
#include <string.h>

#include "core/error.h"
#include "core/io/json.h"
#include "core/job/parallelism.h"
#include "trace/chakra/job.h"
#include "trace/process_groups.h"

/* Our exports give a large group as a lattice. */
static const cJSON *find_members(const cJSON *entry)
{
    const cJSON *lattice = sim_json_member(entry, "lattice");
    const cJSON *list = sim_json_member(entry, "ranks");
    return cJSON_IsObject(lattice) ? lattice : cJSON_IsArray(list) ? list : NULL;
}

static gboolean read_ranks(SimChakraJob *job, const cJSON *members, SimChakraGroup *group)
{
    g_autoptr(GArray) ranks = sim_group_read_ranks(members);
    for (guint i = 0; ranks != NULL && i < ranks->len; i++) {
        guint rank = g_array_index(ranks, guint, i);
        if (!sim_chakra_add_member(group, rank))
            return FALSE;
        job->n_ranks = MAX(job->n_ranks, rank + 1);
    }
    job->n_members += group->ranks->len;
    return ranks != NULL;
}

static SimChakraGroup *add_declared(SimChakraJob *job, const char *name, const cJSON *entry)
{
    const char *about = sim_json_text(entry, "pg_desc");
    gboolean has_axis = about != NULL && *about != '\0' && !g_str_equal(about, "undefined");
    g_autofree char *axis = has_axis ? g_strdup(about) : g_strconcat("group ", name, NULL);
    SimChakraGroup *group = sim_chakra_add_group(job, name, axis);
    group->links_stages = cJSON_IsTrue(sim_json_member(entry, "links_stages"));
    if (!read_ranks(job, find_members(entry), group) ||
        !sim_exchange_read(sim_json_member(entry, "token_exchange"), &group->token_exchange))
        return NULL;
    /* PyTorch lists no ranks for a group of all. */
    job->n_ranks = (guint)MAX(job->n_ranks, sim_json_count(entry, "group_size", SIM_MAX_DEVICES));
    return group;
}

/* Different groups may have one name, so the members are part of the key. */
static gboolean declare(SimChakraJob *job, SimChakraFile *file, const cJSON *entry)
{
    const char *name = sim_json_text(entry, "pg_name");
    const cJSON *ranks = find_members(entry);
    if (name == NULL || ranks == NULL)
        return FALSE;
    name = sim_chakra_intern(name);
    g_autofree char *members = sim_json_print(ranks);
    g_autofree char *key = g_strconcat(name, "\n", members, NULL);

    SimChakraGroup *group = g_hash_table_lookup(job->declarations, key);
    if (group == NULL) {
        group = add_declared(job, name, entry);
        if (group == NULL)
            return FALSE;
        g_hash_table_insert(job->declarations, g_steal_pointer(&key), group);
        g_hash_table_insert(job->declarations, g_strdup(name), group);
    }
    g_hash_table_insert(file->groups, (gpointer)name, group);
    return TRUE;
}

gboolean sim_chakra_declare_groups(SimChakraJob *job, SimChakraFile *file, const Et__Node *node,
                                   GError **error)
{
    const char *values = node->inputs != NULL ? node->inputs->values : "";
    const char *brace = strchr(values, '{');
    if (brace == NULL)
        return TRUE;
    g_autofree char *text = g_strconcat("[", brace, NULL);
    g_autoptr(cJSON) list = cJSON_Parse(text); /* which stops at the end of the list */
    gboolean is_valid = list != NULL;
    for (const cJSON *entry = is_valid ? list->child : NULL; is_valid && entry != NULL;
         entry = entry->next) {
        is_valid = declare(job, file, entry);
        if (job->n_members > SIM_CHAKRA_MAX_MEMBERS)
            return sim_refuse(error, SIM_CHAKRA_TOO_MANY_MEMBERS);
    }
    return is_valid || sim_refuse(error, SIM_CHAKRA_GROUPS_NODE
                                  ": inputs: is not valid; give a JSON list of objects, each with "
                                  "a pg_name and a list of distinct ranks");
}
