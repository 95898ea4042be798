/* As in NCCL's tuner (src/graph/tuning.cc), each allowed pair of algorithm and protocol is costed
 * as steps x latency + bytes / rate, and the cheapest runs. Below, a group has N domains and k
 * rails, and the buffer S bytes. */
#include "cost/algorithms.h"

#include <math.h>
#include <string.h>

#include "core/error.h"

/* What an algorithm sends, and in how many steps, before a protocol is chosen. */
typedef struct {
    SimPattern pattern;
    double size_bytes, efficiency;
    double n_steps, route_latency_s; /* of all the steps together */
    double start_s;
} Traffic;

static double tree_depth(const SimGroupShape *shape)
{
    return g_bit_storage(shape->n_domains) - 1;
}

/* Of @n_steps up and down a tree, which must cross its longest edge both ways. */
static double far_latency_s(double n_steps, const SimPatternCost *cost)
{
    return MAX(n_steps * cost->far_latency_s, MIN(n_steps, 2) * cost->max_latency_s);
}

/* Each member sends its bus factor times the size, spread over its edges. */
static Traffic ring_traffic(SimCollective collective, const SimGroupModel *group, double size_bytes)
{
    const SimGroupShape *shape = &group->shape;
    double n_steps = shape->ring_steps * (collective == SIM_ALL_REDUCE ? 2.0 : 1.0);
    return (Traffic){SIM_PATTERN_RINGS,
                     size_bytes * sim_bus_factor(collective, shape->n_members) / shape->ring_weight,
                     1, n_steps,
                     .route_latency_s = n_steps * group->costs[SIM_PATTERN_RINGS].latency_s};
}

/* Up and down a chain in each domain and a double binary tree between them. A domain is an inner
 * node of one tree and a leaf of the other, so it sends 2 S, or N S / 2 if N < 4. The rings put the
 * same load on the NICs, so where nothing else matters their edges stand in for the trees'. */
static Traffic tree_traffic(SimCollective collective G_GNUC_UNUSED, const SimGroupModel *group,
                            double size_bytes)
{
    const SimGroupShape *shape = &group->shape;
    SimPattern pattern = sim_tree_pattern(shape);
    const SimPatternCost *cost = &group->costs[pattern];
    double n_near = 2 * (ceil((double)shape->n_members / shape->n_domains) - 1);
    double n_far = 2 * tree_depth(shape);
    return (Traffic){pattern,
                     (pattern == SIM_PATTERN_TREE ? 0.5 : 2) * size_bytes / shape->ring_weight,
                     group->nccl.tree_efficiency, n_near + n_far,
                     .route_latency_s = n_near * cost->near_latency_s + far_latency_s(n_far, cost)};
}

/* A member gives the switch S to reduce and then its own S / k of the sum to multicast. Between
 * the two, that part goes up and down a tree along its rail. */
static Traffic nvls_traffic(SimCollective collective G_GNUC_UNUSED, const SimGroupModel *group,
                            double size_bytes)
{
    double n_far = 2 * tree_depth(&group->shape);
    return (Traffic){SIM_PATTERN_SWITCH,
                     0.5 * size_bytes / group->shape.n_rails,
                     group->nccl.nvls_efficiency,
                     n_far,
                     far_latency_s(n_far, &group->costs[SIM_PATTERN_SWITCH]),
                     group->nccl.nvls_latency_s};
}

static Traffic (*const traffic_of[])(SimCollective, const SimGroupModel *, double) = {
    [SIM_ALGORITHM_RING] = ring_traffic,
    [SIM_ALGORITHM_TREE] = tree_traffic,
    [SIM_ALGORITHM_NVLS] = nvls_traffic,
};

/* The two kinds of NVLS count as one. */
static gboolean applies(SimAlgorithm algorithm, SimCollective collective,
                        const SimGroupModel *group)
{
    const SimNccl *nccl = &group->nccl;
    if (algorithm == SIM_ALGORITHM_TREE)
        return collective == SIM_ALL_REDUCE && nccl->tree_efficiency > 0;
    if (algorithm >= SIM_ALGORITHM_NVLS)
        return collective == SIM_ALL_REDUCE && nccl->nvls_efficiency > 0 &&
               group->shape.n_rails > 2 && nccl->protocol <= SIM_PROTOCOL_SIMPLE;
    return TRUE;
}

/* Where a forced algorithm does not apply, rings run. */
static gboolean is_allowed(SimAlgorithm algorithm, SimCollective collective,
                           const SimGroupModel *group)
{
    SimAlgorithm forced = MIN(group->nccl.algorithm, SIM_ALGORITHM_NVLS);
    if (forced == SIM_ALGORITHM_AUTO)
        return applies(algorithm, collective, group);
    return algorithm == (applies(forced, collective, group) ? forced : SIM_ALGORITHM_RING);
}

guint sim_algorithm_patterns(SimCollective collective, const SimGroupModel *group)
{
    guint patterns = 0;
    for (SimAlgorithm algorithm = SIM_ALGORITHM_RING; algorithm <= SIM_ALGORITHM_NVLS;
         algorithm++) {
        if (is_allowed(algorithm, collective, group))
            patterns |= 1U << traffic_of[algorithm](collective, group, 0).pattern;
    }
    return patterns;
}

/* 0 if the protocol cannot run. Between domains LL's buffers are in host memory, and it gets no
 * more from all the rails than from one. */
static double protocol_efficiency(SimProtocol protocol, SimAlgorithm algorithm,
                                  const SimGroupModel *group)
{
    const SimNccl *nccl = &group->nccl;
    if (nccl->protocol != SIM_PROTOCOL_AUTO && protocol != nccl->protocol)
        return 0;
    if (protocol == SIM_PROTOCOL_SIMPLE)
        return 1;
    if (algorithm == SIM_ALGORITHM_NVLS)
        return 0;
    return protocol == SIM_PROTOCOL_LL128
               ? nccl->ll128_efficiency
               : nccl->ll_efficiency / (group->shape.n_domains > 1 ? group->shape.n_rails : 1);
}

/* LL's flags travel with the data. The others synchronise at each step, and once a group spans
 * domains, Simple's steps all go at the pace of handshakes with the hosts' proxy threads. */
static double protocol_latency_s(SimProtocol protocol, const SimGroupModel *group,
                                 const Traffic *traffic)
{
    gboolean has_handshakes = protocol == SIM_PROTOCOL_SIMPLE && group->shape.n_domains > 1;
    return traffic->route_latency_s * (has_handshakes ? MAX(group->nccl.simple_trips, 1) : 1) +
           (protocol != SIM_PROTOCOL_LL ? traffic->n_steps * group->nccl.step_latency_s : 0);
}

/* In c chunks, a pipeline loses wire / c to fill and a fixed time for each chunk. At the best c the
 * two add up to sqrt(chunk latency x wire). A member's own share is copied with no link at work. */
double sim_kernel_overhead_s(const SimNccl *nccl, double wire_s, double share_bytes)
{
    return sqrt(nccl->chunk_latency_s * wire_s) +
           (nccl->copy_bytes_per_s > 0 ? share_bytes / nccl->copy_bytes_per_s : 0);
}

static SimFlowPhase apply_protocol(const Traffic *traffic, SimProtocol protocol, double efficiency,
                                   const SimGroupModel *group, double share_bytes)
{
    double size_bytes = ceil(traffic->size_bytes / (traffic->efficiency * efficiency));
    double wire_s = size_bytes * group->costs[traffic->pattern].s_per_byte;
    return (SimFlowPhase){traffic->pattern, size_bytes,
                          traffic->start_s + protocol_latency_s(protocol, group, traffic) +
                              sim_kernel_overhead_s(&group->nccl, wire_s, share_bytes),
                          (guint)traffic->n_steps};
}

SimFlowPlan sim_choose_algorithm(SimCollective collective, const SimGroupModel *group,
                                 double size_bytes)
{
    SimFlowPlan best = {0};
    double best_s = INFINITY;
    for (SimAlgorithm algorithm = SIM_ALGORITHM_RING; algorithm <= SIM_ALGORITHM_NVLS;
         algorithm++) {
        if (!is_allowed(algorithm, collective, group))
            continue;
        Traffic traffic = traffic_of[algorithm](collective, group, size_bytes);
        for (SimProtocol protocol = SIM_PROTOCOL_SIMPLE; protocol <= SIM_PROTOCOL_LL; protocol++) {
            double efficiency = protocol_efficiency(protocol, algorithm, group);
            if (efficiency == 0)
                continue;
            SimFlowPhase phase = apply_protocol(&traffic, protocol, efficiency, group,
                                                size_bytes / group->shape.n_members);
            double time_s =
                phase.delay_s + phase.size_bytes * group->costs[phase.pattern].s_per_byte;
            if (time_s < best_s * (1 - 1e-9)) { /* rounding must not settle a tie */
                best_s = time_s;
                best = (SimFlowPlan){1, {phase}, algorithm, protocol, SIM_OCCUPANCY_FULL};
            }
        }
    }
    if (best.algorithm == SIM_ALGORITHM_NVLS) {
        best.algorithm = group->shape.n_domains > 1 ? SIM_ALGORITHM_NVLS_TREE : SIM_ALGORITHM_NVLS;
        best.occupancy = SIM_OCCUPANCY_LIGHT;
    }
    return best;
}

static gboolean differ(const SimNccl *a, const SimNccl *b)
{
    return memcmp((const char *)a, (const char *)b,
                  offsetof(SimNccl, all_to_all) + sizeof a->all_to_all) != 0;
}

const SimNccl *sim_group_nccl(const SimPlatform *platform, const guint *ranks, guint n_ranks)
{
    static const SimNccl none;
    const SimDevice *first = sim_platform_device(platform, ranks[0]);
    gboolean is_on_torus = FALSE;
    for (guint i = 0; i < n_ranks; i++) {
        const SimDevice *device = sim_platform_device(platform, ranks[i]);
        if (device != first && differ(&device->nccl, &first->nccl))
            sim_warn(platform->notes, "the nccl.* keys differ within a group, which takes those of "
                                      "the kind of device that comes first");
        first = MIN(first, device);
        is_on_torus |= platform->places[ranks[i]].is_on_torus;
    }
    if (is_on_torus && differ(&first->nccl, &none))
        sim_note(platform->notes, "the nccl.* keys have no effect on a torus");
    return is_on_torus ? &none : &first->nccl;
}

void sim_note_ignored_choices(SimCollective collective, const SimGroupModel *group,
                              GPtrArray *notes)
{
    const SimNccl *nccl = &group->nccl;
    if (nccl->algorithm == SIM_ALGORITHM_AUTO && nccl->protocol == SIM_PROTOCOL_AUTO)
        return;
    if (group->shape.is_one_way || collective == SIM_SENDRECV || collective == SIM_ALL_TO_ALL)
        sim_note(notes, "a forced algorithm or protocol does not apply to sends and receives, "
                        "of which all-to-alls are made");
    else if (!applies(nccl->algorithm, collective, group))
        sim_note(notes, "%s is for all-reduces%s; other collectives run as rings",
                 sim_algorithm_names[nccl->algorithm],
                 nccl->algorithm == SIM_ALGORITHM_TREE
                     ? ""
                     : " with three or more members in each NVLink domain");
}
