#include "shard/layout.h"

#include <inttypes.h>
#include <string.h>

#include "core/integers.h"
#include "core/units.h"
#include "model/model.h"

typedef enum { TP, CP, EP, SHARD, DP, PP, N_FACTORS } Factor;

static const char *const factor_names[] = {"tp", "cp", "ep", "shard", "dp", "pp", NULL};

typedef struct {
    guint n_factors;
    Factor factors[N_FACTORS]; /* fastest first */
    gboolean has_shard;
} Order;

/* An axis to be. Pieces of the data-parallel ranks cover them from the first up to @data_end. */
typedef struct {
    Factor factor;
    gint64 size, stride, data_end;
    SimAxes axes;
} Piece;

typedef struct {
    guint n_pieces;
    Piece pieces[SIM_MAX_AXES];
} Pieces;

/* The sizes of one grid. Each of the groups inside the data-parallel ranks starts at the first. */
typedef struct {
    const char *names[N_FACTORS];
    gint64 tp, ep, pp, data;
    gint64 cp, shard, secondary_shard, node_shard;
} Degrees;

static gboolean parse_order(const SimParallelism *parallel, Order *order, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(parallel->order, -1);
    g_auto(GStrv) words = g_strsplit(lower, "-", -1);
    guint seen = 0;
    for (char **word = words; *word != NULL; word++) {
        guint factor = 0;
        while (factor < N_FACTORS && !g_str_equal(*word, factor_names[factor]))
            factor++;
        if (factor == N_FACTORS || (seen & (1U << factor)))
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

static void add_piece(Pieces *pieces, Factor factor, gint64 size, gint64 data_end)
{
    const Piece *last = pieces->n_pieces > 0 ? &pieces->pieces[pieces->n_pieces - 1] : NULL;
    gint64 stride = last != NULL ? last->stride * last->size : 1;
    pieces->pieces[pieces->n_pieces++] = (Piece){factor, size, stride, .data_end = data_end};
}

static Pieces cut_grid(const Order *order, const Degrees *degrees)
{
    Pieces pieces = {0};
    for (guint i = 0; i < order->n_factors; i++) {
        Factor factor = order->factors[i];
        if (factor == TP || factor == EP || factor == PP)
            add_piece(&pieces, factor,
                      factor == TP   ? degrees->tp
                      : factor == EP ? degrees->ep
                                     : degrees->pp,
                      0);
        for (gint64 start = 1, end = 1; start < degrees->data; start = end) {
            end = next_cut(degrees, start);
            Factor owner = end <= degrees->cp                          ? CP
                           : order->has_shard && end <= degrees->shard ? SHARD
                                                                       : DP;
            if (owner == factor)
                add_piece(&pieces, factor, end / start, end);
        }
    }
    return pieces;
}

static SimAxes axes_of_factor(const Pieces *pieces, Factor factor)
{
    SimAxes axes = 0;
    for (guint i = 0; i < pieces->n_pieces; i++)
        axes |= pieces->pieces[i].factor == factor ? pieces->pieces[i].axes : 0;
    return axes;
}

static SimAxes data_axes_up_to(const Pieces *pieces, gint64 end)
{
    SimAxes axes = 0;
    for (const Piece *piece = pieces->pieces; piece < pieces->pieces + pieces->n_pieces; piece++)
        axes |= piece->data_end > 0 && piece->data_end <= end ? piece->axes : 0;
    return axes;
}

/* The pipeline's axis belongs to the first grid. */
static void add_grid(SimLayout *layout, Pieces *pieces, const Degrees *degrees)
{
    for (Piece *piece = pieces->pieces + pieces->n_pieces; piece-- > pieces->pieces;) {
        if (piece->factor != PP || layout->n_grids == 0)
            piece->axes = sim_mesh_add_axis(&layout->mesh, degrees->names[piece->factor],
                                            piece->size, piece->stride);
    }
    layout->grids[layout->n_grids++] = (SimGrid){
        .name = degrees->names[DP],
        .model = axes_of_factor(pieces, TP) | axes_of_factor(pieces, EP),
        .data = data_axes_up_to(pieces, degrees->data),
        .shard = data_axes_up_to(pieces, degrees->shard),
        .secondary_shard = data_axes_up_to(pieces, degrees->secondary_shard),
        .node_shard = data_axes_up_to(pieces, degrees->node_shard),
    };
}

static Degrees dense_degrees(const SimParallelism *parallel, const SimRuntime *runtime)
{
    Degrees degrees = {
        .names = {"tp", "cp", "ep", "dp", "dp", "pp"},
        .tp = parallel->tp,
        .ep = 1,
        .pp = parallel->pp,
        .data = parallel->dp * parallel->cp,
        .cp = parallel->cp,
        .shard = parallel->zero > 0 ? parallel->shard : 1,
        .secondary_shard = 1,
        .node_shard = 1,
    };
    if (parallel->zero == 3 && runtime->habits.sharding_rules == SIM_RULES_TORCH)
        degrees.secondary_shard = MAX(runtime->fsdp.reshard_after_forward, 1);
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
        .tp = parallel->expert_tp,
        .ep = parallel->ep,
        .pp = dense->pp,
        .data = data,
        .cp = 1,
        .shard = parallel->zero > 0 ? data / n_groups : 1,
        .secondary_shard = 1,
        .node_shard = 1,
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

static gint64 pp_stride(const Pieces *pieces)
{
    for (guint i = 0; i < pieces->n_pieces; i++) {
        if (pieces->pieces[i].factor == PP && pieces->pieces[i].size > 1)
            return pieces->pieces[i].stride;
    }
    return 0;
}

static void set_rules(SimLayout *layout, const Pieces *experts)
{
    SimAxes expert_tp = axes_of_factor(experts, TP);
    SimAxes ep = axes_of_factor(experts, EP);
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
    Pieces pieces = cut_grid(&order, &degrees);
    add_grid(layout, &pieces, &degrees);
    layout->pp = axes_of_factor(&pieces, PP);
    layout->tp = axes_of_factor(&pieces, TP);
    layout->cp = axes_of_factor(&pieces, CP);

    if (parallel->ep > 1 || parallel->expert_tp != parallel->tp) {
        gint64 dense_stride = pp_stride(&pieces);
        degrees = expert_degrees(parallel, &degrees);
        pieces = cut_grid(&order, &degrees);
        if (pp_stride(&pieces) != dense_stride)
            return sim_settings_refuse(parallel->settings, "parallel.order", error,
                                       "puts a layer's experts in other pipeline stages than its "
                                       "attention; end it with pp, as in tp-cp-ep-dp-pp");
        add_grid(layout, &pieces, &degrees);
    }
    set_rules(layout, &pieces);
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
