#include "plan/device_map/gpus.h"

#include "plan/writer.h"

/* Consecutive operations of one GPU, in one unit and one pass. */
typedef struct {
    guint end_op, pass;
    gint unit;
    gint64 n_repeats; /* of the pass */
} Run;

typedef struct {
    gboolean is_made;
    guint send_slot, receive_slot;
} Link;

struct SimGpus {
    SimSchedule *schedule;
    GPtrArray *locals, *runs; /* by GPU: its SimLocalGraph, and a GArray of Run */
    GHashTable *units;        /* a name, to its number */
    Run current;              /* what is appended next belongs to it */
    Link *links;              /* by sender and receiver */
    double n_issued;
};

SimGpus *sim_gpus_new(SimSchedule *schedule)
{
    SimGpus *gpus = g_new(SimGpus, 1);
    *gpus = (SimGpus){
        .schedule = schedule,
        .locals = g_ptr_array_new_with_free_func((GDestroyNotify)sim_local_graph_free),
        .runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .units = g_hash_table_new(g_str_hash, g_str_equal),
        .links = g_new0(Link, (gsize)schedule->n_ranks * schedule->n_ranks),
    };
    schedule->takes_turns = TRUE;
    for (guint gpu = 0; gpu < schedule->n_ranks; gpu++) {
        g_autofree char *name = g_strdup_printf("GPU %u", gpu);
        g_ptr_array_add(schedule->programs, sim_program_new(name));
        schedule->program_of_rank[gpu] = gpu;
        g_ptr_array_add(gpus->locals, sim_local_graph_new());
        g_ptr_array_add(gpus->runs, g_array_new(FALSE, FALSE, sizeof(Run)));
    }
    return gpus;
}

void sim_gpus_free(SimGpus *gpus)
{
    g_ptr_array_unref(gpus->locals);
    g_ptr_array_unref(gpus->runs);
    g_hash_table_unref(gpus->units);
    g_free(gpus->links);
    g_free(gpus);
}

SimLocalGraph *sim_gpus_local(const SimGpus *gpus, gint gpu)
{
    return gpus->locals->pdata[gpu];
}

void sim_gpus_begin_pass(SimGpus *gpus, gint64 n_repeats)
{
    gpus->current.pass++;
    gpus->current.n_repeats = n_repeats;
}

void sim_gpus_set_unit(SimGpus *gpus, const char *name)
{
    GPtrArray *names = gpus->schedule->unit_names;
    if (!g_hash_table_contains(gpus->units, name)) {
        g_hash_table_insert(gpus->units, (gpointer)name, GUINT_TO_POINTER(names->len));
        g_ptr_array_add(names, g_strdup(name));
    }
    gpus->current.unit = GPOINTER_TO_INT(g_hash_table_lookup(gpus->units, name));
}

void sim_gpus_append(SimGpus *gpus, gint gpu, SimLocalOp op)
{
    GArray *runs = gpus->runs->pdata[gpu];
    Run run = gpus->current;
    run.end_op = g_array_append_val(sim_gpus_local(gpus, gpu)->ops, op)->len;
    Run *last = runs->len > 0 ? &g_array_index(runs, Run, runs->len - 1) : NULL;
    if (last != NULL && last->pass == run.pass && last->unit == run.unit)
        *last = run;
    else
        g_array_append_val(runs, run);
    gpus->n_issued += (double)run.n_repeats;
}

static void hold_thread(SimGpus *gpus, gint gpu)
{
    sim_gpus_append(gpus, gpu, (SimLocalOp){"wait", .kind = SIM_OP_HOST_WAIT});
}

static const Link *link_gpus(const SimGpus *gpus, guint from, guint to)
{
    SimSchedule *schedule = gpus->schedule;
    Link *link = &gpus->links[from * schedule->n_ranks + to];
    if (link->is_made)
        return link;
    SimSlot slot = {"device map", SIM_SLOT_SEND, 2, SIM_STREAM_COMPUTE, .links_stages = TRUE};
    link->send_slot = sim_program_add_slot(schedule->programs->pdata[from], slot);
    slot.role = SIM_SLOT_RECEIVE;
    link->receive_slot = sim_program_add_slot(schedule->programs->pdata[to], slot);
    link->is_made = TRUE;
    sim_schedule_add_communicator(
        schedule, (SimMember[]){{from, link->send_slot}, {to, link->receive_slot}}, 2);
    return link;
}

/* Each rank has a host of its own in the engine. Holding the receiver's until the tensor is there
 * keeps it from issuing kernels while the one real thread is busy with another GPU. */
gint sim_gpus_transfer(SimGpus *gpus, gint from, gint value, gint to)
{
    const Link *link = link_gpus(gpus, (guint)from, (guint)to);
    const SimValue *source = sim_local_value(sim_gpus_local(gpus, from), value);
    gint copy = sim_local_add_value(
        sim_gpus_local(gpus, to),
        (SimValue){source->name, source->kind, source->size_bytes, .dtype = source->dtype});
    SimLocalOp send = {source->name, .kind = SIM_OP_TRANSFER, .collective = SIM_SENDRECV,
                       .message_bytes = source->size_bytes};
    SimLocalOp receive = send;
    send.slot = link->send_slot;
    send.reads = SIM_VALUES(value);
    receive.slot = link->receive_slot;
    receive.writes = SIM_VALUES(copy);
    sim_gpus_append(gpus, from, send);
    sim_gpus_append(gpus, to, receive);
    hold_thread(gpus, to);
    return copy;
}

void sim_gpus_copy(SimGpus *gpus, gint gpu, const char *name, SimHostResource resource, gint from,
                   gint to, gint64 size_bytes, double host_s)
{
    const SimLocalGraph *local = sim_gpus_local(gpus, gpu);
    if (host_s > 0 && local->ops->len > 0 &&
        sim_local_op(local, local->ops->len - 1)->kind != SIM_OP_HOST_WAIT)
        hold_thread(gpus, gpu);
    SimDtype dtype = sim_local_value(local, to)->dtype;
    SimLocalOp copy = {
        .name = name,
        .kind = SIM_OP_OFFLOAD,
        .kernel = {SIM_FUNCTION_COPY, dtype, .traffic_bytes = size_bytes,
                   .block = {1, size_bytes / sim_dtype_bytes(dtype), 0}},
        .reads = SIM_VALUES(from),
        .writes = SIM_VALUES(to),
        .resource = resource,
        .host_s = host_s,
        .waiter = local->ops->len + 1,
    };
    sim_gpus_append(gpus, gpu, copy);
    hold_thread(gpus, gpu);
}

/* A value has one instance at a time, whichever unit uses it. */
static void write_program(const SimGpus *gpus, guint gpu)
{
    SimProgram *program = gpus->schedule->programs->pdata[gpu];
    const GArray *runs = gpus->runs->pdata[gpu];
    g_autoptr(SimWriter) writer = sim_writer_new(program, gpus->locals->pdata[gpu]);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(SimCall));
    sim_writer_store(writer, 0, SIM_PHASE_FORWARD, 0); /* an idle GPU may still hold weights */
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        guint first_op = program->ops->len;
        guint end_op = sim_writer_store(writer, run->end_op, SIM_PHASE_FORWARD, -run->unit);
        g_array_append_vals(calls, &(SimCall){first_op, end_op - first_op, 0, run->unit}, 1);
        if (i + 1 < runs->len && run[1].pass == run->pass)
            continue;
        for (gint repeat = 0; repeat < run->n_repeats; repeat++) {
            for (guint call = 0; call < calls->len; call++) {
                g_array_index(calls, SimCall, call).microbatch = repeat;
                sim_program_call(program, g_array_index(calls, SimCall, call));
            }
        }
        g_array_set_size(calls, 0);
    }
}

gboolean sim_gpus_write(const SimGpus *gpus, double max_ops)
{
    for (guint gpu = 0; gpu < gpus->locals->len && gpus->n_issued <= max_ops; gpu++)
        write_program(gpus, gpu);
    return gpus->n_issued <= max_ops;
}
