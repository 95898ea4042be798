/* Applies a framework's data file, whose keys are defaults for the settings. */
#pragma once

#include "core/job/settings.h"

/* Fills the gaps in @settings from the framework that they name. */
gboolean sim_framework_apply(SimSettings *settings, GPtrArray *notes, GError **error);
