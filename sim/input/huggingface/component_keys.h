/* What each class of component reads from its config.json. */
#pragma once

#include "model/blocks/components.h"

extern const char *const sim_component_class_names[];

/* By SimComponentClass. Each fills a SimComponent. */
extern const SimKey *const sim_component_keys[];

/* Whether a key that no table has changes neither a shape nor the work, at this @value. */
gboolean sim_component_key_is_harmless(const char *key, const cJSON *value);
