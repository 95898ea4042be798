#include "cli/accuracy.h"

#include <stdio.h>

#include "study/similar_runs.h"

void cli_print_accuracy(const SimWorkload *workload)
{
    if (workload->kind == SIM_WORKLOAD_TRACE)
        return;
    g_autoptr(SimSimilarRuns) similar = sim_find_similar_runs(workload);
    g_autoptr(GString) job = g_string_new(similar->machine ? similar->machine : "a platform file");
    g_string_append_printf(job, ", %s", similar->framework);
    for (guint i = 0; i < similar->features->len; i++)
        g_string_append_printf(job, ", %s", (const char *)similar->features->pdata[i]);

    if (similar->n_runs == 0)
        printf("Error   unknown: there are no similar measured runs (%s)\n", job->str);
    else if (similar->n_runs == 1)
        printf("Error   %+.1f%% in the step of 1 similar measured run\n"
               "        (%s), which was also used in the fit\n",
               100 * similar->most_error, job->str);
    else
        printf("Error   %.1f%% on average, from %+.1f%% to %+.1f%%, in the steps of %u similar "
               "measured runs\n        (%s), which were also used in the fit\n",
               100 * similar->mean_abs_error, 100 * similar->least_error, 100 * similar->most_error,
               similar->n_runs, job->str);
}

/* cJSON prints NAN as null. */
void cli_add_accuracy(cJSON *root, const SimWorkload *workload)
{
    g_autoptr(SimSimilarRuns) similar = sim_find_similar_runs(workload);
    cJSON *object = cJSON_AddObjectToObject(root, "accuracy");
    cJSON_AddItemToObject(object, "machine",
                          similar->machine ? cJSON_CreateString(similar->machine)
                                           : cJSON_CreateNull());
    cJSON_AddStringToObject(object, "framework", similar->framework);
    cJSON_AddItemToObject(object, "features", sim_json_list_texts(similar->features));
    cJSON_AddNumberToObject(object, "runs", similar->n_runs);
    cJSON_AddNumberToObject(object, "mean_abs_error", similar->mean_abs_error);
    cJSON_AddNumberToObject(object, "least_error", similar->least_error);
    cJSON_AddNumberToObject(object, "most_error", similar->most_error);
    cJSON_AddBoolToObject(object, "used_in_fit", similar->n_runs > 0);
}
