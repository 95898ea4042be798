/* From a command to the Python program that it starts, and to the number of ranks that run it.
 *
 * A launcher leaves what it knows in the environment of its subshell, so that it reaches a program
 * behind `bash -c` too: "--world" has the flags that give the world size, and "--tasks" the
 * processes that srun or mpirun start. */
#include <string.h>

#include "input/formats/format.h"
#include "input/frameworks/flag_words.h"
#include "input/shell/state.h"

/* Commands that start no job, whatever their arguments. The first are taken to succeed. */
static const char housekeeping[] = "mkdir touch cp mv rm ln chmod module ml ulimit umask trap wait "
                                   "sleep alias exec";
static const char other_commands[] =
    "ls tar git pip pip3 apt apt-get wget curl date hostname grep sed awk head tail wandb "
    "nvidia-smi huggingface-cli getopt pkill pgrep kill find which type command rsync scp diff "
    "sort cut make";

/* Options whose value may be spelled like a program. */
static const char naming_options[] =
    "-J --job-name -p --partition -A --account --name --launcher --container-* -v --task-prolog";

typedef struct {
    SimShell *shell;
    const SimShellWords *words;
    guint at;
    gboolean takes_module;  /* the last launcher is Python or a front to it */
    gboolean names_program; /* if not, the first of Megatron's flags ends the launchers' */
    SimShellCommand command;
} Launch;

const char *sim_shell_option(const SimShellWords *options, const char *names)
{
    const char *value = NULL;
    for (guint i = 0; i < options->items->len; i++) {
        const char *word = sim_shell_word(options, i);
        gboolean is_letter =
            word[0] == '-' && g_ascii_isalpha(word[1]) && !g_ascii_isalpha(word[2]);
        const char *rest = word + (is_letter ? 2 : strcspn(word, "=")); /* -N4, or --nodes=4 */
        g_autofree char *name = g_strdelimit(g_strndup(word, (gsize)(rest - word)), "_", '-');
        if (sim_list_has(names, name))
            value = *rest != '\0' ? rest + (*rest == '=') : sim_shell_word(options, i + 1);
    }
    return value;
}

static const char *exported(const SimShell *shell, const char *name)
{
    const SimShellVariable *variable = sim_shell_find(shell, name);
    return variable != NULL && variable->is_exported ? sim_shell_get(shell, name) : NULL;
}

static gboolean is_count(const char *text)
{
    return text != NULL && g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, NULL, NULL);
}

static const char *count_pieces(SimShell *shell, const char *list)
{
    guint count = 1;
    for (const char *at = list; *at != '\0'; at++)
        count += *at == ',' || *at == '@';
    return sim_find_unknown(list) != NULL ? sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD, list)
                                          : sim_shell_format(shell, "%u", count);
}

static const char *local_gpus(SimShell *shell)
{
    const char *visible = exported(shell, "CUDA_VISIBLE_DEVICES");
    return visible != NULL ? count_pieces(shell, visible) : exported(shell, "SLURM_GPUS_ON_NODE");
}

/* @flags are pairs of a name and a factor, up to a NULL. */
static void set_world(SimShell *shell, const char *const *flags)
{
    SimShellVariable world = {sim_shell_new_words(shell), .is_exported = TRUE};
    const char *size =
        flags[1] != NULL ? "1" : sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$WORLD_SIZE");
    for (; flags[0] != NULL && flags[1] != NULL; flags += 2) {
        sim_shell_add_word(shell, &world.words, flags[0]);
        sim_shell_add_word(shell, &world.words, flags[1]);
        size = sim_shell_calculate(shell, sim_shell_format(shell, "%s * %s", size, flags[1]));
    }
    sim_shell_store(shell, "--world", world);
    sim_shell_export(shell, "WORLD_SIZE", size);
}

static void start_torchrun(Launch *launch, const SimShellWords *options)
{
    SimShell *shell = launch->shell;
    const char *per_node = sim_shell_option(options, "--nproc-per-node --nproc");
    const char *nodes = sim_shell_option(options, "--nnodes --nnode");
    per_node = per_node != NULL ? per_node : exported(shell, "PET_NPROC_PER_NODE");
    nodes = nodes != NULL ? nodes : exported(shell, "PET_NNODES");
    if (per_node != NULL && sim_list_has("gpu auto", per_node) && local_gpus(shell) != NULL)
        per_node = local_gpus(shell);
    g_auto(GStrv) range = g_strsplit(nodes != NULL ? nodes : "1", ":", 2);
    if (range[0] != NULL && range[1] != NULL)
        nodes = g_str_equal(range[0], range[1])
                    ? sim_shell_save(shell, range[0])
                    : sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "<MIN:MAX>");
    per_node = per_node == NULL && nodes != NULL ? "1" : per_node;
    set_world(shell, (const char *[]){"--nproc-per-node", per_node, "--nnodes", nodes, NULL});

    const char *allotted = exported(shell, "SLURM_NNODES");
    nodes = nodes != NULL ? nodes : "1";
    if (per_node != NULL && is_count(allotted) && is_count(nodes) && !g_str_equal(allotted, nodes))
        launch->command.warning = sim_shell_format(
            shell, "Slurm gives %s nodes, but torchrun's job has %s; check --nnodes", allotted,
            nodes);
}

/* Adds up the "slots=N" of the first @n_hosts lines of a host file. NULL if it is not known. */
static const char *count_slots(SimShell *shell, const char *name, const char *n_hosts,
                               const char *per_host)
{
    const char *text = sim_shell_load(shell, name, NULL);
    if (text == NULL || (n_hosts != NULL && !is_count(n_hosts)))
        return NULL;
    gint64 n_left = n_hosts != NULL ? g_ascii_strtoll(n_hosts, NULL, 10) : G_MAXINT;
    const char *sum = NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL && n_left > 0; line++) {
        const char *slots = strstr(g_strstrip(*line), "slots=");
        if (**line == '#' || **line == '\0')
            continue;
        if (slots == NULL || !is_count(slots + 6))
            return NULL;
        sum = sim_shell_calculate(shell, sim_shell_format(shell, "%s + %s", sum != NULL ? sum : "0",
                                                          per_host != NULL ? per_host : slots + 6));
        n_left--;
    }
    return sum;
}

static void start_deepspeed(Launch *launch, const SimShellWords *options)
{
    SimShell *shell = launch->shell;
    const char *per_node = sim_shell_option(options, "--num-gpus --num-accelerators");
    const char *nodes = sim_shell_option(options, "--num-nodes");
    const char *hosts = sim_shell_option(options, "--hostfile -H");
    const char *included = sim_shell_option(options, "--include -i");
    const char *size = NULL;
    if (included != NULL || sim_shell_option(options, "--exclude -e") != NULL) {
        if (included != NULL &&
            g_regex_match_simple("^[^:@]+:[\\d,]+(@[^:@]+:[\\d,]+)*$", included, G_REGEX_RAW, 0))
            size = count_pieces(shell, included);
    } else if (hosts != NULL && (per_node == NULL || nodes == NULL)) {
        size = count_slots(shell, hosts, nodes, per_node);
        size = size == NULL && per_node == NULL && nodes == NULL ? sim_slurm_gpus(shell) : size;
    } else if (per_node != NULL || local_gpus(shell) != NULL || nodes == NULL) {
        per_node = per_node != NULL ? per_node : local_gpus(shell);
        set_world(shell, (const char *[]){"--num-gpus", per_node, "--num-nodes", nodes, NULL});
        return;
    }
    size = size != NULL ? size : sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "<the hosts' GPUs>");
    set_world(shell, (const char *[]){"--world-size", size, NULL});
}

static void start_accelerate(Launch *launch, const SimShellWords *options)
{
    set_world(launch->shell,
              (const char *[]){"--world-size", sim_shell_option(options, "--num-processes"), NULL});
}

static void start_srun(Launch *launch, const SimShellWords *options)
{
    sim_slurm_start_step(launch->shell, options);
    const char *tasks = exported(launch->shell, "SLURM_STEP_NUM_TASKS");
    if (tasks != NULL)
        sim_shell_export(launch->shell, "--tasks", tasks);
}

static void start_mpirun(Launch *launch, const SimShellWords *options)
{
    SimShell *shell = launch->shell;
    const char *tasks = sim_shell_option(options, "-np --np -n --n -c");
    const char *per_node = sim_shell_option(options, "-npernode --npernode -N -ppn --ppn");
    const char *hosts =
        sim_shell_option(options, "--hostfile -hostfile --machinefile -machinefile");
    if (tasks == NULL && hosts != NULL)
        tasks = count_slots(shell, hosts, NULL, per_node);
    else if (tasks == NULL && per_node != NULL)
        tasks = sim_shell_calculate(shell, sim_shell_format(shell, "SLURM_NNODES * %s", per_node));
    else if (tasks == NULL)
        tasks = exported(shell, "SLURM_NTASKS");
    tasks = tasks != NULL ? tasks : sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "<mpirun's -np>");
    sim_shell_export(shell, "OMPI_COMM_WORLD_SIZE", tasks);
    sim_shell_export(shell, "--tasks", tasks);
}

static const struct {
    const char *names;
    void (*start)(Launch *launch, const SimShellWords *options);
    gboolean takes_module;
} launchers[] = {
    {"torchrun torch.distributed.run torch.distributed.launch ft_launcher", start_torchrun, TRUE},
    {"deepspeed deepspeed.launcher.runner", start_deepspeed, TRUE},
    {"accelerate accelerate.commands.launch", start_accelerate, TRUE},
    {"srun salloc", start_srun, FALSE},
    {"mpirun mpiexec", start_mpirun, FALSE},
    {"python python? python?.*", NULL, TRUE},
};

/* The last part of a path, also of `$(which NAME)`. */
static const char *base_name(const Launch *launch, const char *word)
{
    const char *name =
        sim_is_all_unknown(word) ? sim_script_unknown(launch->shell->script, word).name : "";
    const char *last = strrchr(name, ' ');
    if (last != NULL && sim_list_has("$(which?* `which?* $(command?-v?*", name))
        return sim_shell_format(launch->shell, "%.*s", (int)strcspn(last + 1, ")`"), last + 1);
    return strrchr(word, '/') != NULL && *word != '-' ? strrchr(word, '/') + 1 : word;
}

static int find_launcher(const char *name)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(launchers); i++) {
        if (sim_list_has(launchers[i].names, name))
            return i;
    }
    return -1;
}

/* A whole command in one word, as ssh and `sbatch --wrap` take it. */
static gboolean is_command_text(const char *word)
{
    return strpbrk(word, " \n") != NULL && !g_str_has_suffix(word, ".py") &&
           (strstr(word, ".py ") != NULL || strstr(word, "bash ") != NULL) &&
           word[sim_shell_name_length(word)] != '=';
}

static gboolean is_job_flag(const Launch *launch, const char *word)
{
    g_autofree char *name = !launch->names_program ? sim_flag_name(word) : NULL;
    const SimTheirKey *key = name != NULL ? sim_format_find(&sim_format_megatron, name) : NULL;
    if (key != NULL)
        return g_strcmp0(key->ours, "devices") != 0;
    return name != NULL && sim_flag_effect(name) == SIM_FLAG_UNMODELLED &&
           sim_format_knows(&sim_format_megatron, name) && strstr(name, "fsdp") == NULL;
}

static gboolean is_script(const char *word)
{
    return *word != '-' && strchr(word, '=') == NULL &&
           (g_str_has_suffix(word, ".sh") || g_str_has_suffix(word, ".slurm") ||
            g_str_has_suffix(word, ".sbatch"));
}

static gboolean is_program(const char *word)
{
    return *word != '-' && g_str_has_suffix(word, ".py") &&
           word[sim_shell_name_length(word)] != '=';
}

static gboolean ends_options(const Launch *launch, guint at)
{
    const char *word = sim_shell_word(launch->words, at);
    const char *name = base_name(launch, word);
    if (at >= launch->words->items->len ||
        !sim_shell_spend(launch->shell, 8 * (gsize)SIM_WORD_BYTES))
        return TRUE;
    if (sim_list_has(naming_options, sim_shell_word(launch->words, at - 1)))
        return FALSE;
    return is_program(word) || is_script(word) || is_command_text(word) ||
           is_job_flag(launch, word) || find_launcher(name) >= 0 ||
           sim_list_has("bash sh zsh sbatch", name) ||
           (launch->takes_module && sim_list_has("-m --module", word));
}

static gboolean may_hold_world(const Launch *launch, const char *text, guint depth)
{
    if (depth > SIM_MAX_DEPTH || !sim_shell_spend(launch->shell, 16 * (gsize)SIM_WORD_BYTES) ||
        g_regex_match_simple("-(nproc|nnode|num.(gpu|node|proc)|ntasks|nodes|host|np\\b|[nN]\\b)|"
                             "torchrun|srun|mpirun|deepspeed|torch\\.distributed",
                             text, G_REGEX_RAW, 0))
        return TRUE;
    for (const char *marker = text; (marker = sim_find_unknown(marker)) != NULL; marker++) {
        SimUnknown unknown = sim_script_unknown(launch->shell->script, marker);
        if (unknown.kind == SIM_UNKNOWN_CHOICE &&
            (may_hold_world(launch, unknown.choices[0], depth + 1) ||
             may_hold_world(launch, unknown.choices[1], depth + 1)))
            return TRUE;
    }
    return FALSE;
}

/* An unknown word where no value is due may be a launcher, or its options. */
static void check_unknowns(Launch *launch, const SimShellWords *options)
{
    SimShell *shell = launch->shell;
    for (guint i = 0; i < options->items->len; i++) {
        const char *word = sim_shell_word(options, i);
        const char *before = sim_shell_word(options, i - 1);
        if (!sim_is_all_unknown(word))
            continue;
        SimUnknown unknown = sim_script_unknown(shell->script, word);
        gboolean is_value = *before == '-' && strchr(before, '=') == NULL &&
                            !sim_list_has("--standalone --use?env -u", before);
        if (unknown.kind == SIM_UNKNOWN_UNSET && !is_value)
            launch->command.warning = sim_shell_format(
                shell, "%s has no value; any flags in it are left out", unknown.name);
        else if ((unknown.kind == SIM_UNKNOWN_TEXT && !is_value) || may_hold_world(launch, word, 0))
            set_world(shell, (const char *[]){"--world-size",
                                              sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD, word),
                                              NULL});
    }
}

/* The words up to the next program. NAME=value among them, as env, mpirun -x and docker -e take
 * it, is exported. */
static SimShellWords take_options(Launch *launch)
{
    SimShell *shell = launch->shell;
    SimShellWords options = sim_shell_new_words(shell);
    for (; !ends_options(launch, launch->at); launch->at++) {
        const char *word = sim_shell_word(launch->words, launch->at);
        gboolean is_list = g_str_has_prefix(word, "--export=");
        g_auto(GStrv) settings = g_strsplit(word + (is_list ? 9 : 0), ",", is_list ? -1 : 1);
        for (char **setting = settings; *setting != NULL; setting++) {
            int length = (int)sim_shell_name_length(*setting);
            if (length > 0 && (*setting)[length] == '=')
                sim_shell_export(shell, sim_shell_format(shell, "%.*s", length, *setting),
                                 *setting + length + 1);
        }
        sim_shell_add_word(shell, &options, word);
    }
    return options;
}

/* Megatron takes its world size from WORLD_SIZE. */
static GPtrArray *find_world(Launch *launch)
{
    SimShell *shell = launch->shell;
    const char *size = exported(shell, "WORLD_SIZE");
    const char *tasks = exported(shell, "--tasks");
    const char *gpus = sim_slurm_gpus(shell);
    if (sim_shell_find(shell, "--world") == NULL) {
        if (size == NULL && tasks == NULL && gpus != NULL)
            launch->command.warning =
                "no launcher is named, so a rank on each of Slurm's GPUs is assumed";
        else if (size == NULL && is_count(tasks) && is_count(gpus) && !g_str_equal(tasks, gpus))
            launch->command.warning = sim_shell_format(
                shell, "Slurm gives %s GPUs, but %s tasks are started; check their number", gpus,
                tasks);
        size = size != NULL ? size : tasks != NULL ? tasks : gpus;
        set_world(shell, (const char *[]){"--world-size", size, NULL});
    }
    return sim_shell_edit(shell, "--world").words.items;
}

static const char *list_unmodelled(SimShell *shell)
{
    /* Each with the value at which it slows the job. */
    static const char *const variables[][2] = {
        {"CUDA_LAUNCH_BLOCKING", "1"}, {"NCCL_P2P_DISABLE", "1"}, {"NCCL_IB_DISABLE", "1"},
        {"NCCL_SHM_DISABLE", "1"},     {"NVTE_FLASH_ATTN", "0"},  {"NVTE_FUSED_ATTN", "0"},
    };
    const char *list = "";
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        if (g_strcmp0(exported(shell, variables[i][0]), variables[i][1]) == 0)
            list = sim_shell_format(shell, "%s %s=%s", list, variables[i][0], variables[i][1]);
    }
    return *list != '\0' ? list : NULL;
}

static void record(Launch *launch, const char *program)
{
    SimShell *shell = launch->shell;
    launch->command.program = program;
    launch->command.world = find_world(launch);
    launch->command.unmodelled = list_unmodelled(shell);
    launch->command.words = sim_shell_words_from(shell, launch->words, launch->at).items;
    if (program != NULL || launch->command.words->len > 0)
        g_array_append_val(shell->script->commands, launch->command);
    sim_shell_write(shell, sim_shell_unknown_output(shell));
    sim_shell_set_status(shell, SIM_STATUS_UNKNOWN);
}

/* @batch has the options of sbatch, if that starts the script. FALSE if the file is not there. */
static gboolean run_script(Launch *launch, const char *name, const SimShellWords *batch)
{
    SimShell *shell = launch->shell;
    const char *path = NULL;
    const char *text = name != NULL ? sim_shell_load(shell, name, &path) : shell->input;
    if (text == NULL) {
        shell->script->no_job_reason =
            sim_shell_format(shell, "%s:%u: the script that this command starts is not there",
                             shell->place.file, shell->place.line);
        return FALSE;
    }
    /* A script that submits itself again, to go on in a later job, is followed once. */
    SimShellWords arguments = sim_shell_words_from(shell, launch->words, launch->at);
    const char *key = sim_shell_format(shell, "--started %s %s", path != NULL ? path : text,
                                       sim_shell_join(shell, &arguments, " "));
    if (sim_shell_find(shell, key) != NULL)
        return TRUE;
    sim_shell_export(shell, key, "");
    if (batch != NULL)
        sim_slurm_submit(shell, text, batch);
    sim_shell_run_child(shell, text, path, arguments);
    return TRUE;
}

/* bash -c TEXT, bash FILE, or bash with its text as input. */
static gboolean run_shell(Launch *launch)
{
    SimShell *shell = launch->shell;
    gboolean has_text = FALSE;
    for (const char *word; *(word = sim_shell_word(launch->words, launch->at)) == '-';
         launch->at++) {
        has_text |= word[1] != '-' && strchr(word, 'c') != NULL;
        launch->at += word[1] != '-' && strchr(word, 'o') != NULL;
    }
    const char *operand = sim_shell_word(launch->words, launch->at++);
    if (!has_text)
        return run_script(launch, *operand != '\0' ? operand : NULL, NULL);
    sim_shell_run_child(shell, operand, NULL,
                        sim_shell_words_from(shell, launch->words, launch->at + 1));
    return TRUE;
}

static gboolean run_sbatch(Launch *launch)
{
    SimShellWords options = take_options(launch);
    const char *word = sim_shell_word(launch->words, launch->at);
    if (*word != '\0' && !is_script(word)) {
        sim_slurm_submit(launch->shell, "", &options);
        return FALSE;
    }
    launch->at++;
    return run_script(launch, *word != '\0' ? word : NULL, &options);
}

static void pass_launcher(Launch *launch, int launcher)
{
    if (launcher >= 0)
        launch->takes_module = launchers[launcher].takes_module;
    SimShellWords options = take_options(launch);
    if (launcher >= 0 && launchers[launcher].start != NULL)
        launchers[launcher].start(launch, &options);
    check_unknowns(launch, &options);
}

/* Takes one program and its options. Gives whether that ends the command. */
static gboolean take_program(Launch *launch)
{
    const char *word = sim_shell_word(launch->words, launch->at);
    if (*word == '\0' || is_job_flag(launch, word) || !sim_shell_is_live(launch->shell)) {
        record(launch, NULL);
        return TRUE;
    }
    gboolean is_module = launch->takes_module && sim_list_has("-m --module", word);
    word = is_module ? sim_shell_word(launch->words, ++launch->at) : word;
    const char *name = base_name(launch, word);
    int launcher = find_launcher(name);
    launch->at++;
    if (is_command_text(word)) {
        sim_shell_run_child(launch->shell, word + (g_str_has_prefix(word, "--wrap=") ? 7 : 0), NULL,
                            sim_shell_new_words(launch->shell));
        return TRUE;
    }
    if (launcher < 0 && (is_module || is_program(word))) {
        g_autofree char *path = g_strdelimit(g_strdup(word), ".", '/');
        record(launch, is_module ? sim_shell_format(launch->shell, "%s.py", path) : word);
        return TRUE;
    }
    if (sim_list_has("bash sh zsh", name) ? run_shell(launch)
        : g_str_equal(name, "sbatch")     ? run_sbatch(launch)
                                          : is_script(word) && run_script(launch, word, NULL))
        return TRUE;
    if (launcher >= 0 && g_str_equal(sim_shell_word(launch->words, launch->at), "-c") &&
        launchers[launcher].start == NULL)
        launch->at = launch->words->items->len;
    pass_launcher(launch, launcher);
    return FALSE;
}

void sim_shell_launch(SimShell *shell, const SimShellWords *words, gboolean is_continued)
{
    Launch launch = {shell, words, .command = {shell->place, .is_continued = is_continued}};
    const char *first = sim_shell_word(words, 0);
    const char *name = base_name(&launch, first);
    gboolean is_housekeeping =
        sim_list_has(housekeeping, name) ||
        (g_str_equal(name, "conda") && !g_str_equal(sim_shell_word(words, 1), "run"));
    sim_shell_spend(shell, 8 * (gsize)SIM_WORD_BYTES);
    shell->n_unknown_steps++;
    sim_shell_set_status(shell, is_housekeeping ? 0 : SIM_STATUS_UNKNOWN);
    /* The line of a list may be in the brackets of Python, or after the dash of YAML. */
    if (first[strspn(first, "[(")] == '-') {
        SimShellCommand flags = {shell->place, sim_shell_new_words(shell).items, words->items,
                                 .is_flag_line = TRUE};
        g_array_append_val(shell->script->commands, flags);
    } else if (is_housekeeping || sim_list_has(other_commands, name)) {
        sim_shell_forget_files(shell, name, words);
        sim_shell_write(shell, sim_shell_unknown_output(shell));
    } else {
        SimShellWords all = sim_shell_words_from(shell, words, 0);
        if (g_str_equal(name, "xargs") && !g_str_has_prefix(sim_shell_word(words, 1), "-I"))
            sim_shell_add_word(shell, &all,
                               sim_shell_unknown(shell, SIM_UNKNOWN_TEXT, "<xargs's input>"));
        launch.words = &all;
        for (guint i = 0; i < words->items->len; i++)
            launch.names_program |=
                is_program(sim_shell_word(words, i)) || is_command_text(sim_shell_word(words, i));
        SimSubshell subshell;
        sim_shell_enter(shell, &subshell);
        pass_launcher(&launch, -1);
        while (!take_program(&launch))
            continue;
        sim_shell_leave(shell, &subshell);
    }
}
