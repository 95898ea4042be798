/* input_dist: a batch comes from the host, and its ids go to the ranks that hold their rows. When
 * batches overlap, a step copies batch i + 2 and distributes batch i + 1 while it trains on
 * batch i. Ids and lengths are kept in fp32 buffers, as words of four bytes. */
#include "plan/dlrm_writer.h"

enum { WORD_BYTES = 4, SIZE_BYTES = 8 };

static guint add_words(SimDlrmWriter *writer, const char *name, double size_bytes)
{
    return sim_tape_add_resident(&writer->tape, name, SIM_MEMORY_ACTIVATIONS,
                                 size_bytes / WORD_BYTES, SIM_FP32);
}

static double input_bytes(const SimTableBundle *bundle, double n_lengths, double n_ids)
{
    return sim_index_bytes(n_lengths, n_ids, bundle->weighted);
}

static gboolean travels(const SimDlrmWriter *writer, const SimBundleState *state)
{
    return !sim_bundle_is_copied(state) && sim_dlrm_group_size(writer, SIM_EMBEDDING_SHARD) > 1;
}

/* A sample has its numeric features and a label besides. */
static void copy_batch(SimDlrmWriter *writer)
{
    const SimDlrmJob *job = writer->job;
    SimTape *tape = &writer->tape;
    double size_bytes = job->loads->batch_bytes +
                        writer->batch * (double)(job->dlrm->dense_features + 1) * WORD_BYTES;
    guint arriving = writer->samples = add_words(writer, "batch", size_bytes);
    if (job->dlrm->overlaps_input)
        arriving = add_words(writer, "later batches", 2 * size_bytes);
    if (!job->copies_batch)
        return;

    guint source = add_words(writer, "pinned batch", size_bytes);
    sim_program_buffer(tape->program, source)->tier = SIM_TIER_HOST;
    guint stream = sim_program_add_stream(tape->program, sim_host_resource_names[SIM_HOST_LINK_IN]);
    sim_tape_issue(tape,
                   (SimOp){SIM_OP_OFFLOAD, stream, .name = "copy batch",
                           .resource = SIM_HOST_LINK_IN,
                           .kernel.traffic_bytes = sim_tape_count(tape, size_bytes)},
                   SIM_USES(SIM_READ(source), SIM_WRITE(arriving)));
    if (!job->dlrm->overlaps_input)
        sim_tape_await_stream(tape, stream);
}

static void sort_ids(SimDlrmWriter *writer, SimBundleState *state)
{
    const SimTableBundle *bundle = state->bundle;
    double sent_bytes = input_bytes(bundle, bundle->sent_lengths, bundle->sent_ids);
    double kept_bytes = input_bytes(bundle, state->load->lengths, state->load->ids);
    state->ids = state->arriving_ids = add_words(writer, "ids", kept_bytes);
    if (writer->job->dlrm->overlaps_input)
        state->arriving_ids = add_words(writer, "ids", kept_bytes);
    state->sorted_ids = sim_tape_add_resident(&writer->tape, "sorted ids", SIM_MEMORY_COMMUNICATION,
                                              sent_bytes / WORD_BYTES, SIM_FP32);
    sim_tape_map(&writer->tape, sim_dlrm_name(bundle->name, "sort ids by rank"), SIM_FUNCTION_COPY,
                 SIM_FP32, 2 * sent_bytes,
                 SIM_USES(SIM_READ(writer->samples), SIM_WRITE(state->sorted_ids)));
}

/* Each rank tells each other its batch size, and the size of each tensor that it will send. */
static void send_sizes(SimDlrmWriter *writer, guint n_sizes)
{
    double size_bytes = (double)n_sizes * SIZE_BYTES * writer->job->grid->n_plan_ranks;
    guint ends[2];
    for (guint i = 0; i < 2; i++)
        ends[i] = sim_tape_add_resident(&writer->tape, "sizes", SIM_MEMORY_COMMUNICATION,
                                        size_bytes / WORD_BYTES, SIM_FP32);
    sim_dlrm_send(writer, "input_dist sizes",
                  (SimDlrmMessage){SIM_EMBEDDING_SHARD, SIM_ALL_TO_ALL, .size_bytes = size_bytes},
                  SIM_USES(SIM_READ(ends[0]), SIM_WRITE(ends[1])));
    writer->sizes_event = sim_tape_signal(&writer->tape);
}

void sim_dlrm_start_input(SimDlrmWriter *writer)
{
    copy_batch(writer);
    guint n_sizes = 0;
    for (SimBundleState *state = writer->bundles; state < writer->bundles + writer->n_bundles;
         state++) {
        state->ids = writer->samples;
        if (travels(writer, state)) {
            sort_ids(writer, state);
            n_sizes += state->bundle->weighted ? 4 : 3;
        }
    }
    if (n_sizes > 0)
        send_sizes(writer, n_sizes);
}

static guint send_tensor(SimDlrmWriter *writer, const SimBundleState *state, const char *action,
                         double n_sent, double n_received, double n_most, double item_bytes)
{
    SimDlrmMessage message = {SIM_EMBEDDING_SHARD, SIM_ALL_TO_ALL,
                              MAX(n_sent, n_received) * item_bytes,
                              MAX(n_sent, n_most) * item_bytes, .is_ready = TRUE};
    return sim_dlrm_send(writer, sim_dlrm_name(state->bundle->name, action), message,
                         SIM_USES(SIM_READ(state->sorted_ids), SIM_WRITE(state->arriving_ids)));
}

static guint send_ids(SimDlrmWriter *writer, const SimBundleState *state)
{
    const SimTableBundle *bundle = state->bundle;
    guint stream = send_tensor(writer, state, "input_dist lengths", bundle->sent_lengths,
                               state->load->lengths, bundle->most_lengths, SIM_LENGTH_BYTES);
    send_tensor(writer, state, "input_dist ids", bundle->sent_ids, state->load->ids,
                bundle->most_ids, SIM_ID_BYTES);
    if (bundle->weighted)
        send_tensor(writer, state, "input_dist weights", bundle->sent_ids, state->load->ids,
                    bundle->most_ids, SIM_ID_WEIGHT_BYTES);
    return stream;
}

/* The host needs the sizes before it can issue the rest. */
void sim_dlrm_finish_input(SimDlrmWriter *writer)
{
    SimTape *tape = &writer->tape;
    if (writer->sizes_event == SIM_NO_EVENT)
        return;
    sim_tape_issue(tape,
                   (SimOp){SIM_OP_HOST_WAIT, sim_program_add_stream(tape->program, "data_dist"),
                           .name = "await sizes", .wait_event = writer->sizes_event},
                   (SimUses){0});
    guint stream = SIM_STREAM_COMPUTE;
    for (guint i = 0; i < writer->n_bundles; i++) {
        if (travels(writer, &writer->bundles[i]))
            stream = send_ids(writer, &writer->bundles[i]);
    }
    if (!writer->job->dlrm->overlaps_input)
        sim_tape_await_stream(tape, stream);
}
