/* A node may depend on any number of others, and an operation waits for whole streams and for one
 * event. Of the dependencies on one stream only the latest counts. If nothing has followed it there
 * the wait is for the stream; else it is for an event, in a marker of its own if need be. Nodes
 * that take no time get no operation: what depends on them depends on what they do. */
#include <string.h>

#include "trace/chakra/job.h"

/* Steps are numbered from 1 here, so that 0 is none. */
typedef guint Frontier[SIM_MAX_STREAMS];

/* A node is over when these steps are. */
typedef struct {
    guint first, length;
} Ending;

typedef struct {
    const SimChakraJob *job;
    const SimChakraFile *file;
    GArray *steps;        /* SimChakraStep; events are steps' numbers until the end */
    GArray *ending_steps; /* guint */
    Ending *endings;      /* by place in the file */
    Frontier last;
    Frontier awaited[SIM_MAX_STREAMS]; /* by each stream so far */
} Waits;

static SimChakraStep *step_at(const Waits *waits, guint number)
{
    return &g_array_index(waits->steps, SimChakraStep, number - 1);
}

static Ending *ending_of(const Waits *waits, guint node)
{
    return &waits->endings[node - waits->file->first_node];
}

static void advance(const Waits *waits, Frontier frontier, guint node)
{
    const Ending *ending = ending_of(waits, node);
    for (guint i = 0; i < ending->length; i++) {
        guint number = g_array_index(waits->ending_steps, guint, ending->first + i);
        guint stream = step_at(waits, number)->stream;
        frontier[stream] = MAX(frontier[stream], number);
    }
}

static void end_with(Waits *waits, guint node, const guint *numbers, guint n_numbers)
{
    Ending ending = {waits->ending_steps->len, 0};
    for (guint i = 0; i < n_numbers; i++) {
        if (numbers[i] != 0)
            g_array_append_val(waits->ending_steps, numbers[i]);
    }
    ending.length = waits->ending_steps->len - ending.first;
    *ending_of(waits, node) = ending;
}

static guint append(Waits *waits, SimChakraStep step)
{
    return waits->last[step.stream] = g_array_append_val(waits->steps, step)->len;
}

static guint add_step(Waits *waits, guint node, const Frontier frontier)
{
    SimChakraStep step = {node, 1, .stream = sim_chakra_node(waits->job, node)->stream};
    guint *awaited = waits->awaited[step.stream];
    for (guint other = 0; other < waits->file->streams->len; other++) {
        if (other == step.stream || frontier[other] <= awaited[other])
            continue;
        awaited[other] = frontier[other];
        if (frontier[other] == waits->last[other]) {
            step.wait_streams |= SIM_STREAM_BIT(other);
            continue;
        }
        if (step.wait_event != SIM_NO_EVENT)
            append(waits, (SimChakraStep){.stream = step.stream, .wait_event = step.wait_event});
        step.wait_event = frontier[other];
    }
    return append(waits, step);
}

static gboolean is_paired(const SimChakraJob *job, const SimChakraNode *node)
{
    return node->meeting != SIM_CHAKRA_NONE &&
           sim_chakra_meeting(job, node->meeting)->group->is_pair;
}

/* Sends and receives that were issued together, or the second half of a shift. */
static gboolean join_last_step(Waits *waits, guint index)
{
    const SimChakraJob *job = waits->job;
    const SimChakraNode *node = sim_chakra_node(job, index);
    guint number = waits->steps->len;
    if (!node->work->joins_previous || number == 0)
        return FALSE;
    SimChakraStep *step = step_at(waits, number);
    if (is_paired(job, node) && is_paired(job, node - 1) && step->stream == node->stream)
        step->n_nodes++;
    else if (node->work->kind != SIM_NODE_MARKER)
        return FALSE;
    end_with(waits, index, &number, 1);
    return TRUE;
}

/* Our own markers stay, since they take room in the launch queue. A wait of the host needs no
 * dependency on it: nothing is issued until it is over. */
static void place_exported(Waits *waits, guint index, const Frontier frontier)
{
    const SimChakraNode *node = sim_chakra_node(waits->job, index);
    if (g_str_equal(node->work->name, SIM_CHAKRA_GROUPS_NODE) || join_last_step(waits, index))
        return;
    guint number = add_step(waits, index, frontier);
    end_with(waits, index, &number, node->work->kind != SIM_NODE_HOST_WAIT);
}

static void place(Waits *waits, guint index)
{
    const SimChakraJob *job = waits->job;
    const SimChakraNode *node = sim_chakra_node(job, index);
    gboolean has_sender = !job->is_in_issue_order && sim_chakra_has_sender(job, node);
    gboolean starts_message = has_sender && ending_of(waits, index)->length == 0;
    Frontier frontier = {0};
    for (guint i = 0; !starts_message && i < node->n_deps; i++)
        advance(waits, frontier, sim_chakra_dep(job, node, i));

    if (job->is_in_issue_order) {
        place_exported(waits, index, frontier);
    } else if (node->work->kind < SIM_NODE_KERNEL || (has_sender && !starts_message)) {
        advance(waits, frontier, index);
        end_with(waits, index, frontier, waits->file->streams->len);
    } else {
        guint number = add_step(waits, index, frontier);
        end_with(waits, index, &number, 1);
    }
}

/* From the end backwards, an event is in use from its last waiter to its signaller. Reusing the
 * numbers lets repeated operations be stored once. */
static void number_events(const Waits *waits)
{
    g_autoptr(GArray) spare = g_array_new(FALSE, FALSE, sizeof(guint));
    guint n_events = 0;
    for (guint number = waits->steps->len; number > 0; number--) {
        SimChakraStep *step = step_at(waits, number);
        if (step->signal_event != SIM_NO_EVENT)
            g_array_append_val(spare, step->signal_event);
        if (step->wait_event == SIM_NO_EVENT)
            continue;
        SimChakraStep *signaller = step_at(waits, step->wait_event);
        if (signaller->signal_event == SIM_NO_EVENT && spare->len > 0) {
            signaller->signal_event = g_array_index(spare, guint, spare->len - 1);
            g_array_set_size(spare, spare->len - 1);
        } else if (signaller->signal_event == SIM_NO_EVENT) {
            signaller->signal_event = ++n_events;
        }
        step->wait_event = signaller->signal_event;
    }
}

GArray *sim_chakra_find_steps(const SimChakraJob *job, const SimChakraFile *file,
                              const GArray *order)
{
    g_autoptr(GArray) ending_steps = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree Ending *endings = g_new0(Ending, file->n_nodes);
    Waits waits = {job, file, g_array_new(FALSE, FALSE, sizeof(SimChakraStep)), ending_steps,
                   .endings = endings};
    for (guint i = 0; i < order->len; i++)
        place(&waits, g_array_index(order, guint, i));
    number_events(&waits);
    return waits.steps;
}
