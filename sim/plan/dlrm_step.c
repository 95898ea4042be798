#include "plan/dlrm_step.h"

#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/units.h"
#include "plan/dlrm_writer.h"

/* Plan ranks that share a program. */
typedef struct {
    guint first_rank, n_ranks;
    gint slots[SIM_N_EMBEDDING_AXES];
} Class;

static gint64 count_moments(const SimDlrmWriter *writer)
{
    return sim_dlrm_state_columns(writer->job->dlrm->optimizer, 1);
}

/* Dense weights that are narrower than fp32 have a master copy. */
static void add_states(SimDlrmWriter *writer)
{
    SimTape *tape = &writer->tape;
    double dense = (double)writer->job->dense->n_parameters;
    double sharded = 0;
    double rows = 0;
    for (guint i = 0; i < writer->n_bundles; i++) {
        const SimBundleState *state = &writer->bundles[i];
        *(sim_bundle_is_copied(state) ? &dense : &sharded) += state->load->table_elements;
        rows += sim_bundle_is_copied(state) ? 0 : state->load->table_rows;
    }
    writer->weights =
        sim_tape_add_resident(tape, "dense weights", SIM_MEMORY_WEIGHTS, dense, writer->dtype);
    writer->gradients =
        sim_tape_add_resident(tape, "dense gradients", SIM_MEMORY_GRADIENTS, dense, SIM_FP32);
    writer->state = sim_tape_add_resident(
        tape, "dense optimizer", SIM_MEMORY_OPTIMIZER,
        dense * (double)(count_moments(writer) + (writer->dtype != SIM_FP32)), SIM_FP32);
    writer->tables = sim_tape_add_resident(tape, "embedding tables", SIM_MEMORY_WEIGHTS, sharded,
                                           writer->job->dlrm->table_dtype);
    writer->table_state =
        sim_tape_add_resident(tape, "embedding optimizer", SIM_MEMORY_OPTIMIZER,
                              sim_dlrm_table_state(writer, rows, sharded), SIM_FP32);
}

static SimRowShape flat_shape(const SimDlrmWriter *writer, gint64 depth)
{
    gint64 size_bytes = sim_program_buffer(writer->tape.program, writer->gradients)->size_bytes;
    return (SimRowShape){1, size_bytes / sim_dtype_bytes(SIM_FP32), depth};
}

static void clear_gradients(SimDlrmWriter *writer)
{
    sim_tape_kernel(&writer->tape, "clear gradients",
                    (SimKernel){SIM_FUNCTION_CLEAR, SIM_FP32, .block = flat_shape(writer, 0)},
                    sim_tape_bytes(&writer->tape, writer->gradients),
                    SIM_USES(SIM_WRITE(writer->gradients)));
}

/* The step is the mean one, so it takes its share of a sync that comes every few steps. The
 * average is made in place; a replay only sums, so it gets no room to overwrite the tables. */
static void average(SimDlrmWriter *writer, const char *name, guint buffer)
{
    SimTape *tape = &writer->tape;
    SimBuffer source = *sim_program_buffer(tape->program, buffer);
    gint64 element_bytes = sim_dtype_bytes(source.dtype);
    gint64 size_bytes = element_bytes * sim_divide_up(source.size_bytes / element_bytes,
                                                      writer->job->dlrm->sync_interval);
    if (size_bytes == 0)
        return;
    guint result = sim_tape_add_passing(tape, name, SIM_MEMORY_COMMUNICATION, 0, source.dtype);
    sim_dlrm_send(
        writer, name,
        (SimDlrmMessage){SIM_EMBEDDING_REPLICATE, SIM_ALL_REDUCE, .size_bytes = (double)size_bytes},
        SIM_USES(SIM_READ(buffer), SIM_WRITE(result)));
    sim_tape_await_buffer(tape, result);
}

static void update(SimDlrmWriter *writer)
{
    SimTape *tape = &writer->tape;
    const SimDlrm *dlrm = writer->job->dlrm;
    if (writer->job->grid->n_replicas > 1 && dlrm->sync_interval > 0) {
        average(writer, "sync tables", writer->tables);
        if (sim_embedding_syncs_state(dlrm))
            average(writer, "sync optimizer", writer->table_state);
    }
    double weight_passes = writer->dtype == SIM_FP32 ? 2 : 1;
    sim_tape_kernel(tape, "optimizer",
                    (SimKernel){SIM_FUNCTION_OPTIMIZER, writer->dtype,
                                .block = flat_shape(writer, count_moments(writer))},
                    sim_tape_bytes(tape, writer->gradients) +
                        2 * sim_tape_bytes(tape, writer->state) +
                        weight_passes * sim_tape_bytes(tape, writer->weights),
                    SIM_USES(SIM_READ(writer->gradients), SIM_WRITE(writer->state),
                             SIM_WRITE(writer->weights)));
}

/* In the order of TrainPipelineSparseDist.progress(). */
static void write_step(SimDlrmWriter *writer)
{
    gboolean overlaps = writer->job->dlrm->overlaps_input;
    add_states(writer);
    clear_gradients(writer);
    sim_dlrm_start_input(writer);
    if (!overlaps)
        sim_dlrm_finish_input(writer);
    sim_dlrm_look_up(writer);
    sim_dlrm_dense_forward(writer);
    if (overlaps)
        sim_dlrm_finish_input(writer);

    writer->tape.phase = SIM_PHASE_BACKWARD;
    sim_dlrm_dense_backward(writer);
    sim_dlrm_update_tables(writer);
    sim_dlrm_finish_gradients(writer);
    writer->tape.phase = SIM_PHASE_UPDATE;
    update(writer);
}

/* Adds the program of @class to @schedule, and fills in its slots. */
static gboolean write_program(const SimDlrmJob *job, Class *class, SimSchedule *schedule,
                              GError **error)
{
    guint n_bundles = job->loads->bundles->len;
    g_autofree SimBundleState *bundles = g_new(SimBundleState, n_bundles);
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < n_bundles; i++)
        bundles[i] =
            (SimBundleState){sim_embedding_bundle(job->loads, i),
                             .load = sim_embedding_loads_of(job->loads, class->first_rank) + i};
    SimDlrmWriter writer = {
        .job = job,
        .tape = sim_tape_start(),
        .dtype = sim_storage_dtype(&job->workload->runtime),
        .batch = (double)job->workload->parallel.micro_batch,
        .bundles = bundles,
        .n_bundles = n_bundles,
        .saved = saved,
    };
    for (guint axis = 0; axis < SIM_N_EMBEDDING_AXES; axis++)
        writer.slots[axis] = SIM_DLRM_NO_SLOT;
    write_step(&writer);
    memcpy(class->slots, writer.slots, sizeof class->slots);

    SimProgram *program = sim_tape_finish(&writer.tape);
    g_free(program->name);
    program->name = class->n_ranks > 1 ? g_strdup_printf("plan rank %u and %u alike",
                                                         class->first_rank, class->n_ranks - 1)
                                       : g_strdup_printf("plan rank %u", class->first_rank);
    g_ptr_array_add(schedule->programs, program);
    return !writer.tape.is_too_large ||
           sim_settings_refuse(job->workload->settings, "global_batch", error,
                               "a tensor would be too large to count; lower it, or the model's "
                               "widths or ids_per_sample");
}

static GArray *classify(const SimDlrmJob *job, SimSchedule *schedule)
{
    GArray *classes = g_array_new(FALSE, TRUE, sizeof(Class));
    g_autoptr(GHashTable) by_load =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint rank = 0; rank < job->grid->n_plan_ranks; rank++) {
        g_autoptr(GBytes) load =
            g_bytes_new_static(sim_embedding_loads_of(job->loads, rank),
                               job->loads->bundles->len * sizeof(SimLookupLoad));
        gpointer index = GUINT_TO_POINTER(classes->len);
        if (!g_hash_table_lookup_extended(by_load, load, NULL, &index)) {
            index = GUINT_TO_POINTER(classes->len);
            g_hash_table_insert(by_load, g_bytes_ref(load), index);
            g_array_append_vals(classes, &(Class){.first_rank = rank}, 1);
        }
        g_array_index(classes, Class, GPOINTER_TO_UINT(index)).n_ranks++;
        for (guint replica = 0; replica < job->grid->n_replicas; replica++)
            schedule->program_of_rank[sim_embedding_member(job->grid, SIM_EMBEDDING_SHARD, replica,
                                                           rank)] = GPOINTER_TO_UINT(index);
    }
    return classes;
}

/* Either all members of a group use it, or none does. */
static void connect_axis(SimSchedule *schedule, const SimEmbeddingGrid *grid, const GArray *classes,
                         SimEmbeddingAxis axis)
{
    guint size = sim_embedding_group_size(grid, axis);
    g_autofree SimMember *members = g_new(SimMember, size);
    for (guint group = 0; group < sim_embedding_count_groups(grid, axis); group++) {
        gint slot = SIM_DLRM_NO_SLOT;
        for (guint i = 0; i < size; i++) {
            guint rank = sim_embedding_member(grid, axis, group, i);
            slot = g_array_index(classes, Class, schedule->program_of_rank[rank]).slots[axis];
            members[i] = (SimMember){rank, (guint)slot};
        }
        if (slot != SIM_DLRM_NO_SLOT)
            sim_schedule_add_communicator(schedule, members, size);
    }
}

SimSchedule *sim_plan_dlrm_step(const SimDlrmJob *job, GError **error)
{
    g_autoptr(SimSchedule) schedule = sim_schedule_new(sim_count_devices(&job->workload->parallel));
    schedule->precision = job->workload->runtime.precision;
    schedule->launch_s = job->workload->runtime.habits.launch_s;
    g_ptr_array_add(schedule->unit_names, g_strdup("dlrm"));

    g_autoptr(GArray) classes = classify(job, schedule);
    for (guint i = 0; i < classes->len; i++) {
        if (!write_program(job, &g_array_index(classes, Class, i), schedule, error))
            return NULL;
    }
    for (SimEmbeddingAxis axis = 0; axis < SIM_N_EMBEDDING_AXES; axis++)
        connect_axis(schedule, job->grid, classes, axis);
    return g_steal_pointer(&schedule);
}
