#include "cli/differences.h"

#include <math.h>
#include <stdio.h>

static double error_of(double first, double second)
{
    if (second > 0)
        return first / second - 1;
    return first > 0 ? NAN : 0;
}

void cli_print_difference(const char *label, double first, double second, SimUnit unit)
{
    printf("%-26s%12s%12s", label, sim_format(first, unit).text, sim_format(second, unit).text);
    double percent = 100 * error_of(first, second);
    if (isnan(percent))
        printf("%10s", "-");
    else
        printf("%+9.1f%%", fabs(percent) < 0.05 ? 0 : percent); /* never -0.0% */
}

void cli_add_difference(cJSON *object, const char *suffix, double first, double second)
{
    g_autofree char *first_key = g_strconcat("first_", suffix, NULL);
    g_autofree char *second_key = g_strconcat("second_", suffix, NULL);
    cJSON_AddNumberToObject(object, first_key, first);
    cJSON_AddNumberToObject(object, second_key, second);
    cJSON_AddNumberToObject(object, "error", error_of(first, second)); /* NAN prints as null */
}
