/* The parts of the text that several results have. Each prints nothing if @result lacks it. */
#pragma once

#include "report/renderers.h"

/* Whether the job fits, and what the host holds. */
void sim_print_verdict(GString *out, const cJSON *result);

/* Says how large the activations get, if they are gone at the peak. */
void sim_print_activation_peak(GString *out, const cJSON *result);

void sim_print_remedies(GString *out, const cJSON *result);
void sim_print_traffic(GString *out, const cJSON *result);
void sim_print_training(GString *out, const cJSON *result);
void sim_print_explanation(GString *out, const cJSON *result);
void sim_print_deepspeed(GString *out, const cJSON *result);
void sim_print_mesh(GString *out, const cJSON *result);

/* The mesh, the embedding plan, the device map and the trace. */
void sim_print_details(GString *out, const cJSON *result);

static inline gboolean sim_stage_overflows(const cJSON *stage)
{
    return sim_number_at(stage, "needed_bytes") > sim_number_at(stage, "capacity_bytes");
}
