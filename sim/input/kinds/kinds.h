/* Finds the kind of a workload from its settings, and reads it by that kind's keys. */
#pragma once

#include "input/kinds/kind.h"

extern const SimInputKind *const sim_input_kinds[]; /* NULL ends it */

/* NULL for a transformer. */
const SimInputKind *sim_input_kind_of(const SimSettings *settings);

/* The keys that a search may vary, as glob patterns; NULL if there are none. */
const char *sim_layout_keys(const SimSettings *settings);

/* Whether they train a stack of layers, and so take seq, a batch and the parallel degrees. */
gboolean sim_settings_train_layers(const SimSettings *settings);

/* Fills and checks @workload, whose framework has been applied. */
gboolean sim_input_kind_read(const SimInputKind *kind, SimWorkload *workload, GError **error);
