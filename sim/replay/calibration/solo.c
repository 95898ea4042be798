#include "replay/calibration/solo.h"

#include "replay/calibration/bench.h"

/* Messages and offloads become markers, which still allocate and free their buffers on the device.
 * A rank alone would have the links and the host to itself, so their times are the platform's. */
static SimSchedule *isolate(const SimSchedule *whole, guint rank)
{
    const SimProgram *source = sim_schedule_program(whole, rank);
    SimProgram *program = sim_program_new(source->name);
    g_array_append_vals(program->buffers, source->buffers->data, source->buffers->len);
    for (guint i = 0; i < program->buffers->len; i++) {
        if (sim_program_buffer(program, i)->tier != SIM_TIER_DEVICE)
            sim_program_buffer(program, i)->size_bytes = 0;
    }
    for (guint i = 0; i < source->ops->len; i++) {
        const SimOp *op = sim_program_op(source, i);
        SimOp alone = {op->n_messages > 0 || op->kind == SIM_OP_OFFLOAD ? SIM_OP_MARKER : op->kind,
                       .name = op->name,
                       .phase = op->phase,
                       .kernel = op->kernel,
                       .uses = op->uses,
                       .n_uses = op->n_uses};
        sim_program_store(program, &alone);
    }
    for (guint i = 0; i < source->calls->len; i++)
        sim_program_call(program, g_array_index(source->calls, SimCall, i));

    SimSchedule *schedule = sim_schedule_new(1);
    g_ptr_array_add(schedule->programs, program);
    for (guint i = 0; i < whole->unit_names->len; i++)
        g_ptr_array_add(schedule->unit_names, g_strdup(whole->unit_names->pdata[i]));
    schedule->precision = whole->precision;
    return schedule;
}

/* Replays a schedule of one rank, and adds its kernels' times to @table. */
static cJSON *time_kernels(const SimSchedule *schedule, const SimReplayOptions *options,
                           SimKernelTable *table, GPtrArray *notes, GError **error)
{
    cJSON *result = sim_replay(schedule, options, notes, error);
    if (result == NULL)
        return NULL;
    const SimProgram *program = sim_schedule_program(schedule, 0);
    g_autofree SimOpTiming *timings = sim_bench_timings(program, result);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_KERNEL)
            sim_kernel_table_add(table, &at.op->kernel, timings[at.op_index].duration_s);
    }
    return result;
}

static gboolean holds_kernel(const SimProgram *program, const SimKernel *kernel)
{
    for (guint i = 0; i < program->ops->len; i++) {
        if (sim_kernel_equal(&sim_program_op(program, i)->kernel, kernel))
            return TRUE;
    }
    return FALSE;
}

static SimSchedule *gather_missing(const SimSchedule *whole, const SimKernelTable *table)
{
    SimBench bench = sim_bench_new(1, whole->precision, 0);
    for (guint i = 0; i < whole->programs->len; i++) {
        const SimProgram *program = whole->programs->pdata[i];
        for (guint index = 0; index < program->ops->len; index++) {
            const SimOp *op = sim_program_op(program, index);
            if (op->kind == SIM_OP_KERNEL && sim_kernel_table_find_s(table, &op->kernel) == 0 &&
                !holds_kernel(bench.program, &op->kernel))
                sim_bench_issue(&bench, sim_bench_store_kernel(&bench, op->kernel), 1);
        }
    }
    return bench.schedule;
}

cJSON *sim_replay_solo(const SimSchedule *schedule, guint rank, const SimReplayOptions *options,
                       SimKernelTable *table, GPtrArray *notes, GError **error)
{
    g_autoptr(SimSchedule) alone = isolate(schedule, rank);
    g_autoptr(cJSON) result = time_kernels(alone, options, table, notes, error);
    if (result == NULL)
        return NULL;

    g_autoptr(SimSchedule) missing = gather_missing(schedule, table);
    if (sim_schedule_program(missing, 0)->length > 0) {
        g_autoptr(cJSON) others = time_kernels(missing, options, table, notes, error);
        if (others == NULL)
            return NULL;
    }
    return g_steal_pointer(&result);
}
