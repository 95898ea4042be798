/* What the commands print about each kind of workload. */
#pragma once

#include "study/experiment.h"

typedef struct {
    const char
        *items; /* of which a step has global_batch x seq, such as "tokens"; NULL if unknown */
    void (*print_job)(
        const SimExperiment *experiment); /* the header's lines on the model, batch and layout */

    /* Either may be NULL. The text follows the results of run and memory. */
    void (*print_plan)(const SimExperiment *experiment);
    void (*add_plan)(cJSON *root, const SimExperiment *experiment);
} CliKind;

extern const CliKind cli_kind_transformer, cli_kind_einsums;
extern const CliKind cli_kind_dlrm, cli_kind_trace;

extern const CliKind cli_kind_mapped_model, cli_kind_diffusion;

const CliKind *cli_kind_of(const SimExperiment *experiment);

void cli_print_plan(const SimExperiment *experiment);
