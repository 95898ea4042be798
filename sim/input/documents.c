#include "input/documents.h"

#include "core/error.h"

static const double max_pieces = 1e8;

static gboolean deal(SimWorkload *workload, GError **error)
{
    SimParallelism *parallel = &workload->parallel;
    SimDocuments *documents = &parallel->documents;
    double mean = 0;
    for (guint i = 0; i < documents->lengths->len; i++)
        mean += (double)g_array_index(documents->lengths, gint64, i) / documents->lengths->len;
    if (sim_step_tokens(workload) / MIN(mean, (double)workload->seq) > max_pieces)
        return sim_settings_refuse(workload->settings, "documents.lengths", error,
                                   "a step is over the limit of 100 million documents; give "
                                   "documents.mean_length instead");
    GArray *replicas = documents->replica_lengths =
        sim_deal_documents(documents->lengths, workload->seq, parallel->global_batch, parallel->dp);
    for (guint i = 0; i < replicas->len; i++)
        workload->model->document_length += g_array_index(replicas, double, i) / replicas->len;
    return TRUE;
}

gboolean sim_pack_documents(SimWorkload *workload, GError **error)
{
    const SimTransformerShape *shape = &workload->transformer;
    SimDocuments *documents = &workload->parallel.documents;
    documents->is_given = documents->lengths != NULL || documents->mean_length > 0;
    if (!documents->is_given)
        return TRUE;
    if (documents->lengths != NULL && documents->mean_length > 0)
        return sim_settings_refuse(workload->settings, "documents.mean_length", error,
                                   "give it or documents.lengths, and not both");
    if (shape->encoder_layers > 0)
        return sim_settings_refuse(workload->settings, "documents", error,
                                   "packing is modelled only for a decoder; remove it");
    if (workload->runtime.kernels.attention <= SIM_ATTENTION_FUSED_SOFTMAX)
        sim_note(workload->notes, "documents saves no time where attention builds the whole matrix "
                                  "of scores; set kernels.attention");
    workload->model->document_length = documents->mean_length;
    return documents->lengths == NULL || deal(workload, error);
}
