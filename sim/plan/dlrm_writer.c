#include "plan/dlrm_writer.h"

const char *sim_dlrm_name(const char *subject, const char *action)
{
    g_autofree char *name = g_strconcat(subject, " ", action, NULL);
    return g_intern_string(name);
}

double sim_dlrm_table_state(const SimDlrmWriter *writer, double rows, double elements)
{
    SimDlrmOptimizer optimizer = writer->job->dlrm->table_optimizer;
    return optimizer == SIM_DLRM_ROWWISE_ADAGRAD
               ? rows
               : elements * (double)sim_dlrm_state_columns(optimizer, 1);
}

guint sim_dlrm_group_size(const SimDlrmWriter *writer, SimEmbeddingAxis axis)
{
    return sim_embedding_group_size(writer->job->grid, axis);
}

/* A process group has one stream. Without replicas, the sharding group is the world's. */
static guint find_slot(SimDlrmWriter *writer, SimEmbeddingAxis axis)
{
    SimProgram *program = writer->tape.program;
    if (writer->slots[axis] == SIM_DLRM_NO_SLOT) {
        gboolean is_world = axis == SIM_EMBEDDING_SHARD && writer->job->grid->n_replicas == 1;
        guint stream = sim_program_add_stream(
            program, sim_embedding_axis_names[is_world ? SIM_EMBEDDING_WORLD : axis]);
        writer->slots[axis] = (gint)sim_program_add_slot(
            program, (SimSlot){sim_embedding_axis_names[axis], SIM_SLOT_GROUP,
                               sim_dlrm_group_size(writer, axis), .stream = stream});
    }
    return (guint)writer->slots[axis];
}

guint sim_dlrm_send(SimDlrmWriter *writer, const char *name, SimDlrmMessage message, SimUses uses)
{
    SimTape *tape = &writer->tape;
    SimMessage sent = {find_slot(writer, message.axis),
                       sim_tape_count(tape, MAX(message.size_bytes, message.most_bytes))};
    gint64 own_bytes = sim_tape_count(tape, message.size_bytes);
    SimOp op = {
        .kind = SIM_OP_COLLECTIVE,
        .name = name,
        .stream = sim_program_slot(tape->program, sent.slot)->stream,
        .wait_streams = message.is_ready ? 0 : SIM_STREAM_BIT(SIM_STREAM_COMPUTE),
        .collective = message.collective,
        .messages = &sent,
        .n_messages = 1,
        .own_bytes = own_bytes < sent.size_bytes ? own_bytes : 0,
    };
    sim_tape_issue(tape, op, uses);
    return op.stream;
}

static void reduce_bucket(SimDlrmWriter *writer)
{
    double size_bytes = writer->unreduced_elements * (double)sim_dtype_bytes(SIM_FP32);
    if (size_bytes > 0 && sim_dlrm_group_size(writer, SIM_EMBEDDING_WORLD) > 1)
        sim_dlrm_send(
            writer, "reduce gradients",
            (SimDlrmMessage){SIM_EMBEDDING_WORLD, SIM_ALL_REDUCE, .size_bytes = size_bytes},
            SIM_USES(SIM_WRITE(writer->gradients)));
    writer->unreduced_elements = 0;
}

void sim_dlrm_add_gradients(SimDlrmWriter *writer, double elements)
{
    const SimWorkload *workload = writer->job->workload;
    writer->unreduced_elements += elements;
    if (workload->runtime.overlap.dp &&
        writer->unreduced_elements >= (double)workload->runtime.buckets.size)
        reduce_bucket(writer);
}

void sim_dlrm_finish_gradients(SimDlrmWriter *writer)
{
    reduce_bucket(writer);
    gint slot = writer->slots[SIM_EMBEDDING_WORLD];
    if (slot != SIM_DLRM_NO_SLOT)
        sim_tape_await_stream(&writer->tape,
                              sim_program_slot(writer->tape.program, (guint)slot)->stream);
}
