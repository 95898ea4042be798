#include "study/picture/runs.h"

/* How often the first @length values come, @step higher each time. */
static guint count_repeats(const guint *values, guint n_values, guint length, gint64 step)
{
    guint end = length;
    while (end < n_values && values[end] == values[end - length] + step)
        end++;
    return end / length;
}

/* Returns how many of @values the run takes. */
static guint add_run(cJSON *runs, const guint *values, guint n_values)
{
    cJSON *run = cJSON_CreateArray();
    cJSON_AddItemToArray(runs, run);
    cJSON_AddItemToArray(run, cJSON_CreateNumber(values[0]));
    guint length = 1;
    while (length < n_values) {
        gint64 step = (gint64)values[length] - values[0];
        guint count = count_repeats(values, n_values, length, step);
        if (count == 1)
            break;
        cJSON_AddItemToArray(run, cJSON_CreateNumber(count));
        cJSON_AddItemToArray(run, cJSON_CreateNumber((double)step));
        length *= count;
    }
    return length;
}

cJSON *sim_list_runs(const guint *values, guint n_values)
{
    cJSON *runs = cJSON_CreateArray();
    for (guint done = 0; done < n_values;)
        done += add_run(runs, values + done, n_values - done);
    return runs;
}
