#include "cli/link_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "core/integers.h"

static const char *const state_names[] = {
    [SIM_CONSTANT_KEPT] = "kept", [SIM_CONSTANT_GIVEN] = "given", [SIM_CONSTANT_FITTED] = "fitted"};

static guint count_nodes(const SimNcclTable *table)
{
    return (guint)sim_divide_up(table->n_ranks, table->node_devices);
}

static void print_table(const SimNcclTable *table, const SimFittedRow *fitted)
{
    printf("\n%s: %s, %u ranks on %u node%s\n", table->origin,
           sim_collective_names[table->collective], table->n_ranks, count_nodes(table),
           count_nodes(table) > 1 ? "s" : "");
    printf("%14s%14s%14s%14s%9s%11s\n", "size (B)", "measured (us)", "before (us)", "after (us)",
           "error", "algorithm");
    for (guint i = 0; i < table->rows->len; i++) {
        const SimNcclRow *row = &g_array_index(table->rows, SimNcclRow, i);
        printf("%14" PRId64 "%14.1f%14.1f%14.1f%+8.1f%%%11s\n", row->size_bytes, row->time_s * 1e6,
               fitted[i].before_s * 1e6, fitted[i].after_s * 1e6,
               100 * (fitted[i].after_s / row->time_s - 1), fitted[i].algorithm);
    }
}

static SimText format_value(double value, SimUnit unit)
{
    SimText text = sim_format(value, unit);
    if (unit == SIM_UNIT_NONE)
        g_snprintf(text.text, sizeof text.text, "%.3g", value);
    return text;
}

static void print_constants(const GArray *constants, SimConstantState state, const char *title)
{
    for (guint i = 0; i < constants->len; i++) {
        const SimFittedConstant *constant = &g_array_index(constants, SimFittedConstant, i);
        if (constant->state != state)
            continue;
        if (title != NULL)
            printf("\n%s\n", title);
        title = NULL;
        printf("  %-30s%12s", constant->name, format_value(constant->after, constant->unit).text);
        if (state == SIM_CONSTANT_FITTED)
            printf("  from %s", format_value(constant->before, constant->unit).text);
        printf("\n");
    }
}

void cli_print_link_report(const CliLinkReport *report)
{
    const SimLinkFit *fit = report->fit;
    printf("# %s\n# %s (%s), fitted to %u rows of nccl-tests\n", PACKAGE_STRING,
           report->platform->name, fit->machine.device.name, fit->rows->len);
    const SimFittedRow *fitted = (const SimFittedRow *)fit->rows->data;
    for (guint i = 0; i < report->tables->len; i++) {
        const SimNcclTable *table = report->tables->pdata[i];
        print_table(table, fitted);
        fitted += table->rows->len;
    }
    print_constants(fit->constants, SIM_CONSTANT_FITTED, "Fitted");
    print_constants(fit->constants, SIM_CONSTANT_GIVEN, "Given with --set");
    print_constants(fit->constants, SIM_CONSTANT_KEPT,
                    "Kept from the catalogue, since the logs do not tell");
    printf("\nMedian error on these rows: %.1f%% before, %.1f%% after\n", 100 * fit->error_before,
           100 * fit->error_after);
    printf("Wrote %s with %s devices; use it with --platform\n", report->output_path,
           sim_format_count(report->platform->n_devices).text);
}

static void add_table(cJSON *object, const SimNcclTable *table, const SimFittedRow *fitted)
{
    cJSON_AddStringToObject(object, "log", table->origin);
    cJSON_AddStringToObject(object, "op", sim_collective_names[table->collective]);
    cJSON_AddNumberToObject(object, "ranks", table->n_ranks);
    cJSON_AddNumberToObject(object, "nodes", count_nodes(table));
    cJSON *rows = cJSON_AddArrayToObject(object, "rows");
    for (guint i = 0; i < table->rows->len; i++) {
        const SimNcclRow *row = &g_array_index(table->rows, SimNcclRow, i);
        cJSON *item = cli_append_object(rows);
        cJSON_AddNumberToObject(item, "bytes", (double)row->size_bytes);
        cJSON_AddNumberToObject(item, "measured_s", row->time_s);
        cJSON_AddNumberToObject(item, "before_s", fitted[i].before_s);
        cJSON_AddNumberToObject(item, "after_s", fitted[i].after_s);
        cJSON_AddStringToObject(item, "algorithm", fitted[i].algorithm);
    }
}

cJSON *cli_link_report_to_json(const CliLinkReport *report)
{
    const SimLinkFit *fit = report->fit;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "platform", report->output_path);
    cJSON_AddStringToObject(root, "based_on", report->platform->name);
    cJSON_AddNumberToObject(root, "devices", report->platform->n_devices);
    cJSON_AddNumberToObject(root, "node_devices", (double)fit->machine.spec.node_devices);
    cJSON_AddNumberToObject(root, "error_before", fit->error_before);
    cJSON_AddNumberToObject(root, "error_after", fit->error_after);
    cJSON *constants = cJSON_AddObjectToObject(root, "constants");
    for (guint i = 0; i < fit->constants->len; i++) {
        const SimFittedConstant *constant = &g_array_index(fit->constants, SimFittedConstant, i);
        cJSON *object = cJSON_AddObjectToObject(constants, constant->name);
        cJSON_AddStringToObject(object, "state", state_names[constant->state]);
        cJSON_AddNumberToObject(object, "before", constant->before);
        cJSON_AddNumberToObject(object, "after", constant->after);
    }
    cJSON *tables = cJSON_AddArrayToObject(root, "tables");
    const SimFittedRow *fitted = (const SimFittedRow *)fit->rows->data;
    for (guint i = 0; i < report->tables->len; i++) {
        const SimNcclTable *table = report->tables->pdata[i];
        add_table(cli_append_object(tables), table, fitted);
        fitted += table->rows->len;
    }
    return root;
}
