/* The variables that sbatch and srun give a script, from their options. */
#include <string.h>

#include "core/error.h"
#include "input/shell/state.h"

/* The count in an option's value, which may follow a type as in "gpu:h100:8"; or a marker. */
static const char *read_count(SimShell *shell, const char *value, const char *variable)
{
    if (value == NULL || sim_find_unknown(value) != NULL)
        return value != NULL ? sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD, value) : NULL;
    const char *count = strrchr(value, ':') != NULL ? strrchr(value, ':') + 1 : value;
    g_auto(GStrv) range = g_strsplit(count, "-", 2);
    guint64 number = 0;
    if (range[0] != NULL && (range[1] == NULL || g_str_equal(range[0], range[1])) &&
        g_ascii_string_to_unsigned(range[0], 10, 0, G_MAXINT, &number, NULL))
        return sim_shell_format(shell, "%" G_GUINT64_FORMAT, number);
    return sim_shell_unknown(shell, SIM_UNKNOWN_WORD, sim_shell_format(shell, "$%s", variable));
}

/* Gives the count if the option is there. */
static const char *pass_on(SimShell *shell, const SimShellWords *options, const char *names,
                           const char *variable)
{
    const char *count = read_count(shell, sim_shell_option(options, names), variable);
    if (count != NULL)
        sim_shell_export(shell, variable, count);
    return count;
}

static gboolean has(const SimShell *shell, const char *name)
{
    return sim_shell_get(shell, name) != NULL;
}

static void derive(SimShell *shell, const char *variable, const char *formula)
{
    sim_shell_export(shell, variable, sim_shell_calculate(shell, formula));
}

static void read_gpus(SimShell *shell, const SimShellWords *options)
{
    const char *resources = sim_shell_option(options, "--gres");
    const char *gpus = resources != NULL ? strstr(resources, "gpu") : NULL;
    const char *per_node = sim_shell_option(options, "--gpus-per-node");
    if (per_node != NULL)
        sim_shell_export(shell, "SLURM_GPUS_PER_NODE", per_node);
    else if (gpus != NULL)
        per_node = sim_shell_format(shell, "%.*s", (int)strcspn(gpus, ","), gpus);
    gboolean has_total = pass_on(shell, options, "--gpus -G", "SLURM_GPUS") != NULL;
    gboolean has_share = pass_on(shell, options, "--gpus-per-task", "SLURM_GPUS_PER_TASK") != NULL;
    const char *variable = "SLURM_GPUS_ON_NODE";
    if (per_node != NULL)
        sim_shell_export(shell, variable, read_count(shell, per_node, variable));
    else if (has_share && has(shell, "SLURM_NTASKS"))
        derive(shell, variable, "SLURM_GPUS_PER_TASK * SLURM_NTASKS / SLURM_NNODES");
    else if (has_total)
        derive(shell, variable, "SLURM_GPUS / SLURM_NNODES");
}

static void read_options(SimShell *shell, const SimShellWords *options)
{
    const char *nodes = pass_on(shell, options, "--nodes -N", "SLURM_NNODES");
    const char *tasks = pass_on(shell, options, "--ntasks -n", "SLURM_NTASKS");
    const char *per_node =
        pass_on(shell, options, "--ntasks-per-node --tasks-per-node", "SLURM_NTASKS_PER_NODE");
    if (!has(shell, "SLURM_NNODES") && tasks != NULL && per_node != NULL)
        derive(shell, "SLURM_NNODES", "(SLURM_NTASKS - 1) / SLURM_NTASKS_PER_NODE + 1");
    if (tasks == NULL && (nodes != NULL || per_node != NULL) && has(shell, "SLURM_NTASKS_PER_NODE"))
        derive(shell, "SLURM_NTASKS", "SLURM_NNODES * SLURM_NTASKS_PER_NODE");
    read_gpus(shell, options);
    if (tasks == NULL && pass_on(shell, options, "--ntasks-per-gpu", "SLURM_NTASKS_PER_GPU"))
        derive(shell, "SLURM_NTASKS", "SLURM_NNODES * SLURM_GPUS_ON_NODE * SLURM_NTASKS_PER_GPU");
    pass_on(shell, options, "--cpus-per-task -c", "SLURM_CPUS_PER_TASK");
    if (has(shell, "SLURM_NTASKS"))
        sim_shell_export(shell, "SLURM_NPROCS", sim_shell_get(shell, "SLURM_NTASKS"));
    if (!has(shell, "SLURM_JOB_ID"))
        sim_shell_export(shell, "SLURM_JOB_ID",
                         sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$SLURM_JOB_ID"));
    if (has(shell, "SLURM_NNODES") && !has(shell, "SLURM_JOB_NUM_NODES"))
        sim_shell_export(shell, "SLURM_JOB_NUM_NODES", sim_shell_get(shell, "SLURM_NNODES"));
}

static void add_directive(SimShell *shell, const char *line, SimShellWords *options)
{
    g_auto(GStrv) words = g_strsplit_set(line, " \t", -1);
    for (char **word = words + 1; *word != NULL && **word != '#'; word++) {
        g_autoptr(GString) bare = g_string_new(*word);
        g_string_replace(bare, "\"", "", 0);
        g_string_replace(bare, "'", "", 0);
        if (g_str_equal(*word, "hetjob"))
            sim_shell_refuse(shell,
                             "a job of several parts is not read; keep the part that trains");
        if (bare->len > 0)
            sim_shell_add_word(shell, options, sim_shell_save(shell, bare->str));
    }
}

/* sbatch reads its lines up to the first command. */
void sim_slurm_submit(SimShell *shell, const char *text, const SimShellWords *options)
{
    SimShellWords all = sim_shell_new_words(shell);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    SimShellPlace place = shell->place;
    gboolean has_begun = FALSE;
    for (guint i = 0; lines[i] != NULL; i++) {
        const char *start = lines[i] + strspn(lines[i], " \t");
        if (*start != '#' && strstr(start, "<<") != NULL)
            break; /* later lines may be those of another script */
        has_begun |= *start != '#' && *start != '\0';
        if (strncmp(lines[i], "#SBATCH", 7) != 0 || !g_ascii_isspace(lines[i][7]))
            continue;
        SimShellWords late = sim_shell_new_words(shell);
        gboolean is_own = options == NULL;
        if (is_own && !has_begun && (all.items->len == 0 || strstr(start, "--nodes") != NULL))
            shell->place.line = i + 1;
        add_directive(shell, lines[i], has_begun ? &late : &all);
        if (is_own && sim_shell_option(&late, "--nodes -N --ntasks -n") != NULL)
            sim_warn(shell->notes, "%s:%u: sbatch reads no #SBATCH line after the first command",
                     place.file, i + 1);
    }
    for (guint i = 0; options != NULL && i < options->items->len; i++)
        sim_shell_add_word(shell, &all, options->items->pdata[i]);
    if (all.items->len > 0) {
        sim_shell_restore(shell, "SLURM_JOB_NUM_NODES", NULL);
        sim_shell_export(shell, "SLURM_SUBMIT_DIR", sim_shell_element(shell, "PWD", NULL));
        read_options(shell, &all);
    }
    if (sim_shell_option(&all, "--array -a") != NULL)
        sim_shell_export(shell, "SLURM_ARRAY_TASK_ID",
                         sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$SLURM_ARRAY_TASK_ID"));
    shell->place = place;
}

/* With no count of tasks, there is one on each node. */
void sim_slurm_start_step(SimShell *shell, const SimShellWords *options)
{
    read_options(shell, options);
    const char *tasks = sim_shell_get(shell, "SLURM_NTASKS");
    tasks = tasks != NULL ? tasks : sim_shell_get(shell, "SLURM_NNODES");
    if (tasks == NULL)
        return;
    sim_shell_export(shell, "SLURM_NTASKS", tasks);
    sim_shell_export(shell, "SLURM_STEP_NUM_TASKS", tasks);
}

const char *sim_slurm_gpus(SimShell *shell)
{
    if (has(shell, "SLURM_GPUS"))
        return sim_shell_get(shell, "SLURM_GPUS");
    return has(shell, "SLURM_GPUS_ON_NODE")
               ? sim_shell_calculate(shell, "SLURM_NNODES * SLURM_GPUS_ON_NODE")
               : NULL;
}
