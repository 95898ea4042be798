/* The k-th collective of a group on one rank meets the k-th on the others, and the k-th send from
 * one rank to another with some tag meets the k-th such receive. */
#include <inttypes.h>

#include "core/error.h"
#include "trace/chakra/job.h"

/* The exchanges of a group, or of one tag between two ranks. */
typedef struct {
    SimChakraGroup *group;
    GArray *exchanges;  /* guint */
    guint file, n_seen; /* by the file that last took part */
} Sequence;

typedef struct {
    SimChakraJob *job;
    GHashTable *groups;    /* those that no file declares, by a text key */
    GHashTable *sequences; /* by a text key */
    GHashTable *of_work;   /* the sequence of each work of the current file */
} Matcher;

static void free_sequence(gpointer data)
{
    Sequence *sequence = data;
    g_array_unref(sequence->exchanges);
    g_free(sequence);
}

static SimChakraGroup *find_declared(const SimChakraJob *job, const SimChakraFile *file,
                                     const char *name)
{
    SimChakraGroup *group = g_hash_table_lookup(file->groups, name);
    return group != NULL ? group : g_hash_table_lookup(job->declarations, name);
}

/* Takes over @key. */
static SimChakraGroup *find_undeclared(Matcher *matcher, char *key, const char *name,
                                       const char *axis)
{
    SimChakraGroup *group = g_hash_table_lookup(matcher->groups, key);
    if (group == NULL)
        group = sim_chakra_add_group(matcher->job, name, axis);
    g_hash_table_insert(matcher->groups, key, group);
    return group;
}

/* A message with no peer, or with its own rank for one, is an exchange of one. */
static SimChakraGroup *find_pair(Matcher *matcher, const SimChakraFile *file,
                                 const SimChakraWork *work)
{
    guint peer = work->peer >= 0 ? (guint)work->peer : file->rank;
    guint ends[] = {work->kind == SIM_NODE_SEND ? file->rank : peer,
                    work->kind == SIM_NODE_SEND ? peer : file->rank};
    const SimChakraGroup *declared = find_declared(matcher->job, file, work->group);
    SimChakraGroup *pair =
        find_undeclared(matcher, g_strdup_printf("%s\n%u\n%u", work->group, ends[0], ends[1]),
                        work->group, declared != NULL ? declared->axis : "p2p");
    pair->is_pair = peer != file->rank;
    pair->links_stages = declared != NULL && declared->links_stages;
    sim_chakra_add_member(pair, ends[0]);
    sim_chakra_add_member(pair, ends[1]);
    return pair;
}

/* "0" is PyTorch's name for all ranks, but beside other names a generator may mean any group. */
static SimChakraGroup *find_group(Matcher *matcher, const SimChakraFile *file, const char *name)
{
    SimChakraGroup *group = find_declared(matcher->job, file, name);
    if (group == NULL && (*name == '\0' || !matcher->job->has.named_groups))
        group = find_undeclared(matcher, g_strdup(""), "", "all");
    if (group != NULL) {
        for (guint rank = group->ranks->len == 0 ? 0 : G_MAXUINT; rank < matcher->job->n_ranks;
             rank++)
            sim_chakra_add_member(group, rank);
        return group;
    }
    g_autofree char *axis = g_strconcat("group ", name, NULL);
    group = find_undeclared(matcher, g_strdup(name), name, axis);
    group->is_inferred = TRUE;
    sim_chakra_add_member(group, file->rank);
    return group;
}

static Sequence *find_sequence(Matcher *matcher, guint index, GError **error)
{
    SimChakraJob *job = matcher->job;
    const SimChakraNode *node = sim_chakra_node(job, index);
    const SimChakraFile *file = sim_chakra_file(job, node->file);
    SimChakraGroup *group = node->work->kind == SIM_NODE_COLLECTIVE
                                ? find_group(matcher, file, node->work->group)
                                : find_pair(matcher, file, node->work);
    if (!g_hash_table_contains(group->members, GUINT_TO_POINTER(file->rank))) {
        (void)sim_refuse(error,
                         "%s: %s: pg_name: the rank is not in group \"%s\"; correct the name "
                         "or the group",
                         file->path, sim_chakra_label(job, index).text, group->name);
        return NULL;
    }
    if (group->communicator == SIM_CHAKRA_NONE) {
        group->communicator = job->communicators->len;
        g_ptr_array_add(job->communicators, group);
    }
    g_autofree char *key = g_strdup_printf("%u %" PRId64, group->communicator, node->work->tag);
    Sequence *sequence = g_hash_table_lookup(matcher->sequences, key);
    if (sequence == NULL) {
        sequence = g_new(Sequence, 1);
        *sequence = (Sequence){group, g_array_new(FALSE, FALSE, sizeof(guint)), .file = node->file};
        g_hash_table_insert(matcher->sequences, g_steal_pointer(&key), sequence);
    }
    g_hash_table_insert(matcher->of_work, (gpointer)node->work, sequence);
    return sequence;
}

static void join(SimChakraJob *job, Sequence *sequence, guint index)
{
    SimChakraNode *node = sim_chakra_node(job, index);
    if (sequence->file != node->file)
        sequence->n_seen = 0;
    sequence->file = node->file;
    if (sequence->n_seen == sequence->exchanges->len) {
        g_array_append_val(sequence->exchanges, job->exchanges->len);
        g_array_append_vals(job->exchanges,
                            &(SimChakraExchange){sequence->group, .first_node = SIM_CHAKRA_NONE},
                            1);
    }
    node->exchange = g_array_index(sequence->exchanges, guint, sequence->n_seen++);
    SimChakraExchange *exchange = sim_chakra_exchange(job, node->exchange);
    node->next_in_exchange = exchange->first_node;
    exchange->first_node = index;
    exchange->n_nodes++;
}

static gboolean match_file(Matcher *matcher, const SimChakraFile *file, GError **error)
{
    g_autoptr(GArray) sorted = sim_chakra_sort_file(matcher->job, file, error);
    g_hash_table_remove_all(matcher->of_work);
    for (guint i = 0; sorted != NULL && i < sorted->len; i++) {
        guint index = g_array_index(sorted, guint, i);
        const SimChakraWork *work = sim_chakra_node(matcher->job, index)->work;
        if (work->kind < SIM_NODE_COLLECTIVE)
            continue;
        Sequence *sequence = g_hash_table_lookup(matcher->of_work, work);
        if (sequence == NULL)
            sequence = find_sequence(matcher, index, error);
        if (sequence == NULL)
            return FALSE;
        join(matcher->job, sequence, index);
    }
    return sorted != NULL;
}

static gboolean check_size(const SimChakraJob *job, GError **error)
{
    double n_members = 0;
    for (guint i = 0; i < job->groups->len; i++) {
        const GArray *ranks = ((const SimChakraGroup *)job->groups->pdata[i])->ranks;
        n_members += ranks->len > 0 ? ranks->len : job->n_ranks;
    }
    return n_members <= SIM_CHAKRA_MAX_MEMBERS ||
           sim_refuse(error, "%s: " SIM_CHAKRA_TOO_MANY_MEMBERS, sim_chakra_file(job, 0)->path);
}

gboolean sim_chakra_match(SimChakraJob *job, GError **error)
{
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) sequences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_sequence);
    g_autoptr(GHashTable) of_work = g_hash_table_new(NULL, NULL);
    Matcher matcher = {job, groups, sequences, of_work};
    gboolean is_matched = check_size(job, error);
    for (guint i = 0; is_matched && i < job->files->len; i++)
        is_matched = match_file(&matcher, sim_chakra_file(job, i), error);
    return is_matched;
}
