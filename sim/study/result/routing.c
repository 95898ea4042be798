#include "study/result/routing.h"

#include <stdlib.h>

#include "engine/engine.h"
#include "platform/fabric/fabric.h"

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sim_result_add_seeds(cJSON *result, const SimPlatform *platform, double *steps_s)
{
    const SimNetworkRequest *network = &sim_platform_base(platform)->fabric->spec.network;
    guint n = (guint)network->n_seeds;
    cJSON *routing = cJSON_AddObjectToObject(result, "routing");
    cJSON_AddNumberToObject(routing, "seed", (double)network->seed);
    cJSON_AddNumberToObject(routing, "seeds", n);
    cJSON_AddItemToObject(routing, "steps_s", cJSON_CreateDoubleArray(steps_s, (int)n));
    qsort(steps_s, n, sizeof *steps_s, compare_times);
    cJSON_AddNumberToObject(routing, "least_step_s", steps_s[0]);
    cJSON_AddNumberToObject(routing, "median_step_s", (steps_s[(n - 1) / 2] + steps_s[n / 2]) / 2);
    cJSON_AddNumberToObject(routing, "most_step_s", steps_s[n - 1]);
}

gboolean sim_result_add_routing(cJSON *result, const SimExperiment *experiment, double step_s,
                                GError **error)
{
    SimFabric *fabric = sim_platform_base(experiment->platform)->fabric;
    if (fabric == NULL || fabric->spec.network.routing != SIM_ROUTING_ECMP)
        return TRUE;
    guint n = (guint)fabric->spec.network.n_seeds;
    guint64 seed = fabric->seed;
    g_autofree double *steps_s = g_new(double, n);
    steps_s[0] = step_s;
    for (guint i = 1; i < n; i++) {
        fabric->seed = seed + i;
        g_autoptr(SimTimeline) timeline =
            sim_simulate(experiment->schedule, experiment->platform, &(SimRunOptions){0}, error);
        fabric->seed = seed;
        if (timeline == NULL)
            return FALSE;
        steps_s[i] = timeline->step_s;
    }
    sim_result_add_seeds(result, experiment->platform, steps_s);
    return TRUE;
}
