/* The keys of towers, of the images and clips that they take, and of the ends of an encoder that
 * trains alone. It hands on the model with those in place. */
#pragma once

#include "input/workload.h"

typedef struct {
    const char *name; /* NULL ends the list */
    const char *title;
    const SimKey *keys;
} SimKeySection;

/* Sections below `model`, each with a table of its own. */
extern const SimKeySection sim_encoder_sections[];

/* Once the flat keys are read and checked. */
gboolean sim_read_encoders(SimWorkload *workload, GError **error);

/* Changes the workload's model, which trains. */
void sim_add_encoders(SimWorkload *workload);

/* For a model that only generates: its towers are left out, and an encoder is refused. */
gboolean sim_check_no_encoders(const SimWorkload *workload, GError **error);
