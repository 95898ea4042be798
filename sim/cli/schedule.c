#include <stdio.h>
#include <string.h>

#include "cli/summary.h"
#include "core/io/json.h"
#include "input/resolved.h"
#include "trace/chakra/export.h"

static struct {
    char *rank, *chakra_prefix;
} options;

/* "tp", or "event 3"; empty if it waits for nothing but its own stream. */
static GString *describe_waits(const SimProgram *program, const SimOp *op)
{
    GString *text = g_string_new("");
    for (guint stream = 0; stream < program->streams->len; stream++) {
        if (stream != op->stream && (op->wait_streams & SIM_STREAM_BIT(stream)))
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "",
                                   (const char *)program->streams->pdata[stream]);
    }
    if (op->wait_event != SIM_NO_EVENT)
        g_string_append_printf(text, "%sevent %u", text->len > 0 ? ", " : "", op->wait_event);
    return text;
}

static void print_op(const SimSchedule *schedule, const SimCursor *at)
{
    const SimProgram *program = at->program;
    const SimOp *op = at->op;
    g_autofree char *detail = sim_op_describe(program, op);
    g_autoptr(GString) line = g_string_new(detail);
    if (op->kind == SIM_OP_MARKER && op->n_uses > 0)
        g_string_append(line, sim_program_buffer(program, op->uses->buffer)->name);
    g_autoptr(GString) waits = describe_waits(program, op);
    if (waits->len > 0)
        g_string_append_printf(line, "%safter %s", line->len > 0 ? "; " : "", waits->str);
    if (op->signal_event != SIM_NO_EVENT)
        g_string_append_printf(line, "; signals event %u", op->signal_event);

    g_autofree char *microbatch = at->call->microbatch != SIM_NO_INDEX
                                      ? g_strdup_printf("%d", at->call->microbatch)
                                      : g_strdup("");
    printf("%-10s%5s  %-10s %-11s %-28s %s\n", sim_phase_names[op->phase], microbatch,
           sim_schedule_unit_name(schedule, at->call->unit),
           (const char *)program->streams->pdata[op->stream], op->name, line->str);
}

static void print_text(const SimExperiment *experiment, guint rank)
{
    const SimProgram *program = sim_schedule_program(experiment->schedule, rank);
    cli_print_header(experiment);
    printf("Rank %u runs %s: %s operations, in issue order\n\n", rank, program->name,
           sim_format_count((double)program->length).text);
    printf("%-10s%5s  %-10s %-11s %-28s %s\n", "phase", "batch", "unit", "stream", "operation",
           "details");
    for (SimCursor at = {.program = program}; sim_cursor_next(&at) && !ferror(stdout);)
        print_op(experiment->schedule, &at);
    cli_print_traffic(program, rank);
    cli_print_notes(experiment->workload->notes);
}

static void add_messages(cJSON *object, const SimProgram *program, const SimOp *op)
{
    cJSON *list = cJSON_AddArrayToObject(object, "messages");
    for (guint i = 0; i < op->n_messages; i++) {
        const SimSlot *slot = sim_program_slot(program, op->messages[i].slot);
        cJSON *message = cli_append_object(list);
        cJSON_AddStringToObject(message, "op", sim_message_name(op, slot));
        cJSON_AddStringToObject(message, "axis", slot->axis);
        cJSON_AddNumberToObject(message, "group_size", slot->group_size);
        cJSON_AddNumberToObject(message, "bytes", (double)op->messages[i].size_bytes);
        if (op->own_bytes > 0)
            cJSON_AddNumberToObject(message, "own_bytes", (double)op->own_bytes);
    }
}

static cJSON *op_to_json(const SimSchedule *schedule, const SimCursor *at)
{
    const SimOp *op = at->op;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", op->name);
    cJSON_AddStringToObject(object, "kind", sim_op_kind_names[op->kind]);
    cJSON_AddStringToObject(object, "stream", at->program->streams->pdata[op->stream]);
    cJSON_AddStringToObject(object, "phase", sim_phase_names[op->phase]);
    if (at->call->microbatch != SIM_NO_INDEX)
        cJSON_AddNumberToObject(object, "microbatch", at->call->microbatch);
    if (at->call->unit != SIM_NO_INDEX)
        cJSON_AddStringToObject(object, "unit", sim_schedule_unit_name(schedule, at->call->unit));
    if (op->kind == SIM_OP_KERNEL)
        cJSON_AddStringToObject(object, "kernel", sim_kernel_describe(&op->kernel).text);
    if (op->n_messages > 0)
        add_messages(object, at->program, op);
    g_autoptr(GString) waits = describe_waits(at->program, op);
    if (waits->len > 0)
        cJSON_AddStringToObject(object, "after", waits->str);
    if (op->signal_event != SIM_NO_EVENT)
        cJSON_AddNumberToObject(object, "signals_event", op->signal_event);
    return object;
}

/* Prints and frees @value, less its last @n_dropped characters. */
static void print_compactly(cJSON *value, int n_dropped)
{
    g_autofree char *text = sim_json_print(value);
    printf("%.*s", (int)strlen(text) - n_dropped, text);
    cJSON_Delete(value);
}

/* The operations are streamed, a line each, since there can be millions. */
static void print_json(const SimExperiment *experiment, guint rank)
{
    const SimProgram *program = sim_schedule_program(experiment->schedule, rank);
    cJSON *root = cJSON_CreateObject();
    cli_add_header(root, experiment);
    cJSON_AddNumberToObject(root, "rank", rank);
    cJSON_AddNumberToObject(root, "stage", experiment->schedule->program_of_rank[rank]);
    cli_add_traffic(root, program);
    cli_add_notes(root, experiment->workload->notes);
    print_compactly(root, 1);

    printf(",\"operations\":[");
    for (SimCursor at = {.program = program}; sim_cursor_next(&at) && !ferror(stdout);) {
        printf("%s\n", at.n_visited > 1 ? "," : "");
        print_compactly(op_to_json(experiment->schedule, &at), 0);
    }
    printf("\n]}\n");
}

static void print_export(const SimExperiment *experiment, const SimChakraExport *export,
                         guint64 n_nodes, gboolean wants_json)
{
    guint last_rank = export->first_rank + export->n_ranks - 1;
    if (wants_json) {
        cJSON *root = cJSON_CreateObject();
        cli_add_header(root, experiment);
        cJSON *files = cJSON_AddArrayToObject(root, "files");
        for (guint rank = export->first_rank; rank <= last_rank; rank++) {
            g_autofree char *path = g_strdup_printf("%s.%u.et", export->prefix, rank);
            cJSON_AddItemToArray(files, cJSON_CreateString(path));
        }
        cJSON_AddNumberToObject(root, "nodes", (double)n_nodes);
        cli_add_notes(root, experiment->workload->notes);
        cli_print_json(root);
        return;
    }
    cli_print_header(experiment);
    printf("Wrote %s Chakra nodes to %s.%u.et", sim_format_count((double)n_nodes).text,
           export->prefix, export->first_rank);
    if (export->n_ranks > 1)
        printf(" ... %s.%u.et", export->prefix, last_rank);
    printf("\n");
    cli_print_notes(experiment->workload->notes);
}

/* Writes every rank, unless --rank names one. */
static gboolean export_chakra(const SimExperiment *experiment, guint rank, gboolean wants_json,
                              GError **error)
{
    const SimWorkload *workload = experiment->workload;
    const char *prefix = options.chakra_prefix;
    if (*prefix == '\0' || g_str_has_suffix(prefix, "/"))
        return sim_refuse(error, "--chakra: \"%s\" names no files; give a prefix such as %sstep",
                          prefix, prefix);
    if (experiment->platform->healthy != NULL)
        sim_warn(workload->notes, "the traces leave out the faults; give those again "
                                  "when you run them");
    g_autoptr(cJSON) platform = sim_resolved_platform(workload);
    SimChakraExport export = {experiment->schedule,
                              experiment->platform,
                              platform,
                              prefix,
                              rank,
                              options.rank != NULL ? 1 : experiment->schedule->n_ranks};
    guint64 n_nodes = sim_write_chakra(&export, error);
    if (n_nodes > 0)
        print_export(experiment, &export, n_nodes, wants_json);
    return n_nodes > 0;
}

static gboolean run(CliArguments *arguments, GError **error)
{
    g_autoptr(SimExperiment) experiment = cli_load_experiment(arguments, NULL, error);
    if (experiment == NULL)
        return FALSE;
    gint64 rank = 0;
    if (options.rank != NULL && !cli_parse_count("--rank", options.rank, 0,
                                                 experiment->schedule->n_ranks - 1, &rank, error))
        return FALSE;
    if (options.chakra_prefix != NULL)
        return export_chakra(experiment, (guint)rank, arguments->wants_json, error);
    (arguments->wants_json ? print_json : print_text)(experiment, (guint)rank);
    return TRUE;
}

static const GOptionEntry entries[] = {
    {"rank", 0, 0, G_OPTION_ARG_FILENAME, &options.rank, "The rank to list; 0 if absent", "N"},
    {"chakra", 0, 0, G_OPTION_ARG_FILENAME, &options.chakra_prefix,
     "Write PREFIX.RANK.et, Chakra traces, for every rank or for --rank", "PREFIX"},
    {0},
};

const CliCommand cli_schedule = {
    .name = "schedule",
    .operands = "FILE...",
    .summary = "List one rank's kernels, collectives and waits, or export all ranks'",
    .example = "workloads/small-pipeline.json --rank 2",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = run,
};
