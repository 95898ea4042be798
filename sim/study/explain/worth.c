#include "study/explain/worth.h"

#include "core/error.h"
#include "core/sorting.h"
#include "engine/engine.h"
#include "study/result/result.h"

enum { MAX_AXES = 16 }; /* each takes a simulation, and a trace can have hundreds of groups */

static const struct {
    const char *key, *change;
} resources[] = {
    [SIM_FREE_AXIS] = {"axis", NULL},
    [SIM_FREE_MESSAGES] = {"communication", "all communication free"},
    [SIM_FREE_BUBBLE] = {"bubble", "no pipeline bubble"},
    [SIM_FREE_OFFLOAD] = {"offload", "free offload"},
    [SIM_FREE_LAUNCH] = {"launch", "no host or launch time"},
};

/* What a variant of the schedule leaves out. */
typedef struct {
    SimFreed freed;
    const char *const *axes; /* that are free, or NULL */
    GPtrArray *owned;        /* lists of messages */
} Variant;

/* It still waits and signals, so the order of all else stays. */
static void turn_into_marker(SimOp *op)
{
    op->kind = SIM_OP_MARKER;
    op->n_messages = 0;
}

static void drop_stage_messages(Variant *variant, const SimProgram *program, SimOp *op)
{
    SimMessage *kept = g_new(SimMessage, op->n_messages);
    g_ptr_array_add(variant->owned, kept);
    guint n_kept = 0;
    for (guint i = 0; i < op->n_messages; i++) {
        if (!sim_program_slot(program, op->messages[i].slot)->links_stages)
            kept[n_kept++] = op->messages[i];
    }
    op->messages = kept;
    op->n_messages = n_kept;
    if (n_kept == 0)
        turn_into_marker(op);
}

static void change_op(Variant *variant, const SimProgram *program, SimOp *op)
{
    if (variant->freed == SIM_FREE_BUBBLE && op->n_messages > 0)
        drop_stage_messages(variant, program, op);
    else if (variant->freed == SIM_FREE_OFFLOAD && op->kind == SIM_OP_OFFLOAD)
        turn_into_marker(op);
    else if (variant->freed == SIM_FREE_LAUNCH)
        op->host_s = op->lag_s = 0;
    else if (variant->axes != NULL && op->n_messages > 0 && op->measured_s > 0 &&
             g_strv_contains(variant->axes, sim_program_slot(program, op->messages->slot)->axis))
        op->measured_s = G_MINDOUBLE;
}

static void free_changed_program(gpointer data)
{
    SimProgram *program = data;
    g_array_unref(program->ops);
    g_free(program);
}

/* The copy shares all but the operations. */
static SimProgram *change_program(Variant *variant, const SimProgram *program)
{
    SimProgram *copy = g_memdup2(program, sizeof *program);
    copy->ops = g_array_sized_new(FALSE, FALSE, sizeof(SimOp), program->ops->len);
    for (guint i = 0; i < program->ops->len; i++) {
        SimOp op = *sim_program_op(program, i);
        change_op(variant, program, &op);
        g_array_append_val(copy->ops, op);
    }
    return copy;
}

static gboolean simulate(const SimSchedule *schedule, SimPlatform *platform,
                         const char *const *all_axes, SimWorth *worth, GError **error)
{
    const char *const one_axis[] = {worth->axis, NULL};
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    Variant variant = {worth->freed, .owned = owned};
    if (worth->freed == SIM_FREE_AXIS || worth->freed == SIM_FREE_MESSAGES)
        variant.axes = worth->freed == SIM_FREE_AXIS ? one_axis : all_axes;

    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(free_changed_program);
    for (guint i = 0; i < schedule->programs->len; i++)
        g_ptr_array_add(programs, change_program(&variant, schedule->programs->pdata[i]));
    SimSchedule changed = *schedule;
    changed.programs = programs;
    if (worth->freed == SIM_FREE_LAUNCH)
        changed.launch_s = changed.message_extra_s = 0;

    g_autoptr(SimTimeline) timeline =
        sim_simulate(&changed, platform, &(SimRunOptions){.free_axes = variant.axes}, error);
    worth->step_s = timeline != NULL ? timeline->step_s : 0;
    return timeline != NULL;
}

/* Appends the axes that carry messages to @axes, and marks each other SimFreed in @is_used. */
static void find_resources(const SimProgram *program, GPtrArray *axes, gboolean *is_used)
{
    for (guint i = 0; i < program->ops->len; i++) {
        const SimOp *op = sim_program_op(program, i);
        is_used[SIM_FREE_OFFLOAD] |= op->kind == SIM_OP_OFFLOAD;
        is_used[SIM_FREE_LAUNCH] |= op->host_s + op->lag_s > 0;
        for (guint message = 0; message < op->n_messages; message++) {
            const SimSlot *slot = sim_program_slot(program, op->messages[message].slot);
            is_used[SIM_FREE_BUBBLE] |= slot->links_stages;
            if (!g_ptr_array_find_with_equal_func(axes, slot->axis, g_str_equal, NULL))
                g_ptr_array_add(axes, (gpointer)slot->axis);
        }
    }
}

/* Devices that take turns have no bubble to remove: one process drives them. */
static GArray *list_resources(const SimSchedule *schedule, GPtrArray *axes)
{
    gboolean is_used[G_N_ELEMENTS(resources)] = {FALSE};
    for (guint i = 0; i < schedule->programs->len; i++)
        find_resources(schedule->programs->pdata[i], axes, is_used);
    is_used[SIM_FREE_LAUNCH] |= schedule->launch_s > 0 || schedule->message_extra_s > 0;
    is_used[SIM_FREE_MESSAGES] = axes->len > 1;
    is_used[SIM_FREE_BUBBLE] &= !schedule->takes_turns;

    GArray *worths = g_array_new(FALSE, FALSE, sizeof(SimWorth));
    for (guint i = 0; i < MIN(axes->len, MAX_AXES); i++)
        g_array_append_vals(worths, &(SimWorth){SIM_FREE_AXIS, .axis = axes->pdata[i]}, 1);
    for (SimFreed freed = 0; freed < G_N_ELEMENTS(resources); freed++) {
        if (is_used[freed])
            g_array_append_vals(worths, &(SimWorth){.freed = freed}, 1);
    }
    return worths;
}

GArray *sim_find_worths(const SimSchedule *schedule, SimPlatform *platform, GError **error)
{
    g_autoptr(GPtrArray) axes = g_ptr_array_new();
    g_autoptr(GArray) worths = list_resources(schedule, axes);
    if (axes->len > MAX_AXES)
        sim_note(platform->notes, "only the first %d of %u axes are made free one by one", MAX_AXES,
                 axes->len);
    g_ptr_array_add(axes, NULL);
    for (guint i = 0; i < worths->len; i++) {
        if (!simulate(schedule, platform, (const char *const *)axes->pdata,
                      &g_array_index(worths, SimWorth, i), error))
            return NULL;
    }
    sim_sort_by_field(worths, offsetof(SimWorth, step_s));
    return g_steal_pointer(&worths);
}

char *sim_worth_describe(const SimWorth *worth)
{
    return worth->freed == SIM_FREE_AXIS ? g_strdup_printf("free %s communication", worth->axis)
                                         : g_strdup(resources[worth->freed].change);
}

cJSON *sim_list_worths(const GArray *worths, double step_s)
{
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < worths->len; i++) {
        const SimWorth *worth = &g_array_index(worths, SimWorth, i);
        g_autofree char *change = sim_worth_describe(worth);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "free", resources[worth->freed].key);
        if (worth->axis != NULL)
            cJSON_AddStringToObject(object, "axis", worth->axis);
        cJSON_AddStringToObject(object, "with", change);
        cJSON_AddNumberToObject(object, "step_s", worth->step_s);
        cJSON_AddNumberToObject(object, "saved_s", step_s - worth->step_s);
    }
    return list;
}
