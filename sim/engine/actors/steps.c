#include "engine/actors/steps.h"

#include <math.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/queue.h"
#include "core/units.h"
#include "cost/rings.h"

enum { MAX_RANKS = 4096, MAX_PARTS = 16 };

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

/* SimGrid shares a link evenly among messages, whatever their size. So where edges of unequal
 * weight meet on one, each is sent in parts of one weight, as the rings that it stands for are.
 * Returns that weight, or 0. The edges have just been routed. */
static double find_part_weight(const Layout *layout, const GArray *edges)
{
    g_autoptr(GHashTable) weights = g_hash_table_new(NULL, NULL); /* by link */
    gboolean is_mixed = FALSE;
    gint64 divisor = 0;
    guint largest = 0;
    for (guint i = 0; i < edges->len; i++) {
        guint weight = g_array_index(edges, SimEdge, i).weight;
        divisor = sim_gcd(weight, divisor);
        largest = MAX(largest, weight);
    }
    for (guint i = 0, next = 0; divisor < largest && i < edges->len; i++) {
        gpointer weight = GUINT_TO_POINTER(g_array_index(edges, SimEdge, i).weight);
        for (; next < g_array_index(layout->routes.ends, guint, i); next++) {
            guint link = g_array_index(layout->routes.links, guint, next);
            gpointer other = g_hash_table_lookup(weights, GUINT_TO_POINTER(link));
            is_mixed |= other != NULL && other != weight &&
                        sim_platform_link(layout->platform, link)->is_shared;
            g_hash_table_insert(weights, GUINT_TO_POINTER(link), weight);
        }
    }
    return is_mixed ? MAX((double)divisor, (double)largest / MAX_PARTS) : 0;
}

/* A counting sort of both ends of each edge. A part of a host is no member. */
static void list_messages(const Layout *layout, SimStepPattern *pattern, guint n_members,
                          const GArray *edges, double scale)
{
    double part_weight = find_part_weight(layout, edges);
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
            guint n_parts = part_weight > 0 ? (guint)MAX(rint(edge.weight / part_weight), 1) : 1;
            pattern->n_parts += round == 0 && i % 2 == 0 ? n_parts : 0;
            if (round == 0)
                ends[member + 2]++;
            else
                pattern->messages[ends[member + 1]++] =
                    (SimStepMessage){edge.from, edge.to, scale * edge.weight / n_parts, n_parts,
                                     layout->steps->edges->len + i / 2};
        }
        for (guint member = 1; round == 0 && member <= n_members; member++)
            ends[member + 1] += ends[member];
    }
    g_array_append_vals(layout->steps->edges, edges->data, edges->len);
}

/* The actors send along real trees, also where a ring's edges stand in for them in @channel. */
static gboolean add_pattern(Layout *layout, SimStepGroup *group, const SimChannel *channel,
                            SimPattern pattern, guint n_members, GError **error)
{
    const SimGroupShape *shape = &group->cost.model.shape;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(SimEdge));
    g_array_append_vals(edges, (const SimEdge *)layout->channels->edges->data + channel->first_edge,
                        channel->n_edges);
    guint factor = pattern != channel->pattern ? 4 : 1; /* which keeps the trees' weights whole */
    for (guint i = 0; i < edges->len; i++)
        g_array_index(edges, SimEdge, i).weight *= factor;
    if ((pattern == SIM_PATTERN_TREE || pattern == SIM_PATTERN_SWITCH) && !shape->lays_trees)
        sim_replace_rails_by_trees(layout->platform, shape, edges);
    if (!find_latency(layout, edges, &group->patterns[pattern].latency_s, error))
        return FALSE;
    list_messages(layout, &group->patterns[pattern], n_members, edges, 1.0 / factor);
    return TRUE;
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
        gboolean has_trees = channel->pattern == SIM_PATTERN_RINGS &&
                             routed->nccl->tree_efficiency > 0 &&
                             sim_tree_pattern(&routed->shape) == SIM_PATTERN_RINGS;
        if (!add_pattern(layout, group, channel, channel->pattern, n_members, error) ||
            (has_trees && !add_pattern(layout, group, channel, SIM_PATTERN_TREE, n_members, error)))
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
    const SimStepPattern *pattern =
        &group->patterns[plan->algorithm == SIM_ALGORITHM_TREE ? SIM_PATTERN_TREE : flow->pattern];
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

static double count_sent(const SimStepGroup *group, const SimOp *op, SimMessage message)
{
    SimFlowPlan plan =
        sim_plan_collective(op->collective, &group->cost, (double)message.size_bytes);
    double n_sent = 0;
    for (guint phase = 0; phase < plan.n_phases; phase++) {
        SimPhaseSteps steps = sim_phase_steps(group, &plan, phase);
        n_sent += steps.n_steps * steps.pattern->n_parts;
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
                    total += n_issues[index] *
                             count_sent(&steps->groups[communicator], op, op->messages[i]);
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
    for (guint i = 0; i < steps->n_groups * SIM_N_PATTERNS; i++) {
        SimStepPattern *pattern = &steps->groups[i / SIM_N_PATTERNS].patterns[i % SIM_N_PATTERNS];
        g_free(pattern->first_message);
        g_free(pattern->messages);
    }
    g_array_unref(steps->edges);
    g_free(steps->groups);
    g_free(steps);
}
