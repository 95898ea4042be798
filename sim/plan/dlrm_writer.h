/* What the parts of a DLRM's program share. */
#pragma once

#include "plan/dlrm_step.h"
#include "plan/dlrm_tape.h"

enum { SIM_DLRM_NO_SLOT = -1 };

/* One bundle of tables on this rank, and its buffers. */
typedef struct {
    const SimTableBundle *bundle;
    const SimLookupLoad *load;
    guint sorted_ids, arriving_ids, ids; /* the last two differ if batches overlap */
    guint value;                         /* its output or its gradient, as far as that has come */
} SimBundleState;

typedef struct {
    const SimDlrmJob *job;
    SimTape tape;
    gint slots[SIM_N_EMBEDDING_AXES];
    SimDtype dtype; /* of the dense layers' weights and activations */
    double batch;

    guint weights, gradients, state; /* of the dense layers and the data-parallel tables */
    guint tables, table_state;
    guint samples;             /* the batch as it comes from the host */
    guint sizes_event;         /* of input_dist's first all-to-all, if it has one */
    double unreduced_elements; /* of gradients that are ready */
    SimBundleState *bundles;
    guint n_bundles;
    GArray *saved; /* guint: a stack of the buffers that the dense backward pass needs */
} SimDlrmWriter;

/* dlrm_writer.c */

/* "@subject @action", interned. */
const char *sim_dlrm_name(const char *subject, const char *action);

/* The elements of state that the tables' optimizer keeps for @rows of @elements in all. */
double sim_dlrm_table_state(const SimDlrmWriter *writer, double rows, double elements);

guint sim_dlrm_group_size(const SimDlrmWriter *writer, SimEmbeddingAxis axis);

typedef struct {
    SimEmbeddingAxis axis;
    SimCollective collective;
    double size_bytes; /* on this rank */
    double most_bytes; /* on the most loaded member, if an all-to-all is uneven */
    gboolean is_ready; /* its data does not come from the kernels before it */
} SimDlrmMessage;

/* Returns its stream. */
guint sim_dlrm_send(SimDlrmWriter *writer, const char *name, SimDlrmMessage message, SimUses uses);

/* Adds to DistributedDataParallel's bucket, and reduces that if it is full. */
void sim_dlrm_add_gradients(SimDlrmWriter *writer, double elements);

/* Reduces what is left, and waits for all buckets. */
void sim_dlrm_finish_gradients(SimDlrmWriter *writer);

/* dlrm_input.c */

void sim_dlrm_start_input(SimDlrmWriter *writer);
void sim_dlrm_finish_input(SimDlrmWriter *writer);

/* dlrm_sparse.c */

void sim_dlrm_look_up(SimDlrmWriter *writer);

/* Returns the bottom MLP's output, @bottom, and each table's, side by side. */
guint sim_dlrm_join(SimDlrmWriter *writer, guint bottom);

/* Takes the gradient of that, and sends the tables' parts on their way. */
void sim_dlrm_return_gradients(SimDlrmWriter *writer, guint joined);
void sim_dlrm_update_tables(SimDlrmWriter *writer);

/* dlrm_dense.c */

/* These join the tables' outputs, and return their gradients, on the way. */
void sim_dlrm_dense_forward(SimDlrmWriter *writer);
void sim_dlrm_dense_backward(SimDlrmWriter *writer);

static inline gboolean sim_bundle_is_copied(const SimBundleState *state)
{
    return state->bundle->sharding == SIM_DATA_PARALLEL;
}
