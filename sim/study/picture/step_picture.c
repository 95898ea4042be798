#include "study/picture/step_picture.h"

#include "plan/memory.h"
#include "trace/perfetto/passes.h"

typedef struct {
    SimPicture *picture;
    const SimSchedule *schedule;
    const SimExplanation *explanation;
    GHashTable *styles; /* a SimOp, to one more than the number of its style */
    gint *units;        /* the picture's number for each of the schedule's */
} Drawing;

static GArray *new_slices(void)
{
    return g_array_new(FALSE, FALSE, sizeof(SimSlice));
}

static guint style_of(Drawing *drawing, const SimProgram *program, const SimOp *op)
{
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(drawing->styles, op));
    if (known > 0)
        return known - 1;
    g_autofree char *what = sim_op_describe(program, op);
    SimStyle style = {
        op->name,
        op->kind == SIM_OP_KERNEL ? sim_kernel_family_names[sim_kernel_family(&op->kernel)]
                                  : sim_op_kind_names[op->kind],
        what, sim_phase_names[op->phase],
        op->n_messages > 0 ? sim_program_slot(program, op->messages->slot)->axis : NULL};
    guint number = sim_picture_add_style(drawing->picture, style);
    g_hash_table_insert(drawing->styles, (gpointer)op, GUINT_TO_POINTER(number + 1));
    return number;
}

static SimSlice slice_of(Drawing *drawing, const SimProgram *program, const SimOp *op,
                         const SimCall *call, SimSpan span)
{
    return (SimSlice){span, style_of(drawing, program, op),
                      call->unit != SIM_NO_INDEX ? drawing->units[call->unit] : SIM_NO_INDEX,
                      call->microbatch};
}

static void add_passes(Drawing *drawing, cJSON *rank, const SimProgram *program,
                       const SimLane *lane)
{
    g_autoptr(GArray) passes = sim_list_pass_slices(program, lane->spans);
    g_autoptr(GArray) slices = new_slices();
    for (guint i = 0; i < passes->len; i++) {
        const SimPassSlice *pass = &g_array_index(passes, SimPassSlice, i);
        SimStyle style = {pass->name, .kind = "pass"};
        SimSlice slice = {pass->span, sim_picture_add_style(drawing->picture, style), SIM_NO_INDEX,
                          SIM_NO_INDEX};
        g_array_append_val(slices, slice);
    }
    sim_picture_add_track(drawing->picture, rank, "passes", slices);
}

static void add_streams(Drawing *drawing, cJSON *rank, const SimProgram *program,
                        const SimLane *lane)
{
    g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (streams->len < program->streams->len)
        g_ptr_array_add(streams, new_slices());
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (!sim_op_is_launched(at.op))
            continue;
        SimSlice slice = slice_of(drawing, program, at.op, at.call, lane->spans[at.n_visited - 1]);
        g_array_append_val(streams->pdata[at.op->stream], slice);
    }
    for (guint i = 0; i < streams->len; i++)
        sim_picture_add_track(drawing->picture, rank, program->streams->pdata[i],
                              streams->pdata[i]);
}

/* As in a trace, memory changes in issue order and is drawn at the compute stream's pace. */
static cJSON *trace_memory(const SimProgram *program, const SimLane *lane, double step_s)
{
    SimMemoryCurve *curve = sim_memory_curve_new(step_s, SIM_N_MEMORY_KINDS);
    double kind_bytes[SIM_N_MEMORY_KINDS] = {0};
    double time_s = 0;
    sim_memory_add_resident(program, kind_bytes);
    sim_memory_curve_add(curve, time_s, kind_bytes);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        const SimSpan *span = &lane->spans[at.n_visited - 1];
        gboolean sets_pace = at.op->stream == SIM_STREAM_COMPUTE;
        if (sim_memory_apply(program, at.op, SIM_USE_ALLOCATE, kind_bytes))
            sim_memory_curve_add(curve, sets_pace ? span->start_s : time_s, kind_bytes);
        time_s = sets_pace ? span->end_s : time_s;
        if (sim_memory_apply(program, at.op, SIM_USE_FREE, kind_bytes))
            sim_memory_curve_add(curve, time_s, kind_bytes);
    }
    return sim_memory_curve_finish(curve);
}

/* The times during which the critical path is on @lane. */
static void add_path_legs(Drawing *drawing, cJSON *rank, guint lane)
{
    const GArray *path = drawing->explanation->path;
    g_autoptr(GArray) legs = new_slices();
    for (guint i = 0; path != NULL && i < path->len; i++) {
        const SimPathStep *step = &g_array_index(path, SimPathStep, i);
        if (step->lane == lane && i > 0 && step[-1].lane == lane)
            g_array_index(legs, SimSlice, legs->len - 1).span.end_s = step->span.end_s;
        else if (step->lane == lane)
            g_array_append_vals(legs, &(SimSlice){.span = step->span}, 1);
    }
    cJSON_AddItemToObject(rank, "on_path", sim_picture_pack(drawing->picture, legs));
}

static void add_lane(Drawing *drawing, guint index, gboolean has_streams)
{
    const SimTimeline *timeline = drawing->explanation->timeline;
    const SimLane *lane = &timeline->lanes[index];
    const SimProgram *program = sim_schedule_program(drawing->schedule, lane->rank);
    g_autofree char *name = g_strdup_printf("rank %u", lane->rank);
    cJSON *rank = sim_picture_add_rank(drawing->picture, name, program->name);
    cJSON_AddNumberToObject(rank, "alike", lane->n_ranks);
    cJSON_AddNumberToObject(rank, "stage", drawing->schedule->program_of_rank[lane->rank]);
    add_passes(drawing, rank, program, lane);
    if (has_streams)
        add_streams(drawing, rank, program, lane);
    add_path_legs(drawing, rank, index);
    if (program->buffers->len > 0)
        cJSON_AddItemToObject(rank, "memory", trace_memory(program, lane, timeline->step_s));
}

static cJSON *pack_path(Drawing *drawing)
{
    const GArray *path = drawing->explanation->path;
    guint host_style = sim_picture_add_style(
        drawing->picture,
        (SimStyle){"host", "host", .what = "issuing work, or between operations"});
    g_autoptr(GArray) slices = new_slices();
    for (guint i = 0; i < path->len; i++) {
        const SimPathStep *step = &g_array_index(path, SimPathStep, i);
        guint rank = drawing->explanation->timeline->lanes[step->lane].rank;
        SimSlice slice = {step->span, host_style, SIM_NO_INDEX, SIM_NO_INDEX};
        if (step->op != NULL)
            slice = slice_of(drawing, sim_schedule_program(drawing->schedule, rank), step->op,
                             step->call, step->span);
        g_array_append_val(slices, slice);
    }
    return sim_picture_pack(drawing->picture, slices);
}

static void choose(GArray *chosen, const SimTimeline *timeline, guint lane)
{
    for (guint i = 0; i < chosen->len; i++) {
        if (g_array_index(chosen, guint, i) == lane)
            return;
    }
    if (chosen->len < SIM_PICTURE_MAX_RANKS && timeline->lanes[lane].spans != NULL)
        g_array_append_val(chosen, lane);
}

/* Lanes in order of importance: the first, that of the fullest rank, those that have most of the
 * critical path, and then others from all over the job. */
static GArray *choose_lanes(const SimExplanation *explanation, guint fullest_rank)
{
    const SimTimeline *timeline = explanation->timeline;
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(guint));
    choose(chosen, timeline, 0);
    choose(chosen, timeline, timeline->lane_of_rank[fullest_rank]);
    const cJSON *total = cJSON_GetArrayItem(sim_json_member(explanation->totals, "ranks"), 0);
    for (guint i = 0; total != NULL && i < SIM_PICTURE_MAX_RANKS / 2; i++, total = total->next)
        choose(chosen, timeline, timeline->lane_of_rank[sim_json_member(total, "rank")->valueint]);
    for (guint stride = 1U << g_bit_storage(timeline->n_lanes); stride > 0; stride /= 2) {
        for (guint lane = 0; lane < timeline->n_lanes; lane += stride)
            choose(chosen, timeline, lane);
    }
    return chosen;
}

static void add_lanes(Drawing *drawing, guint fullest_rank, guint64 n_slices)
{
    const SimTimeline *timeline = drawing->explanation->timeline;
    g_autoptr(GArray) chosen = choose_lanes(drawing->explanation, fullest_rank);
    enum { HIDDEN, PASSES, STREAMS };
    g_autofree guint8 *detail = g_new0(guint8, timeline->n_lanes);
    for (guint i = 0; i < chosen->len; i++) {
        guint lane = g_array_index(chosen, guint, i);
        n_slices += sim_schedule_program(drawing->schedule, timeline->lanes[lane].rank)->length;
        detail[lane] = n_slices <= SIM_PICTURE_MAX_SLICES ? STREAMS : PASSES;
    }
    for (guint lane = 0; lane < timeline->n_lanes; lane++) {
        if (detail[lane] != HIDDEN)
            add_lane(drawing, lane, detail[lane] == STREAMS);
    }
}

cJSON *sim_picture_step(const SimSchedule *schedule, const SimExplanation *explanation,
                        guint fullest_rank)
{
    g_autoptr(GHashTable) styles = g_hash_table_new(NULL, NULL);
    g_autofree gint *units = g_new(gint, schedule->unit_names->len + 1);
    Drawing drawing = {sim_picture_new(explanation->timeline->step_s), schedule, explanation,
                       styles, units};
    for (guint i = 0; i < schedule->unit_names->len; i++)
        units[i] = sim_picture_add_unit(drawing.picture, schedule->unit_names->pdata[i]);

    gboolean has_path =
        explanation->path != NULL && explanation->path->len <= SIM_PICTURE_MAX_SLICES / 3;
    add_lanes(&drawing, fullest_rank, has_path ? explanation->path->len : 0);
    cJSON *path = has_path ? pack_path(&drawing) : cJSON_CreateNull();
    cJSON *root = sim_picture_finish(drawing.picture);
    cJSON_AddItemToObject(root, "path", path);
    return root;
}
