#include "engine/actors/steps.h"

#include <math.h>

#include "core/error.h"
#include "core/queue.h"
#include "core/units.h"

enum { MAX_RANKS = 4096 };

static const double max_pairs = 1.1e6; /* an all-to-all has all of them in flight at once */
static const double max_messages = 2e8;

typedef struct {
    const SimSchedule *schedule;
    SimPlatform *platform;
    const SimChannels *channels;
    SimSteps *steps;
    guint *member_of_rank; /* in the current communicator */
    SimRoutes routes;
} Layout;

static gboolean refuse_size(GError **error, const char *what, double count, double limit)
{
    return sim_refuse(error,
                      "engine: the job has %s %s, over the SimGrid engine's limit of %s; use "
                      "--engine folded, or fewer devices or micro-batches",
                      sim_format_count(count).text, what, sim_format_count(limit).text);
}

/* NCCL's binary tree over @n nodes (src/graph/trees.cc), of which node 0 is the root. */
static guint find_parent(guint node, guint n)
{
    guint lowest_bit = node & -node;
    guint parent = (node ^ lowest_bit) | (lowest_bit << 1);
    return parent < n ? parent : node ^ lowest_bit;
}

/* The second tree is the first mirrored, or for an odd number shifted, so that inner nodes become
 * leaves. */
static guint place_in_tree(guint node, guint tree, guint n)
{
    return tree == 0 ? node : n % 2 == 0 ? n - 1 - node : (node + 1) % n;
}

/* Puts a double binary tree along each rail, in place of the ring between its domains. A domain
 * sends over at most 4 edges of the two trees. */
static void replace_rails_by_trees(const Layout *layout, const SimGroupShape *shape, GArray *edges,
                                   GArray *weights)
{
    const SimPlace *places = layout->platform->places;
    g_autoptr(GArray) rails = g_array_new(FALSE, FALSE, sizeof(SimEdge)); /* by domain, then rail */
    guint n_local = 0;
    for (guint i = 0; i < edges->len; i++) {
        SimEdge edge = g_array_index(edges, SimEdge, i);
        if (places[edge.from].domain != places[edge.to].domain)
            g_array_append_val(rails, edge);
        else
            g_array_index(edges, SimEdge, n_local++) = edge;
    }
    g_array_set_size(edges, n_local);
    guint n = shape->n_domains;
    for (guint i = shape->n_rails; i < rails->len; i++) {
        const SimEdge *rail = &g_array_index(rails, SimEdge, i % shape->n_rails);
        for (guint tree = 0; tree < 2; tree++) {
            guint node = i / shape->n_rails;
            guint child = rail[(gsize)place_in_tree(node, tree, n) * shape->n_rails].from;
            guint parent =
                rail[(gsize)place_in_tree(find_parent(node, n), tree, n) * shape->n_rails].from;
            g_array_append_vals(
                edges, (SimEdge[]){{child, parent, rail->weight}, {parent, child, rail->weight}},
                2);
        }
    }
    for (guint i = 0; i < edges->len; i++)
        g_array_append_vals(
            weights,
            &(double){g_array_index(edges, SimEdge, i).weight / (i < n_local ? 1.0 : MIN(n, 4))},
            1);
}

static gboolean find_latency(Layout *layout, const GArray *edges, double *latency_s, GError **error)
{
    if (!sim_platform_route(layout->platform, edges, &layout->routes, error))
        return FALSE;
    for (guint i = 0, next = 0; i < edges->len; i++) {
        double sum_s = 0;
        for (; next < g_array_index(layout->routes.ends, guint, i); next++)
            sum_s += sim_platform_link(layout->platform,
                                       g_array_index(layout->routes.links, guint, next))
                         ->latency_s;
        *latency_s = MAX(*latency_s, sum_s);
    }
    return TRUE;
}

/* A counting sort of both ends of each edge. A part of a host is no member. */
static void list_messages(const Layout *layout, SimStepPattern *pattern, guint n_members,
                          const GArray *edges, const GArray *weights)
{
    guint *ends = g_new0(guint, n_members + 2);
    pattern->first_message = ends;
    pattern->messages = g_new(SimStepMessage, (gsize)2 * edges->len);
    for (guint round = 0; round < 2; round++) {
        for (guint i = 0; i < 2 * edges->len; i++) {
            SimEdge edge = g_array_index(edges, SimEdge, i / 2);
            guint host = i % 2 == 0 ? edge.from : edge.to;
            gboolean is_offload = MAX(edge.from, edge.to) >= layout->platform->n_devices;
            if (is_offload && i % 2 == 1)
                continue;
            guint member = is_offload ? 0 : layout->member_of_rank[host];
            double weight = weights->len > 0 ? g_array_index(weights, double, i / 2) : edge.weight;
            if (round == 0)
                ends[member + 2]++;
            else
                pattern->messages[ends[member + 1]++] =
                    (SimStepMessage){edge.from, edge.to, weight, layout->steps->edges->len + i / 2};
        }
        for (guint member = 1; round == 0 && member <= n_members; member++)
            ends[member + 1] += ends[member];
    }
    g_array_append_vals(layout->steps->edges, edges->data, edges->len);
}

static gboolean add_pattern(Layout *layout, SimStepGroup *group, const SimChannel *channel,
                            guint index, guint n_members, GError **error)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(SimEdge));
    g_autoptr(GArray) weights =
        g_array_new(FALSE, FALSE, sizeof(double)); /* in place of the edges' own */
    g_array_append_vals(edges, (const SimEdge *)layout->channels->edges->data + channel->first_edge,
                        channel->n_edges);
    if (index == SIM_PATTERN_TREES || index == SIM_PATTERN_SHALLOW_TREE ||
        index == SIM_PATTERN_SWITCH)
        replace_rails_by_trees(layout, &group->cost.model.shape, edges, weights);
    list_messages(layout, &group->patterns[index], n_members, edges, weights);
    return find_latency(layout, edges, &group->patterns[index].latency_s, error);
}

static gboolean add_group(Layout *layout, guint communicator, GError **error)
{
    SimStepGroup *group = &layout->steps->groups[communicator];
    const SimRoutedGroup *routed =
        &g_array_index(layout->channels->groups, SimRoutedGroup, communicator);
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(layout->schedule, communicator, &n_members);
    for (guint i = 0; i < n_members; i++)
        layout->member_of_rank[members[i].rank] = i;
    group->cost =
        sim_channels_cost(layout->channels, layout->schedule, layout->platform, communicator);
    for (guint c = 0; c < routed->n_channels; c++) {
        const SimChannel *channel = sim_channel(layout->channels, routed->first_channel + c);
        gboolean has_trees =
            channel->pattern == SIM_PATTERN_RINGS && routed->nccl->tree_efficiency > 0;
        if (!add_pattern(layout, group, channel, channel->pattern, n_members, error) ||
            (has_trees &&
             !add_pattern(layout, group, channel, SIM_PATTERN_TREES, n_members, error)))
            return FALSE;
    }
    return TRUE;
}

/* Rings that are laid over one another advance together, so each step costs the latency of the
 * longest route, where real rings pay the mean. Where the plan has less latency than that, steps
 * are joined until the two agree. */
SimPhaseSteps sim_phase_steps(const SimStepGroup *group, const SimFlowPlan *plan, guint phase)
{
    const SimFlowPhase *flow = &plan->phases[phase];
    gboolean is_trees = plan->algorithm == SIM_ALGORITHM_TREE && flow->pattern == SIM_PATTERN_RINGS;
    const SimStepPattern *pattern = &group->patterns[is_trees ? SIM_PATTERN_TREES : flow->pattern];
    double n_affordable =
        pattern->latency_s > 0 ? floor(flow->delay_s / pattern->latency_s + 1e-6) : INFINITY;
    double n_steps = MAX(MIN(n_affordable, flow->n_steps), 1);
    return (SimPhaseSteps){pattern, (guint)n_steps, flow->size_bytes / n_steps,
                           MAX(flow->delay_s - n_steps * pattern->latency_s, 0)};
}

/* How often a step issues each stored operation. The caller frees the counts. */
static double *count_issues(const SimProgram *program)
{
    double *counts = g_new0(double, program->ops->len);
    for (const SimCall *call = (const SimCall *)program->calls->data;
         call < (const SimCall *)program->calls->data + program->calls->len; call++) {
        for (guint op = call->first_op; op < call->first_op + call->n_ops; op++)
            counts[op]++;
    }
    return counts;
}

static double count_sent(const SimStepGroup *group, guint n_members, const SimOp *op,
                         SimMessage message)
{
    SimFlowPlan plan =
        sim_plan_collective(op->collective, &group->cost, (double)message.size_bytes);
    double n_sent = 0;
    for (guint phase = 0; phase < plan.n_phases; phase++) {
        SimPhaseSteps steps = sim_phase_steps(group, &plan, phase);
        if (steps.pattern->first_message != NULL)
            n_sent += (double)steps.n_steps * steps.pattern->first_message[n_members] / 2;
    }
    return n_sent;
}

/* The pairs of ranks in all-to-alls, or with @steps, the messages of a step. */
static double count_traffic(const SimSchedule *schedule, const SimSteps *steps)
{
    g_autoptr(GPtrArray) counts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < schedule->programs->len; i++)
        g_ptr_array_add(counts, count_issues(schedule->programs->pdata[i]));
    double total = 0;
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *first = sim_schedule_members(schedule, communicator, &n_members);
        const SimProgram *program = sim_schedule_program(schedule, first->rank);
        const double *n_issues = counts->pdata[schedule->program_of_rank[first->rank]];
        gboolean has_pairs = FALSE;
        for (guint index = 0; index < program->ops->len; index++) {
            const SimOp *op = sim_program_op(program, index);
            for (guint i = 0; (i = sim_op_find_message(op, first->slot, i)) < op->n_messages; i++) {
                has_pairs |= op->collective == SIM_ALL_TO_ALL && op->measured_s == 0;
                if (steps != NULL)
                    total += n_issues[index] * count_sent(&steps->groups[communicator], n_members,
                                                          op, op->messages[i]);
            }
        }
        total += steps == NULL && has_pairs ? (double)n_members * (n_members - 1) : 0;
    }
    return total;
}

SimSteps *sim_steps_new(const SimSchedule *schedule, SimPlatform *platform, GError **error)
{
    if (schedule->n_ranks > MAX_RANKS && !refuse_size(error, "ranks", schedule->n_ranks, MAX_RANKS))
        return NULL;
    double n_pairs = count_traffic(schedule, NULL);
    if (n_pairs > max_pairs &&
        !refuse_size(error, "pairs of ranks in all-to-alls", n_pairs, max_pairs))
        return NULL;
    g_autoptr(SimChannels) channels = sim_channels_route_edges(schedule, platform, error);
    if (channels == NULL)
        return NULL;

    g_autoptr(SimSteps) steps = g_new(SimSteps, 1);
    *steps = (SimSteps){channels->groups->len, g_new0(SimStepGroup, channels->groups->len),
                        g_array_new(FALSE, FALSE, sizeof(SimEdge))};
    g_autofree guint *member_of_rank = g_new(guint, schedule->n_ranks);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    Layout layout = {schedule, platform, channels, steps, member_of_rank, {links, ends}};
    for (guint communicator = 0; communicator < steps->n_groups; communicator++) {
        if (!add_group(&layout, communicator, error))
            return NULL;
    }
    double n_messages = count_traffic(schedule, steps);
    if (n_messages > max_messages &&
        !refuse_size(error, "messages in a step", n_messages, max_messages))
        return NULL;
    return g_steal_pointer(&steps);
}

void sim_steps_free(SimSteps *steps)
{
    for (guint i = 0; i < steps->n_groups * SIM_N_STEP_PATTERNS; i++) {
        SimStepPattern *pattern =
            &steps->groups[i / SIM_N_STEP_PATTERNS].patterns[i % SIM_N_STEP_PATTERNS];
        g_free(pattern->first_message);
        g_free(pattern->messages);
    }
    g_array_unref(steps->edges);
    g_free(steps->groups);
    g_free(steps);
}
