/* A trace is a graph, and a program a list. So a dry run of the whole job, with the expected times,
 * has each stream take its nodes as they become ready. They are then sorted by start. Every rank
 * then issues its part of one order, and the earliest unfinished node can always run.
 *
 * A send does not wait for its receive to be ready: generated rings begin with a send on every
 * rank. The receive ends when it is ready and the message has arrived. */
#include <math.h>

#include "core/sorting.h"
#include "trace/chakra/job.h"

typedef struct {
    double start_s;
    guint node;
} Start;

typedef struct {
    const SimChakraJob *job;
    guint *first_dependent, *dependents; /* the nodes that depend on each node */
    guint *n_awaited;                    /* by node */
    guint *n_arrived;                    /* by exchange */
    guint8 *is_done;
    double *ready_s; /* by node */
    double *free_s;  /* by file and stream */
    GTree *ready;    /* of nodes, plus one */
    GArray *starts;  /* Start */
} DryRun;

static gint compare_ready(gconstpointer first, gconstpointer second, gpointer data)
{
    const double *ready_s = data;
    guint a = GPOINTER_TO_UINT(first) - 1;
    guint b = GPOINTER_TO_UINT(second) - 1;
    return ready_s[a] != ready_s[b] ? (ready_s[a] > ready_s[b] ? 1 : -1) : (a > b) - (a < b);
}

static void list_dependents(DryRun *run)
{
    const SimChakraJob *job = run->job;
    for (guint i = 0; i < job->deps->len; i++)
        run->first_dependent[g_array_index(job->deps, guint, i)]++;
    for (guint i = 0; i < job->nodes->len; i++)
        run->first_dependent[i + 1] += run->first_dependent[i];
    for (guint i = 0; i < job->nodes->len; i++) {
        const SimChakraNode *node = sim_chakra_node(job, i);
        for (guint dep = 0; dep < node->n_deps; dep++)
            run->dependents[--run->first_dependent[sim_chakra_dep(job, node, dep)]] = i;
        run->n_awaited[i] = node->n_deps + sim_chakra_has_sender(job, node);
        if (run->n_awaited[i] == 0)
            g_tree_insert(run->ready, GUINT_TO_POINTER(i + 1), NULL);
    }
}

static void release(DryRun *run, guint node, double time_s)
{
    run->ready_s[node] = fmax(run->ready_s[node], time_s);
    if (--run->n_awaited[node] == 0)
        g_tree_insert(run->ready, GUINT_TO_POINTER(node + 1), NULL);
}

static void finish(DryRun *run, guint node, double end_s)
{
    run->is_done[node] = TRUE;
    for (guint i = run->first_dependent[node]; i < run->first_dependent[node + 1]; i++)
        release(run, run->dependents[i], end_s);
}

static double *stream_free_s(const DryRun *run, const SimChakraNode *node)
{
    return &run->free_s[(gsize)node->file * SIM_MAX_STREAMS + node->stream];
}

/* Runs @first and the nodes that follow it in its exchange. */
static void run_together(DryRun *run, guint first, double ready_s, double time_s)
{
    const SimChakraJob *job = run->job;
    double start_s = ready_s;
    for (guint i = first; i != SIM_CHAKRA_NONE; i = sim_chakra_node(job, i)->next_in_exchange)
        start_s = fmax(start_s, *stream_free_s(run, sim_chakra_node(job, i)));
    for (guint i = first; i != SIM_CHAKRA_NONE; i = sim_chakra_node(job, i)->next_in_exchange) {
        g_array_append_vals(run->starts, &(Start){start_s, i}, 1);
        *stream_free_s(run, sim_chakra_node(job, i)) = start_s + time_s;
        if (sim_chakra_has_sender(job, sim_chakra_node(job, i)))
            release(run, i, start_s + time_s);
        else
            finish(run, i, start_s + time_s);
    }
}

static void run_ready_node(DryRun *run, guint index)
{
    const SimChakraNode *node = sim_chakra_node(run->job, index);
    double ready_s = run->ready_s[index];
    if (node->work->kind < SIM_NODE_KERNEL || sim_chakra_has_sender(run->job, node)) {
        g_array_append_vals(run->starts, &(Start){ready_s, index}, 1);
        finish(run, index, ready_s);
    } else if (node->exchange == SIM_CHAKRA_NONE) {
        run_together(run, index, ready_s, node->work->time_s);
    } else {
        const SimChakraExchange *exchange = sim_chakra_exchange(run->job, node->exchange);
        if (exchange->group->is_pair || ++run->n_arrived[node->exchange] == exchange->n_nodes)
            run_together(run, exchange->first_node, ready_s, exchange->expected_s);
    }
}

static gboolean dry_run(const SimChakraJob *job, GArray *starts, GError **error)
{
    guint n_nodes = job->nodes->len;
    g_autofree guint *first_dependent = g_new0(guint, n_nodes + 1);
    g_autofree guint *dependents = g_new(guint, job->deps->len);
    g_autofree guint *n_awaited = g_new(guint, n_nodes);
    g_autofree guint *n_arrived = g_new0(guint, job->exchanges->len);
    g_autofree guint8 *is_done = g_new0(guint8, n_nodes);
    g_autofree double *ready_s = g_new0(double, n_nodes);
    g_autofree double *free_s = g_new0(double, (gsize)job->files->len *SIM_MAX_STREAMS);
    g_autoptr(GTree) ready = g_tree_new_with_data(compare_ready, ready_s);
    DryRun run = {job,     first_dependent, dependents, n_awaited, n_arrived,
                  is_done, ready_s,         free_s,     ready,     starts};

    list_dependents(&run);
    while (g_tree_nnodes(ready) > 0) {
        gpointer key = g_tree_node_key(g_tree_node_first(ready));
        g_tree_remove(ready, key);
        run_ready_node(&run, GPOINTER_TO_UINT(key) - 1);
    }
    for (guint i = 0; i < n_nodes; i++) {
        if (!is_done[i])
            return sim_chakra_refuse_deadlock(job, is_done, error);
    }
    return TRUE;
}

GArray *sim_chakra_order(const SimChakraJob *job, GError **error)
{
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(Start));
    if (!job->is_in_issue_order && !dry_run(job, starts, error))
        return NULL;
    /* The sort is stable, so a node still follows its dependencies. */
    sim_sort_by_field(starts, offsetof(Start, start_s));
    guint length = job->is_in_issue_order ? job->nodes->len : starts->len;
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint), length);
    for (guint i = 0; i < length; i++)
        g_array_append_vals(order,
                            job->is_in_issue_order ? &i : &g_array_index(starts, Start, i).node, 1);
    return order;
}
