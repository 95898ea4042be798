/* What the nodes of an exchange must agree on, and whether the platform or the trace times it. */
#include <inttypes.h>
#include <math.h>

#include "core/error.h"
#include "core/units.h"
#include "trace/chakra/job.h"

static const double max_size_bytes = 1e15;

static const char *path_of(const SimChakraJob *job, guint node)
{
    return sim_chakra_file(job, sim_chakra_node(job, node)->file)->path;
}

static guint count_present(const SimChakraJob *job, const SimChakraGroup *group)
{
    guint n_present = 0;
    for (guint i = 0; i < group->ranks->len; i++)
        n_present += job->file_of_rank[g_array_index(group->ranks, guint, i)] != SIM_CHAKRA_NONE;
    return n_present;
}

static gboolean refuse_unmatched(const SimChakraJob *job, const SimChakraExchange *exchange,
                                 GError **error)
{
    g_autofree guint8 *has_joined = g_new0(guint8, job->files->len);
    for (guint i = exchange->first_node; i != SIM_CHAKRA_NONE;
         i = sim_chakra_node(job, i)->next_in_exchange)
        has_joined[sim_chakra_node(job, i)->file] = TRUE;
    const guint *rank = (const guint *)exchange->group->ranks->data;
    while (job->file_of_rank[*rank] == SIM_CHAKRA_NONE || has_joined[job->file_of_rank[*rank]])
        rank++;

    const SimChakraWork *work = sim_chakra_node(job, exchange->first_node)->work;
    g_autofree char *counterpart =
        work->kind == SIM_NODE_COLLECTIVE
            ? g_strdup_printf("%s for it in %s; add one, or give the group its own pg_name",
                              sim_collective_names[work->collective],
                              *work->group != '\0' ? exchange->group->axis
                                                   : "the group of all ranks")
            : g_strdup_printf("%s for it with comm_tag %" PRId64 "; add one, or correct the peer",
                              work->kind == SIM_NODE_SEND ? "receive" : "send", work->tag);
    return sim_refuse(error, "%s: %s is unmatched: rank %u has no %s",
                      path_of(job, exchange->first_node),
                      sim_chakra_label(job, exchange->first_node).text, *rank, counterpart);
}

static gboolean may_be_uneven(SimCollective collective)
{
    return collective == SIM_ALL_GATHER || collective == SIM_REDUCE_SCATTER ||
           collective == SIM_ALL_TO_ALL;
}

static gboolean check_agreement(const SimChakraJob *job, guint first, guint second, GError **error)
{
    const SimChakraWork *a = sim_chakra_node(job, first)->work;
    const SimChakraWork *b = sim_chakra_node(job, second)->work;
    gboolean differ = a->size_bytes != b->size_bytes && a->size_bytes > 0 && b->size_bytes > 0;
    if (a->collective != b->collective || (differ && !may_be_uneven(a->collective)))
        return sim_refuse(error,
                          "%s: %s (%s of %s bytes) is unmatched: it meets %s (%s of %s bytes); "
                          "the ranks of a group must issue the same in the same order",
                          path_of(job, second), sim_chakra_label(job, second).text,
                          sim_collective_names[b->collective],
                          sim_format_count((double)b->size_bytes).text,
                          sim_chakra_label(job, first).text, sim_collective_names[a->collective],
                          sim_format_count((double)a->size_bytes).text);
    if (differ)
        sim_note(job->request->notes, "where the ranks of %s differ in size, the largest counts",
                 sim_collective_names[a->collective]);
    return TRUE;
}

static gboolean is_in_batch(const SimChakraJob *job, guint index)
{
    const SimChakraWork *work = sim_chakra_node(job, index)->work;
    return work->kind != SIM_NODE_COLLECTIVE &&
           (work->joins_previous ||
            (index + 1 < job->nodes->len && sim_chakra_node(job, index + 1)->work->joins_previous));
}

/* A recorded time includes the wait for the others, so the shortest is that of the transfer. */
static gboolean measure(const SimChakraJob *job, SimChakraExchange *exchange, GError **error)
{
    guint n_members = exchange->group->ranks->len;
    double size_bytes = 0;
    double recorded_s = INFINITY;
    for (guint i = exchange->first_node; i != SIM_CHAKRA_NONE;
         i = sim_chakra_node(job, i)->next_in_exchange) {
        const SimChakraWork *work = sim_chakra_node(job, i)->work;
        if (!check_agreement(job, exchange->first_node, i, error))
            return FALSE;
        size_bytes = fmax(size_bytes, (double)work->size_bytes * (work->gathers ? n_members : 1));
        recorded_s = fmin(recorded_s, is_in_batch(job, i) ? 0 : work->time_s);
    }
    if (size_bytes > max_size_bytes)
        return sim_refuse(error, "%s: %s: comm_size: the whole is over 1 PB; give one rank's input",
                          path_of(job, exchange->first_node),
                          sim_chakra_label(job, exchange->first_node).text);
    exchange->size_bytes = (gint64)size_bytes;
    exchange->is_as_recorded =
        recorded_s > 0 && (!job->request->has_platform || size_bytes == 0 || n_members == 1);
    exchange->expected_s = exchange->is_as_recorded ? recorded_s : 0;
    return TRUE;
}

static void note_assumptions(const SimChakraJob *job, const SimChakraExchange *exchange)
{
    GPtrArray *notes = job->request->notes;
    gboolean is_alone = exchange->group->ranks->len == 1;
    if (exchange->group->is_inferred)
        sim_note(notes, "no node declares the process groups, so each has the ranks whose files "
                        "name it in pg_name");
    if (exchange->is_as_recorded && is_alone && job->n_ranks == 1)
        sim_note(notes,
                 "%sthe trace does not say how many ranks the job had, so communication keeps "
                 "its recorded times; set trace.ranks to time it on a platform",
                 job->request->has_platform ? "warning: " : "");
    else if (exchange->is_as_recorded && !job->request->has_platform)
        sim_note(notes, "communication keeps its recorded times; name a platform, or set one of "
                        "its keys, to time it there");
    else if (exchange->is_as_recorded)
        sim_warn(notes, "communication with no size or no known peers keeps its recorded "
                        "times, whatever the platform");
    else if (is_alone)
        sim_warn(notes, "communication with no known peers and no duration costs only latency");
    else if (exchange->size_bytes == 0)
        sim_warn(notes, "communication with no size and no duration costs only latency");
}

static gboolean check_exchange(const SimChakraJob *job, SimChakraExchange *exchange,
                               guint n_present, GError **error)
{
    const SimChakraGroup *group = exchange->group;
    if (exchange->n_nodes < n_present)
        return refuse_unmatched(job, exchange, error);
    if (!measure(job, exchange, error))
        return FALSE;
    if (group->is_inferred && group->ranks->len == 1 && !exchange->is_as_recorded &&
        job->files->len == job->n_ranks)
        return sim_refuse(error,
                          "%s: %s is unmatched: no other rank has a collective with the pg_name "
                          "\"%s\"; add one, or correct the name",
                          path_of(job, exchange->first_node),
                          sim_chakra_label(job, exchange->first_node).text, group->name);
    return TRUE;
}

/* Exchanges with the same key get the same notes. Adding a note is slow, so only the first does. */
static guint note_key(const SimChakraExchange *exchange)
{
    return (exchange->is_as_recorded ? 1 : 0) | (exchange->size_bytes == 0 ? 2 : 0) |
           (exchange->group->ranks->len == 1 ? 4 : 0) | (exchange->group->is_inferred ? 8 : 0);
}

gboolean sim_chakra_check_exchanges(SimChakraJob *job, GError **error)
{
    g_autofree guint *n_present = g_new(guint, job->communicators->len);
    for (guint i = 0; i < job->communicators->len; i++)
        n_present[i] = count_present(job, job->communicators->pdata[i]);
    guint noted_keys = 0;
    for (guint i = 0; i < job->exchanges->len; i++) {
        SimChakraExchange *exchange = sim_chakra_exchange(job, i);
        if (!check_exchange(job, exchange, n_present[exchange->group->communicator], error))
            return FALSE;
        if (!(noted_keys & 1U << note_key(exchange)))
            note_assumptions(job, exchange);
        noted_keys |= 1U << note_key(exchange);
    }
    return TRUE;
}
