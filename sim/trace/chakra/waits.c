/* A node may depend on any number of others, and an operation waits for whole streams and for one
 * event. Of the dependencies on one stream only the latest counts. If nothing has followed it there
 * the wait is for the stream; else it is for an event, in a marker of its own if need be. Nodes
 * that take no time get no operation: what depends on them depends on what they do. */
#include "trace/chakra/job.h"

/* For each stream, the number of an operation. They count from 1 here, so that 0 is none. */
typedef guint Frontier[SIM_MAX_STREAMS];

/* The operations that must end for a node to be complete. */
typedef struct {
    guint first, length;
} Completion;

typedef struct {
    const SimChakraJob *job;
    const SimChakraFile *file;
    GArray *ops; /* SimChakraOp; an event is its signaller's number until number_events() */
    GArray *completion_ops;  /* guint */
    Completion *completions; /* by place in the file */
    Frontier last;
    Frontier awaited[SIM_MAX_STREAMS]; /* by each stream so far */
} Waits;

static SimChakraOp *op_at(const Waits *waits, guint number)
{
    return &g_array_index(waits->ops, SimChakraOp, number - 1);
}

static Completion *completion_of(const Waits *waits, guint node)
{
    return &waits->completions[node - waits->file->first_node];
}

static void advance(const Waits *waits, Frontier frontier, guint node)
{
    const Completion *completion = completion_of(waits, node);
    for (guint i = 0; i < completion->length; i++) {
        guint number = g_array_index(waits->completion_ops, guint, completion->first + i);
        guint stream = op_at(waits, number)->stream;
        frontier[stream] = MAX(frontier[stream], number);
    }
}

static void complete_with(Waits *waits, guint node, const guint *numbers, guint n_numbers)
{
    Completion completion = {waits->completion_ops->len, 0};
    for (guint i = 0; i < n_numbers; i++) {
        if (numbers[i] != 0)
            g_array_append_val(waits->completion_ops, numbers[i]);
    }
    completion.length = waits->completion_ops->len - completion.first;
    *completion_of(waits, node) = completion;
}

static guint append(Waits *waits, SimChakraOp op)
{
    return waits->last[op.stream] = g_array_append_val(waits->ops, op)->len;
}

static guint add_op(Waits *waits, guint node, const Frontier frontier)
{
    SimChakraOp op = {node, 1, .stream = sim_chakra_node(waits->job, node)->stream};
    guint *awaited = waits->awaited[op.stream];
    for (guint other = 0; other < waits->file->streams->len; other++) {
        if (other == op.stream || frontier[other] <= awaited[other])
            continue;
        awaited[other] = frontier[other];
        if (frontier[other] == waits->last[other]) {
            op.wait_streams |= SIM_STREAM_BIT(other);
            continue;
        }
        if (op.wait_event != SIM_NO_EVENT)
            append(waits, (SimChakraOp){.stream = op.stream, .wait_event = op.wait_event});
        op.wait_event = frontier[other];
    }
    return append(waits, op);
}

static gboolean is_paired(const SimChakraJob *job, const SimChakraNode *node)
{
    return node->exchange != SIM_CHAKRA_NONE &&
           sim_chakra_exchange(job, node->exchange)->group->is_pair;
}

/* Joins sends and receives that were issued together, or the two halves of a ring shift. */
static gboolean join_last_op(Waits *waits, guint index)
{
    const SimChakraJob *job = waits->job;
    const SimChakraNode *node = sim_chakra_node(job, index);
    guint number = waits->ops->len;
    if (!node->work->joins_previous || number == 0)
        return FALSE;
    SimChakraOp *op = op_at(waits, number);
    if (is_paired(job, node) && is_paired(job, node - 1) && op->stream == node->stream)
        op->n_nodes++;
    else if (node->work->kind != SIM_NODE_MARKER)
        return FALSE;
    complete_with(waits, index, &number, 1);
    return TRUE;
}

/* Our own markers stay, since they take room in the launch queue. A wait of the host needs no
 * dependency on it: nothing is issued until it is over. */
static void place_exported(Waits *waits, guint index, const Frontier frontier)
{
    const SimChakraNode *node = sim_chakra_node(waits->job, index);
    gboolean lists_groups = node->work->kind == SIM_NODE_MARKER &&
                            g_str_equal(node->work->name, SIM_CHAKRA_GROUPS_NODE);
    if (lists_groups || join_last_op(waits, index))
        return;
    guint number = add_op(waits, index, frontier);
    complete_with(waits, index, &number, node->work->kind != SIM_NODE_HOST_WAIT);
}

static void place(Waits *waits, guint index)
{
    const SimChakraJob *job = waits->job;
    const SimChakraNode *node = sim_chakra_node(job, index);
    gboolean has_sender = !job->is_in_issue_order && sim_chakra_has_sender(job, node);
    gboolean starts_message = has_sender && completion_of(waits, index)->length == 0;
    Frontier frontier = {0};
    for (guint i = 0; !starts_message && i < node->n_deps; i++)
        advance(waits, frontier, sim_chakra_dep(job, node, i));

    if (job->is_in_issue_order) {
        place_exported(waits, index, frontier);
    } else if (node->work->kind < SIM_NODE_KERNEL || (has_sender && !starts_message)) {
        advance(waits, frontier, index);
        complete_with(waits, index, frontier, waits->file->streams->len);
    } else {
        guint number = add_op(waits, index, frontier);
        complete_with(waits, index, &number, 1);
    }
}

/* Walks backwards, so an event's number is taken at its last waiter and freed at its signaller.
 * Reusing the numbers lets repeated operations be stored once. */
static void number_events(const Waits *waits)
{
    g_autoptr(GArray) spare = g_array_new(FALSE, FALSE, sizeof(guint));
    guint n_events = 0;
    for (guint number = waits->ops->len; number > 0; number--) {
        SimChakraOp *op = op_at(waits, number);
        if (op->signal_event != SIM_NO_EVENT)
            g_array_append_val(spare, op->signal_event);
        if (op->wait_event == SIM_NO_EVENT)
            continue;
        SimChakraOp *signaller = op_at(waits, op->wait_event);
        if (signaller->signal_event == SIM_NO_EVENT && spare->len > 0) {
            signaller->signal_event = g_array_index(spare, guint, spare->len - 1);
            g_array_set_size(spare, spare->len - 1);
        } else if (signaller->signal_event == SIM_NO_EVENT) {
            signaller->signal_event = ++n_events;
        }
        op->wait_event = signaller->signal_event;
    }
}

GArray *sim_chakra_find_ops(const SimChakraJob *job, const SimChakraFile *file, const GArray *order)
{
    g_autoptr(GArray) completion_ops = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree Completion *completions = g_new0(Completion, file->n_nodes);
    Waits waits = {job, file, g_array_new(FALSE, FALSE, sizeof(SimChakraOp)), completion_ops,
                   .completions = completions};
    for (guint i = 0; i < order->len; i++)
        place(&waits, g_array_index(order, guint, i));
    number_events(&waits);
    return waits.ops;
}
