#include "plan/pipeline/receives.h"

typedef struct {
    const GArray *order; /* SimPass */
    guint next_pass, now;
    guint *break_ticks; /* by pass: when the run of joined passes that holds it starts */
} RankClock;

typedef struct {
    const SimPipeline *pipeline;
    RankClock *ranks;
    guint *ready_ticks; /* by stage, micro-batch and direction: when its result leaves, or 0 */
} Playback;

static const SimPass *pass_at(const Playback *playback, guint rank, guint index)
{
    return &g_array_index(playback->ranks[rank].order, SimPass, index);
}

static guint *ready_tick(const Playback *playback, const SimPass *pass, guint stage)
{
    gsize n_microbatches = playback->pipeline->shape.n_microbatches;
    return &playback->ready_ticks[(stage * n_microbatches + pass->microbatch) * 2 +
                                  sim_pass_is_backward(pass)];
}

/* Plays the rank's next run of joined passes, if their inputs are there. */
static gboolean play_run(const Playback *playback, guint rank)
{
    const SimPipeline *pipeline = playback->pipeline;
    RankClock *clock = &playback->ranks[rank];
    if (clock->next_pass == clock->order->len)
        return FALSE;

    guint start = clock->now;
    guint ticks = 0;
    guint end = clock->next_pass;
    for (gboolean goes_on = TRUE; goes_on; end++) {
        const SimPass *pass = pass_at(playback, rank, end);
        gint source = sim_pipeline_neighbour(pipeline, rank, pass, FALSE);
        guint ready = source >= 0 ? *ready_tick(playback, pass, (guint)source) : 0;
        if (source >= 0 && ready == 0)
            return FALSE;
        start = MAX(start, ready);
        ticks += pass->kind == SIM_PASS_BACKWARD ? 2 : 1;
        goes_on = pass->overlaps_next || (pass->joins_next && !pipeline->overlaps_transfers);
    }
    clock->now = start + ticks;
    for (; clock->next_pass < end; clock->next_pass++) {
        const SimPass *pass = pass_at(playback, rank, clock->next_pass);
        clock->break_ticks[clock->next_pass] = start;
        if (pass->kind != SIM_PASS_WEIGHT_GRADIENT)
            *ready_tick(playback, pass, sim_pipeline_stage(pipeline, rank, pass->chunk)) =
                clock->now;
    }
    return TRUE;
}

/* Lists what @sender sends to one of its two neighbours. */
static void deliver(const Playback *playback, guint sender, gboolean ascends, GPtrArray *receives)
{
    const SimPipeline *pipeline = playback->pipeline;
    guint n_ranks = pipeline->shape.n_ranks;
    guint receiver = (sender + (ascends ? 1 : n_ranks - 1)) % n_ranks;
    SimReceive receive = {0};
    for (guint i = 0; i < playback->ranks[sender].order->len; i++) {
        const SimPass *pass = pass_at(playback, sender, i);
        if (sim_pipeline_ascends(pipeline, sender, pass) != ascends ||
            !sim_pipeline_transfers(pipeline, sender, pass, TRUE))
            continue;
        guint sent = *ready_tick(playback, pass, sim_pipeline_stage(pipeline, sender, pass->chunk));
        while (playback->ranks[receiver].break_ticks[receive.before_pass] < sent)
            receive.before_pass++;

        guint stage = (guint)sim_pipeline_neighbour(pipeline, sender, pass, TRUE);
        receive.consumer = (SimPass){pass->kind, pass->microbatch, .chunk = stage / n_ranks};
        if (sim_pipeline_stage(pipeline, receiver, receive.consumer.chunk) != stage)
            receive.consumer.chunk = 1; /* mirrored */
        g_array_append_val(receives->pdata[receiver], receive);
    }
}

static gint compare_receives(gconstpointer a, gconstpointer b)
{
    return (gint)((const SimReceive *)a)->before_pass - (gint)((const SimReceive *)b)->before_pass;
}

static void play(const Playback *playback)
{
    guint n_ranks = playback->pipeline->shape.n_ranks;
    for (gboolean moved = TRUE; moved;) {
        moved = FALSE;
        for (guint rank = 0; rank < n_ranks; rank++) {
            while (play_run(playback, rank))
                moved = TRUE;
        }
    }
    for (guint rank = 0; rank < n_ranks; rank++) /* or the schedule's own order has a cycle */
        g_assert(playback->ranks[rank].next_pass == playback->ranks[rank].order->len);
}

GPtrArray *sim_plan_receives(const SimPipeline *pipeline)
{
    guint n_ranks = pipeline->shape.n_ranks;
    g_autofree RankClock *ranks = g_new0(RankClock, n_ranks);
    g_autofree guint *ready_ticks =
        g_new0(guint, (gsize)2 * sim_pipeline_n_stages(pipeline) * pipeline->shape.n_microbatches);
    g_autoptr(GPtrArray) break_ticks = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *receives = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint rank = 0; rank < n_ranks; rank++) {
        ranks[rank].order = pipeline->orders->pdata[rank];
        ranks[rank].break_ticks = g_new0(guint, ranks[rank].order->len);
        g_ptr_array_add(break_ticks, ranks[rank].break_ticks);
        g_ptr_array_add(receives, g_array_new(FALSE, FALSE, sizeof(SimReceive)));
    }

    Playback playback = {pipeline, ranks, ready_ticks};
    play(&playback);
    for (guint rank = 0; rank < n_ranks; rank++) {
        deliver(&playback, rank, TRUE, receives);
        deliver(&playback, rank, FALSE, receives);
    }
    for (guint rank = 0; rank < n_ranks; rank++) /* stable: each link keeps its order */
        g_array_sort(receives->pdata[rank], compare_receives);
    return receives;
}
