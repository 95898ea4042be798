/* The text of the sections that several results have. Each prints nothing if @result lacks it. */
#pragma once

#include "report/text.h"

/* Whether the job fits, and what the host holds. */
void sim_print_verdict(GString *out, const cJSON *result);

/* Says how large the activations get, if they are gone at the peak. */
void sim_print_activation_peak(GString *out, const cJSON *result);

void sim_print_traffic(GString *out, const cJSON *result, double rank);
void sim_print_training(GString *out, const cJSON *result);
void sim_print_explanation(GString *out, const cJSON *result);
void sim_print_deepspeed(GString *out, const cJSON *result);

/* The mesh, the embedding plan, the device map and the trace. */
void sim_print_details(GString *out, const cJSON *result);
void sim_print_mesh(GString *out, const cJSON *result);
void sim_print_embeddings(GString *out, const cJSON *result);
void sim_print_device_map(GString *out, const cJSON *result);

static inline gboolean sim_stage_overflows(const cJSON *stage)
{
    return sim_number_at(stage, "needed_bytes") > sim_number_at(stage, "capacity_bytes");
}

static inline gboolean sim_stage_peaks_at_startup(const cJSON *stage)
{
    return sim_number_at(stage, "startup_bytes") > sim_number_at(stage, "reserved_bytes");
}

/* What a step takes: the allocator's reserve, and the runtime's own memory. */
static inline double sim_stage_step_bytes(const cJSON *stage)
{
    return sim_number_at(stage, "reserved_bytes") + sim_number_at(stage, "runtime_bytes");
}
