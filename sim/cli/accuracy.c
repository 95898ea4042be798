#include "cli/accuracy.h"

#include <stdio.h>

#include "core/io/json.h"

void cli_print_accuracy(const SimSimilarRuns *similar)
{
    const SimErrors *errors = &similar->left_out;
    g_autoptr(GString) job = g_string_new(similar->machine ? similar->machine : "a platform file");
    g_string_append_printf(job, ", %s", similar->framework);
    for (guint i = 0; i < similar->features->len; i++)
        g_string_append_printf(job, ", %s", (const char *)similar->features->pdata[i]);

    if (similar->n_runs == 0)
        printf("Error   unknown: there are no similar measured runs (%s)\n", job->str);
    else if (similar->is_outside)
        printf("Error   unknown: the job lies outside what was measured (%s)\n", job->str);
    else
        printf(
            "Error   %.1f%% on average in the steps of a cluster that is left out of the fit;\n"
            "        likewise %.1f%%, from %+.1f%% to %+.1f%%, in %u similar measured run%s (%s)\n",
            100 * similar->overall_error, 100 * errors->mean_abs, 100 * errors->least,
            100 * errors->most, similar->n_runs, similar->n_runs > 1 ? "s" : "", job->str);
}

/* cJSON prints NAN as null. */
static void add_errors(cJSON *object, const SimErrors *errors)
{
    cJSON_AddNumberToObject(object, "mean_abs_error", errors->mean_abs);
    cJSON_AddNumberToObject(object, "least_error", errors->least);
    cJSON_AddNumberToObject(object, "most_error", errors->most);
}

void cli_add_accuracy(cJSON *root, const SimSimilarRuns *similar)
{
    cJSON *object = cJSON_AddObjectToObject(root, "accuracy");
    cJSON_AddItemToObject(object, "machine",
                          similar->machine ? cJSON_CreateString(similar->machine)
                                           : cJSON_CreateNull());
    cJSON_AddStringToObject(object, "framework", similar->framework);
    cJSON_AddItemToObject(object, "features", sim_json_list_texts(similar->features));
    cJSON_AddNumberToObject(object, "runs", similar->n_runs);
    add_errors(object, &similar->fitted);
    cJSON_AddBoolToObject(object, "used_in_fit", similar->n_runs > 0);
    add_errors(cJSON_AddObjectToObject(object, "left_out"), &similar->left_out);
    cJSON_AddNumberToObject(object, "overall_error", similar->overall_error);

    cJSON *scales = cJSON_AddObjectToObject(object, "scales");
    cJSON *outside = cJSON_AddArrayToObject(object, "outside");
    for (guint i = 0; i < SIM_N_SCALES && similar->scales[i].key != NULL; i++) {
        cJSON_AddNumberToObject(scales, similar->scales[i].key, similar->scales[i].value);
        if (similar->scales[i].is_outside)
            cJSON_AddItemToArray(outside, cJSON_CreateString(similar->scales[i].key));
    }
}
