/* Lists of modules as users write them, in PEFT's names, torchtune's or our short ones. It hands on
 * the names that the model's graph has for them, as model/tuning.h takes them. */
#pragma once

#include "input/workload.h"
#include "model/model.h"

typedef struct SimModuleNames SimModuleNames;

/* Those of the workload's model, which it borrows. */
SimModuleNames *sim_list_module_names(const SimWorkload *workload);
void sim_module_names_free(SimModuleNames *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimModuleNames, sim_module_names_free)

/* A list, or one text with commas; empty if @key is absent. The caller frees it. */
GStrv sim_read_names(const SimSettings *settings, const char *key, GError **error);

/* Refuses a name that is no module's. */
gboolean sim_resolve_modules(const SimModuleNames *known, const char *key, GStrv names,
                             const char **resolved, GError **error);

/* The linear layers of lora.targets. As PEFT does, it refuses only a list that matches none. */
gboolean sim_resolve_targets(const SimModuleNames *known, GStrv names, const char **resolved,
                             GError **error);
