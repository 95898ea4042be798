#include "plan/arrivals.h"

enum { FORWARD_TICKS = 1, BACKWARD_TICKS = 2 };

typedef struct {
    guint next_pass, now;
    guint *break_ticks; /* by pass: when the run of joined passes that holds it starts */
} RankClock;

typedef struct {
    const SimPipeline *pipeline;
    gboolean honours_joins;
    RankClock *ranks;
    guint *ready_ticks; /* by direction, stage and micro-batch: when its result leaves, or 0 */
} Playback;

static const SimPass *pass_at(const Playback *playback, guint rank, guint index)
{
    return &g_array_index((GArray *)playback->pipeline->orders->pdata[rank], SimPass, index);
}

static guint order_length(const SimPipelineShape *shape)
{
    return 2 * shape->n_chunks * shape->n_microbatches;
}

static guint *ready_tick(const Playback *playback, const SimPass *pass, guint stage)
{
    const SimPipelineShape *shape = &playback->pipeline->shape;
    return &playback->ready_ticks[((gsize)stage * shape->n_microbatches + pass->microbatch) * 2 +
                                  pass->is_backward];
}

/* The stage @step stages further in the direction of @pass, or -1 beyond the pipeline's end. */
static gint stage_along(const SimPipelineShape *shape, const SimPass *pass, guint rank, gint step)
{
    gint stage = (gint)(pass->chunk * shape->n_ranks + rank) + (pass->is_backward ? -step : step);
    return stage < (gint)(shape->n_ranks * shape->n_chunks) ? stage : -1;
}

/* Plays the rank's next run of joined passes, if their inputs are there. */
static gboolean play_run(const Playback *playback, guint rank)
{
    const SimPipelineShape *shape = &playback->pipeline->shape;
    RankClock *clock = &playback->ranks[rank];
    if (clock->next_pass == order_length(shape))
        return FALSE;

    guint start = clock->now;
    guint ticks = 0;
    guint end = clock->next_pass;
    for (gboolean goes_on = TRUE; goes_on; end++) {
        const SimPass *pass = pass_at(playback, rank, end);
        gint source = stage_along(shape, pass, rank, -1);
        guint ready = source >= 0 ? *ready_tick(playback, pass, (guint)source) : 0;
        if (source >= 0 && ready == 0)
            return FALSE;
        start = MAX(start, ready);
        ticks += pass->is_backward ? BACKWARD_TICKS : FORWARD_TICKS;
        goes_on = pass->joins_next && playback->honours_joins;
    }
    clock->now = start + ticks;
    for (; clock->next_pass < end; clock->next_pass++) {
        const SimPass *pass = pass_at(playback, rank, clock->next_pass);
        clock->break_ticks[clock->next_pass] = start;
        *ready_tick(playback, pass, (guint)stage_along(shape, pass, rank, 0)) = clock->now;
    }
    return TRUE;
}

static void deliver(const Playback *playback, guint sender, gboolean is_backward,
                    GPtrArray *receipts)
{
    const SimPipelineShape *shape = &playback->pipeline->shape;
    SimReceipt receipt = {0};
    for (guint i = 0; i < order_length(shape); i++) {
        const SimPass *pass = pass_at(playback, sender, i);
        gint stage = stage_along(shape, pass, sender, 1);
        if (pass->is_backward != is_backward || stage < 0)
            continue;
        guint receiver = (guint)stage % shape->n_ranks;
        guint sent = *ready_tick(playback, pass, (guint)stage_along(shape, pass, sender, 0));
        while (playback->ranks[receiver].break_ticks[receipt.before_pass] < sent)
            receipt.before_pass++;
        receipt.consumer =
            (SimPass){is_backward, pass->microbatch, .chunk = (guint)stage / shape->n_ranks};
        g_array_append_val(receipts->pdata[receiver], receipt);
    }
}

static gint compare_receipts(gconstpointer a, gconstpointer b)
{
    return (gint)((const SimReceipt *)a)->before_pass - (gint)((const SimReceipt *)b)->before_pass;
}

GPtrArray *sim_plan_receipts(const SimPipeline *pipeline, gboolean honours_joins)
{
    guint n_ranks = pipeline->shape.n_ranks;
    guint length = order_length(&pipeline->shape);
    g_autofree RankClock *ranks = g_new0(RankClock, n_ranks);
    g_autofree guint *break_ticks = g_new0(guint, (gsize)n_ranks * length);
    g_autofree guint *ready_ticks = g_new0(guint, (gsize)n_ranks * length);
    Playback playback = {pipeline, honours_joins, ranks, ready_ticks};
    GPtrArray *receipts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint rank = 0; rank < n_ranks; rank++) {
        ranks[rank].break_ticks = break_ticks + (gsize)rank * length;
        g_ptr_array_add(receipts, g_array_new(FALSE, FALSE, sizeof(SimReceipt)));
    }

    for (gboolean moved = TRUE; moved;) {
        moved = FALSE;
        for (guint rank = 0; rank < n_ranks; rank++) {
            while (play_run(&playback, rank))
                moved = TRUE;
        }
    }
    for (guint rank = 0; rank < n_ranks; rank++)
        g_assert(ranks[rank].next_pass == length); /* or the schedule's own order has a cycle */
    for (guint rank = 0; rank < n_ranks; rank++) {
        deliver(&playback, rank, FALSE, receipts);
        deliver(&playback, rank, TRUE, receipts);
    }
    for (guint rank = 0; rank < n_ranks; rank++)
        g_array_sort(receipts->pdata[rank],
                     compare_receipts); /* stable: each link keeps its order */
    return receipts;
}
