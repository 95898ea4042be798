#include "core/job/platform_request.h"

const char *const sim_engine_names[] = {"auto", "folded", "simgrid", NULL};
const char *const sim_scale_up_names[] = {"switch", "mesh", "cube-mesh", "pairs", "pcie", NULL};
const char *const sim_wiring_names[] = {"rails", "top-of-rack", NULL};
const char *const sim_routing_names[] = {"balanced", "ecmp", NULL};

const char *sim_find_given_platform_key(const SimPlatformRequest *request, const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *key = g_strconcat("platform.", *name, NULL);
        if (sim_settings_is_given(request->settings, key) &&
            sim_settings_get(request->settings, key) != NULL)
            return g_intern_string(key);
    }
    return NULL;
}
