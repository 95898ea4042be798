#include "study/compare/sides.h"

#include <math.h>

#include "core/error.h"

cJSON *sim_start_comparison(SimSide first, SimSide second, GError **error)
{
    if (first.n_ranks != second.n_ranks) {
        (void)sim_refuse(error, "%s has %u ranks and %s has %u; compare two timelines of one job",
                         first.path, first.n_ranks, second.path, second.n_ranks);
        return NULL;
    }
    cJSON *root = sim_result_new();
    cJSON_AddStringToObject(root, "first", first.path);
    cJSON_AddStringToObject(root, "second", second.path);
    cJSON_AddStringToObject(root, "first_source", first.is_measured ? "measured" : "simulated");
    cJSON_AddStringToObject(root, "second_source", second.is_measured ? "measured" : "simulated");
    static const char *const labels[2][2] = {{"first", "second"}, {"simulated", "measured"}};
    cJSON_AddItemToObject(
        root, "labels",
        cJSON_CreateStringArray(labels[first.is_measured != second.is_measured], 2));
    return root;
}

void sim_add_difference(cJSON *object, const char *suffix, double first, double second)
{
    g_autofree char *first_key = g_strconcat("first_", suffix, NULL);
    g_autofree char *second_key = g_strconcat("second_", suffix, NULL);
    cJSON_AddNumberToObject(object, first_key, first);
    cJSON_AddNumberToObject(object, second_key, second);
    cJSON_AddNumberToObject(object, "error", second > 0 ? first / second - 1 : first > 0 ? NAN : 0);
}
