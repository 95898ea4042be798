/* Finds the kind of a workload from its settings, and reads it by that kind's keys. */
#pragma once

#include "input/kinds/kind.h"

extern const SimInputKind
    *const sim_input_kinds[]; /* all but a transformer's training; NULL ends it */
extern const char *const sim_model_kind_names[];

const SimInputKind *sim_input_kind_of(const SimSettings *settings);

/* The keys that a search may vary, as glob patterns; NULL if there are none. */
static inline const char *sim_layout_keys(const SimSettings *settings)
{
    return sim_input_kind_of(settings)->layout_keys;
}

/* Whether they train a stack of layers, and so take seq, a batch and the parallel degrees. */
static inline gboolean sim_settings_train_layers(const SimSettings *settings)
{
    const SimInputKind *kind = sim_input_kind_of(settings);
    return kind == &sim_input_transformer || kind == &sim_input_diffusion_training;
}

/* Refuses the first setting that @kind does not take, and drops such defaults. */
gboolean sim_input_kind_check_keys(const SimInputKind *kind, SimSettings *settings, GError **error);

/* Fills and checks @workload, whose framework has been applied. @missing has hints on what its
 * files lack. */
gboolean sim_input_kind_read(const SimInputKind *kind, SimWorkload *workload, SimSettings *missing,
                             GError **error);
