/* The interpreter's state, and what its files call in one another. Strings, words and variables
 * never change once they are stored, and last as long as the SimScript. */
#pragma once

#include "input/shell/script.h"

/* Besides 0 to 255: a command that may have failed, and one that has, with any status. */
enum { SIM_STATUS_UNKNOWN = -1, SIM_STATUS_FAILED = 256 };

enum { SIM_MAX_DEPTH = 250 };

/* Interpreting has a budget, in bytes. Each byte that is expanded counts against it, and each
 * command and word counts as this many. */
enum { SIM_MAX_WORK_MIB = 64, SIM_STEP_BYTES = 128, SIM_WORD_BYTES = 256 };

typedef struct {
    GPtrArray *items;       /* text; NULL for a gap in an array */
    guint n_known;          /* leading items that are surely one word each; G_MAXUINT if all are */
    gboolean may_have_more; /* the script's own arguments would follow */
} SimShellWords;

typedef struct {
    SimShellWords words; /* none if it is unset */
    GPtrArray *keys;     /* of an associative array */
    gboolean is_exported, is_integer, is_readonly;
    const SimShellNode *function;
} SimShellVariable;

/* One path through the script. Where a test cannot be decided, both paths are taken and merged.
 * Besides variables, the table has "@" for the arguments, "NAME()" for a function, ">PATH" for a
 * file that the script wrote, ">" for its output, "-e" and "-a" for those options, and "." for the
 * place of text that may have set anything. */
typedef struct {
    GHashTable *variables;
    int status;
} SimShellState;

/* Where exit, return, break or continue lead. It merges the states of the paths that end there. */
typedef struct SimShellTarget {
    SimShellState *state;
    SimShellPlace test; /* the last undecided one before a state came */
    struct SimShellTarget *outer;
} SimShellTarget;

/* What a function or a subshell has of its own. */
typedef struct {
    SimShellTarget *on_exit, *on_return, *on_break, *on_continue;
    GHashTable *shadowed; /* the variables that `local` hides */
} SimShellScope;

typedef struct {
    SimScript *script;
    SimShellState *state; /* NULL once this path has ended */
    SimShellPlace place;  /* of the command at hand */
    SimShellPlace test;   /* of the last test that was not decided */
    const char *folder;   /* of the script */
    const char *input;    /* standard input, or NULL if it is unknown */
    gboolean keeps_output;

    SimShellScope scope;
    guint depth, n_conditions;
    guint n_unknown_steps; /* tests that were not decided, and programs */

    const char *presumed; /* the last variable that a test took to be unset */
    const char *emptied;  /* the last that got an empty default */
    GHashTable *given;    /* variables taken to be set, as the script exits without them */
    GHashTable *used;     /* whether each name was read since it was last set */
    GPtrArray *names;     /* in the order of first assignment */
    gsize work_bytes;
    GPtrArray *notes;
    GError *error;
} SimShell;

/* state.c */

#define sim_shell_refuse(shell, ...)                                                               \
    sim_shell_set_error(&(shell)->error, (shell)->place, __VA_ARGS__)

/* Whether there is a state, and no error. */
gboolean sim_shell_is_live(const SimShell *shell);

/* Takes @bytes from the budget. Refuses, and gives FALSE, once that is used up. */
gboolean sim_shell_spend(SimShell *shell, gsize bytes);

const char *sim_shell_save(SimShell *shell, const char *text);
const char *sim_shell_format(SimShell *shell, const char *format, ...) G_GNUC_PRINTF(2, 3);
SimShellWords sim_shell_new_words(SimShell *shell);
void sim_shell_add_word(SimShell *shell, SimShellWords *words, const char *text);

/* No words if @text is NULL. */
SimShellWords sim_shell_one_word(SimShell *shell, const char *text);

/* A single unknown @text that stands for any number of words. */
SimShellWords sim_shell_unknown_list(SimShell *shell, const char *text);

/* The words from @start on. */
SimShellWords sim_shell_words_from(SimShell *shell, const SimShellWords *words, guint start);
const char *sim_shell_join(SimShell *shell, const SimShellWords *words, const char *between);

/* "" past the end. */
const char *sim_shell_word(const SimShellWords *words, guint index);

/* Each returns a new marker. The first stands for @unknown, the second for @name on the current
 * line, and the third for a value that is computed from the unknown part of @text. */
const char *sim_shell_add_unknown(SimShell *shell, SimUnknown unknown);
const char *sim_shell_unknown(SimShell *shell, SimUnknownKind kind, const char *name);
const char *sim_shell_unknown_from(SimShell *shell, SimUnknownKind kind, const char *text);

/* A new marker for what a program prints. */
const char *sim_shell_unknown_output(SimShell *shell);

/* 0 if @text is empty, 1 if it is not, or SIM_STATUS_UNKNOWN. What the script does not set is
 * presumed empty. */
int sim_shell_test_empty(SimShell *shell, const char *text);

/* NULL if the script has not touched @name. */
const SimShellVariable *sim_shell_find(const SimShell *shell, const char *name);

/* The first item of @name, or NULL. */
const char *sim_shell_get(const SimShell *shell, const char *name);

/* A copy to change and store. */
SimShellVariable sim_shell_edit(SimShell *shell, const char *name);
void sim_shell_store(SimShell *shell, const char *name, SimShellVariable variable);
void sim_shell_set(SimShell *shell, const char *name, const char *text);
void sim_shell_make_unknown(SimShell *shell, const char *name);
void sim_shell_export(SimShell *shell, const char *name, const char *text);

/* Puts back what sim_shell_find() gave. */
void sim_shell_restore(SimShell *shell, const char *name, const SimShellVariable *variable);

/* Appends to the output, if anything reads that. */
void sim_shell_write(SimShell *shell, const char *text);
void sim_shell_set_status(SimShell *shell, int status);
int sim_shell_status(const SimShell *shell);

/* merge.c */

SimShellState *sim_shell_copy_state(SimShell *shell);
void sim_shell_free_state(SimShellState *state);

/* Takes both states, of which either may be NULL. What differs is blamed on the @test. */
SimShellState *sim_shell_merge(SimShell *shell, SimShellState *one, SimShellState *other,
                               SimShellPlace test);

/* The first ends the current path at @target. The second resumes all the paths that ended there. */
void sim_shell_jump(SimShell *shell, SimShellTarget *target);
void sim_shell_rejoin(SimShell *shell, SimShellTarget *target);

/* After text that is not known has run: any variable may have been set. */
void sim_shell_forget_variables(SimShell *shell, const char *source);

/* expand.c */

/* Adds the words that @word splits into. */
void sim_shell_expand(SimShell *shell, const SimShellWord *word, SimShellWords *words);

/* One text, with no splitting. In a pattern, a backslash guards each quoted symbol. */
const char *sim_shell_expand_text(SimShell *shell, const SimShellPart *parts);
const char *sim_shell_expand_pattern(SimShell *shell, const SimShellPart *parts);

/* Adds the words of @text, by IFS. */
void sim_shell_split(SimShell *shell, const char *text, SimShellWords *words);

/* parameter.c */

/* Gives the value of a parameter, or FALSE if its first operand stands in for it. */
gboolean sim_shell_parameter(SimShell *shell, const SimShellPart *part, SimShellWords *value);

/* The value of ${name[index]}, with @index NULL for $name. */
const char *sim_shell_element(SimShell *shell, const char *name, const char *index);
void sim_shell_set_element(SimShell *shell, const char *name, const char *index, const char *text);

/* arithmetic.c: a whole number, or a marker. */
const char *sim_shell_calculate(SimShell *shell, const char *text);

/* test.c: these give a status. */
int sim_shell_negate(int status);
int sim_shell_test_arithmetic(SimShell *shell, const char *text);
int sim_shell_match(SimShell *shell, const char *text, const char *pattern);
int sim_shell_test(SimShell *shell, const SimShellWords *words);
int sim_shell_test_brackets(SimShell *shell, const SimShellWord *words);

/* run.c */
void sim_shell_run(SimShell *shell, const SimShellNode *list);

/* Runs @list in a subshell, and gives its output. */
const char *sim_shell_capture(SimShell *shell, const SimShellNode *list);

/* Runs @text as the file at @path, or with @path NULL as a part of the line at hand. */
void sim_shell_run_text(SimShell *shell, const char *text, const char *path);

/* What a subshell must put back. It passes on only its status, its output and its files. */
typedef struct {
    SimShellState *state;
    SimShellScope scope;
    SimShellTarget on_exit;
} SimSubshell;

void sim_shell_enter(SimShell *shell, SimSubshell *subshell);
void sim_shell_leave(SimShell *shell, SimSubshell *subshell);

/* command.c */
void sim_shell_run_simple(SimShell *shell, const SimShellNode *node);

/* builtins.c and tools.c: FALSE if the command is none of theirs. */
gboolean sim_shell_run_builtin(SimShell *shell, const SimShellWords *words);
gboolean sim_shell_run_tool(SimShell *shell, const SimShellWords *words);

/* files.c */

/* @name from the folder that the script is in by now. */
const char *sim_shell_resolve(SimShell *shell, const char *name);

/* The text of a file that the script wrote or that is there, or NULL. Also gives its @path. */
const char *sim_shell_load(SimShell *shell, const char *name, const char **path);

/* Makes unknown the text of each file that the command @name copies onto, or edits in place. */
void sim_shell_forget_files(SimShell *shell, const char *name, const SimShellWords *words);

/* Runs `source`, and gives its status. */
int sim_shell_source(SimShell *shell, const SimShellWords *words);

/* Runs @text in a new shell, which has only what is exported. The shell must be in a subshell. */
void sim_shell_run_child(SimShell *shell, const char *text, const char *path,
                         SimShellWords arguments);

/* launchers.c: follows a command through its launchers, and records the program. */
void sim_shell_launch(SimShell *shell, const SimShellWords *words, gboolean is_continued);

/* The last value of an option that has one of the @names, which lie between spaces; or NULL. */
const char *sim_shell_option(const SimShellWords *options, const char *names);

/* slurm.c */

/* Sets Slurm's variables by the #SBATCH lines of @text, and then by @options, which may be NULL. */
void sim_slurm_submit(SimShell *shell, const char *text, const SimShellWords *options);

/* The same for srun, whose tasks are then in SLURM_STEP_NUM_TASKS. */
void sim_slurm_start_step(SimShell *shell, const SimShellWords *options);

/* The GPUs of the allocation, or NULL. */
const char *sim_slurm_gpus(SimShell *shell);
