/* What a command is, and how it loads its workload and prints its result. */
#pragma once

#include "core/error.h"
#include "core/options.h"
#include "input/sources.h"
#include "report/renderers.h"
#include "study/loading.h"

typedef struct {
    SimSources sources; /* whose files are the words that are not options */
    gboolean wants_json, wants_resolved;
    const GArray *options; /* SimOption: the command's own, and then those that commands share */
} CliArguments;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *example;                  /* its arguments */
    gboolean takes_platform;              /* --platform and --set */
    gboolean simulates;                   /* --engine and --cfg */
    gboolean takes_workload;              /* --resolved */
    void (*add_options)(GArray *options); /* those that the library has too, or NULL */
    const SimOption *options;             /* its own, or NULL */
    gboolean (*run)(CliArguments *arguments, GError **error);
} CliCommand;

extern const CliCommand cli_run, cli_memory, cli_schedule, cli_sweep, cli_search, cli_platform,
    cli_kernel, cli_collective, cli_calibrate, cli_replay, cli_compare, cli_validate, cli_keys;

/* Refuses arguments that have no workload. The second loads it too. */
gboolean cli_check_workload(const CliArguments *arguments, GError **error);
SimExperiment *cli_load_experiment(const CliArguments *arguments, GError **error);

/* The number of words that are not options. */
guint cli_count_operands(const CliArguments *arguments);

/* Whether any option is given whose name is among @names, which lie between spaces. */
gboolean cli_is_any_given(const CliArguments *arguments, const char *names);

/* Prints the workload in place of a command's answer, and its notes on standard error. */
gboolean cli_print_resolved(CliArguments *arguments, GError **error);

/* Prints and frees @root. */
void cli_print_json(cJSON *root);

void cli_print_text(const cJSON *result, SimRenderer render);

/* Prints @result as JSON, or as the text that @render makes of it, and frees it. Yields FALSE for a
 * @result of NULL, so that a command can return it. */
gboolean cli_answer(const CliArguments *arguments, cJSON *result, SimRenderer render);
