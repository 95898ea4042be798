#include "shard/layout.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"

typedef enum { TP, CP, EP, SHARD, DP, PP, N_FACTORS } Factor;

static const char *const factor_names[] = {"tp", "cp", "ep", "shard", "dp", "pp", NULL};

typedef struct {
    guint n_factors;
    Factor factors[N_FACTORS]; /* fastest first */
    gboolean has_shard;
} Order;

/* The sizes of one grid. Each of the groups inside the data-parallel ranks starts at the first. */
typedef struct {
    const char *names[N_FACTORS];
    gint64 sizes[N_FACTORS]; /* of tp, ep and pp; 0 for the factors that share the data-parallel
                                ranks */
    gint64 data;
    gint64 cp, shard, secondary_shard, node_shard; /* 1 or less for none */
} Degrees;

/* What each factor of a grid has become. */
typedef struct {
    SimAxes of_factor[N_FACTORS];
    gint64 pp_stride;
} GridAxes;

static gboolean parse_order(const SimParallelism *parallel, Order *order, GError **error)
{
    g_auto(GStrv) words = g_strsplit(parallel->order, "-", -1);
    guint seen = 0;
    for (char **word = words; *word != NULL; word++) {
        int factor = sim_find_name(*word, factor_names);
        if (factor < 0 || (seen & (1U << factor)))
            return sim_settings_refuse(parallel->settings, "parallel.order", error,
                                       "\"%s\" is not valid; join tp, cp, ep, dp, pp and perhaps "
                                       "shard with dashes, each once, such as tp-cp-ep-dp-pp",
                                       parallel->order);
        seen |= 1U << factor;
        order->factors[order->n_factors++] = (Factor)factor;
    }
    order->has_shard = (seen & (1U << SHARD)) != 0;

    const gint64 sizes[N_FACTORS] = {[TP] = MAX(parallel->tp, parallel->expert_tp),
                                     [CP] = parallel->cp,
                                     [EP] = parallel->ep,
                                     [DP] = MAX(parallel->dp, sim_count_expert_replicas(parallel)),
                                     [PP] = parallel->pp};
    for (guint factor = 0; factor < N_FACTORS; factor++) {
        if (sizes[factor] > 1 && !(seen & (1U << factor)))
            return sim_settings_refuse(parallel->settings, "parallel.order", error,
                                       "has no %s, which the job uses; add it",
                                       factor_names[factor]);
    }
    return TRUE;
}

/* The next size above @end at which some group inside the data-parallel ranks ends. */
static gint64 next_cut(const Degrees *degrees, gint64 end)
{
    const gint64 cuts[] = {degrees->cp, degrees->shard, degrees->secondary_shard,
                           degrees->node_shard};
    gint64 next = degrees->data;
    for (gsize i = 0; i < G_N_ELEMENTS(cuts); i++)
        next = cuts[i] > end ? MIN(next, cuts[i]) : next;
    return next;
}

/* The data-parallel ranks are cut wherever a group inside them ends. Adds an axis for each part
 * from @start on that is @factor's, slowest first, and divides @stride by their sizes. */
static SimAxes add_data_axes(SimLayout *layout, const Order *order, const Degrees *degrees,
                             Factor factor, gint64 start, gint64 *stride)
{
    if (start == degrees->data)
        return 0;
    gint64 end = next_cut(degrees, start);
    SimAxes slower = add_data_axes(layout, order, degrees, factor, end, stride);
    Factor owner = end <= degrees->cp ? CP : order->has_shard && end <= degrees->shard ? SHARD : DP;
    if (owner != factor)
        return slower;

    *stride /= end / start;
    SimAxes axis = sim_mesh_add_axis(&layout->mesh, degrees->names[factor], end / start, *stride);
    SimGrid *grid = &layout->grids[layout->n_grids];
    grid->data |= axis;
    grid->shard |= end <= degrees->shard ? axis : 0;
    grid->secondary_shard |= end <= degrees->secondary_shard ? axis : 0;
    grid->node_shard |= end <= degrees->node_shard ? axis : 0;
    return slower | axis;
}

/* The pipeline's axis belongs to the first grid. */
static GridAxes add_grid(SimLayout *layout, const Order *order, const Degrees *degrees)
{
    const gint64 *sizes = degrees->sizes;
    gint64 stride = sizes[TP] * sizes[EP] * sizes[PP] * degrees->data;
    GridAxes axes = {0};
    for (guint i = order->n_factors; i-- > 0;) {
        Factor factor = order->factors[i];
        stride /= MAX(sizes[factor], 1);
        if (sizes[factor] == 0)
            axes.of_factor[factor] = add_data_axes(layout, order, degrees, factor, 1, &stride);
        else if (factor != PP || layout->n_grids == 0)
            axes.of_factor[factor] =
                sim_mesh_add_axis(&layout->mesh, degrees->names[factor], sizes[factor], stride);
        if (factor == PP && sizes[PP] > 1)
            axes.pp_stride = stride;
    }
    SimGrid *grid = &layout->grids[layout->n_grids++];
    grid->name = degrees->names[DP];
    grid->model = axes.of_factor[TP] | axes.of_factor[EP];
    return axes;
}

static Degrees dense_degrees(const SimParallelism *parallel, const SimRuntime *runtime)
{
    Degrees degrees = {
        .names = {"tp", "cp", "ep", "dp", "dp", "pp"},
        .sizes = {[TP] = parallel->tp, [EP] = 1, [PP] = parallel->pp},
        .data = parallel->dp * parallel->cp,
        .cp = parallel->cp,
        .shard = parallel->zero > 0 ? parallel->shard : 1,
    };
    if (parallel->zero == 3 && runtime->habits.sharding_rules == SIM_RULES_TORCH)
        degrees.secondary_shard = runtime->fsdp.reshard_after_forward;
    if (parallel->zero == 3 && runtime->habits.sharding_rules == SIM_RULES_DEEPSPEED) {
        degrees.secondary_shard = runtime->zero_optimization.zero_hpz_partition_size;
        if (runtime->zero_optimization.zero_quantized_gradients)
            degrees.node_shard =
                sim_gcd(MAX(parallel->node_devices / parallel->tp, 1), degrees.shard);
    }
    return degrees;
}

/* Experts have as many sharding groups as the dense parameters, where that can be. */
static Degrees expert_degrees(const SimParallelism *parallel, const Degrees *dense)
{
    gint64 data = sim_count_expert_replicas(parallel);
    gint64 n_groups = sim_gcd(dense->data / dense->shard, data);
    return (Degrees){
        .names = {"expert_tp", "cp", "ep", "expert_dp", "expert_dp", "pp"},
        .sizes = {[TP] = parallel->expert_tp, [EP] = parallel->ep, [PP] = parallel->pp},
        .data = data,
        .shard = parallel->zero > 0 ? data / n_groups : 1,
    };
}

static gboolean check_nesting(const SimParallelism *parallel, const Degrees *degrees,
                              GError **error)
{
    for (gint64 start = 1, end = 1; start < degrees->data; start = end) {
        end = next_cut(degrees, start);
        if (end % start != 0)
            return sim_settings_refuse(
                parallel->settings, degrees->cp > 1 ? "parallel.cp" : "parallel.shard", error,
                "groups of %" PRId64 " and of %" PRId64 " ranks do not nest inside dp x cp; make "
                "cp, the sharding group and any group inside it divide one another",
                start, end);
    }
    return TRUE;
}

static void set_rules(SimLayout *layout, SimAxes ep, SimAxes expert_tp)
{
    const SimAxes axes[SIM_N_DIM_ROLES] = {
        [SIM_DIM_BATCH] = layout->grids[SIM_GRID_DENSE].data & ~layout->cp,
        [SIM_DIM_SEQ] = layout->cp,
        [SIM_DIM_RESIDUAL_SEQ] =
            layout->cp | (layout->parallel->sequence_parallel ? layout->tp : 0),
        [SIM_DIM_HEADS] = layout->tp,
        [SIM_DIM_EXCHANGED_HEADS] = layout->tp | layout->cp,
        [SIM_DIM_EXCHANGED_GROUP] = layout->cp,
        [SIM_DIM_FFN] = layout->tp,
        [SIM_DIM_VOCAB] = layout->tp,
        [SIM_DIM_EXPERTS] = ep,
        [SIM_DIM_EXPERT_FFN] = expert_tp,
        [SIM_DIM_EP_SOURCE] = ep,
        [SIM_DIM_EXPERT_TP_SOURCE] = expert_tp,
        [SIM_DIM_EXPERT_DP_SOURCE] = layout->grids[layout->n_grids - 1].data,
    };
    for (guint role = 0; role < SIM_N_DIM_ROLES; role++)
        layout->rules[role] = (SimLayoutRule){axes[role], axes[role]};
}

gboolean sim_layout_init(SimLayout *layout, const SimParallelism *parallel,
                         const SimRuntime *runtime, GError **error)
{
    *layout = (SimLayout){.parallel = parallel};
    Order order = {0};
    Degrees degrees = dense_degrees(parallel, runtime);
    if (!parse_order(parallel, &order, error) || !check_nesting(parallel, &degrees, error))
        return FALSE;
    GridAxes dense = add_grid(layout, &order, &degrees);
    layout->pp = dense.of_factor[PP];
    layout->tp = dense.of_factor[TP];
    layout->cp = dense.of_factor[CP];

    GridAxes experts = dense;
    if (parallel->ep > 1 || parallel->expert_tp != parallel->tp) {
        degrees = expert_degrees(parallel, &degrees);
        experts = add_grid(layout, &order, &degrees);
    }
    if (experts.pp_stride != dense.pp_stride)
        return sim_settings_refuse(parallel->settings, "parallel.order", error,
                                   "puts a layer's experts in other pipeline stages than its "
                                   "attention; end it with pp, as in tp-cp-ep-dp-pp");
    set_rules(layout, experts.of_factor[EP], experts.of_factor[TP]);
    return TRUE;
}

SimPlacement sim_layout_place(const SimLayout *layout, const SimTensor *tensor)
{
    SimPlacement placement = {0};
    gboolean is_weight =
        tensor->role == SIM_TENSOR_PARAMETER || tensor->role == SIM_TENSOR_PARAMETER_GRADIENT;
    SimAxes taken = 0;
    for (guint dim = 0; dim < tensor->shape.rank; dim++) {
        const SimLayoutRule *rule = &layout->rules[tensor->shape.dims[dim].role];
        placement.orders[dim] = layout->specs != NULL ? layout->specs[tensor->index].dims[dim] : 0;
        placement.dims[dim] = layout->specs != NULL
                                  ? sim_mesh_tuple_axes(&layout->mesh, placement.orders[dim])
                                  : (is_weight ? rule->weight_axes : rule->axes) & ~taken;
        taken |= placement.dims[dim];
    }
    return placement;
}
