/* Works out what a launch script would start, by interpreting a subset of bash. Nothing is run, and
 * the environment is not read. docs/launch-scripts.md states the subset. It hands on the commands
 * that may start, the variables, and the values in them that cannot be known without a run. */
#pragma once

#include "input/shell/syntax.h"

enum { SIM_MAX_SCRIPT_KIB = 128 };

typedef enum {
    SIM_UNKNOWN_UNSET,  /* a variable or an argument that the script does not set */
    SIM_UNKNOWN_WORD,   /* one word that is no flag, such as a number */
    SIM_UNKNOWN_TEXT,   /* anything, such as a command's output */
    SIM_UNKNOWN_CHOICE, /* one of two texts */
} SimUnknownKind;

/* A value that cannot be known is written into text as a marker: a byte that UTF-8 lacks, and then
 * its index in the script's unknowns. */
typedef struct {
    SimUnknownKind kind;
    const char *name;  /* as the script has it: "$TP" */
    const char *cause; /* "train.sh:3", with more words where that line has no such name */
    const char *choices[2];
} SimUnknown;

enum { SIM_MARKER = 0xff, SIM_MARKER_BYTES = 4 };

typedef struct {
    SimShellPlace place;
    GPtrArray *world;      /* the flags and values that give the world size */
    GPtrArray *words;      /* the program's arguments */
    const char *program;   /* the Python file, also of a module; or NULL */
    gboolean is_flag_line; /* it starts with a flag, as the lines of a list do */
    gboolean is_continued;
    const char *warning;    /* about its world size, or NULL */
    const char *unmodelled; /* " NAME=value" for each exported one that slows the job, or NULL */
} SimShellCommand;

typedef struct {
    const char *name, *text;
    gboolean is_used;
} SimShellList;

typedef struct {
    GArray *commands; /* SimShellCommand: all that may run, except the shell's own and its tools */
    GArray *lists;    /* SimShellList: variables with flags, in the order of first assignment */
    const char *world_size; /* for lists with no command: as exported or asked of Slurm, or NULL */
    const char *no_job_reason; /* why no job is launched; NULL if the script does not try to */

    GArray *unknowns;           /* SimUnknown */
    GHashTable *flag_summaries; /* a cache for whoever reads flags from it */
    GStringChunk *strings;
    GPtrArray *arena, *arrays;
} SimScript;

/* @path is that of @text. Files that it sources are looked for beside it. */
SimScript *sim_script_read(const char *text, const char *path, GPtrArray *notes, GError **error);
void sim_script_free(SimScript *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimScript, sim_script_free)

gboolean sim_is_unknown_at(const char *text);

/* The first marker in @text, or NULL if all of it is known. */
const char *sim_find_unknown(const char *text);
gboolean sim_is_all_unknown(const char *text);

/* What the marker at @marker stands for. */
SimUnknown sim_script_unknown(const SimScript *script, const char *marker);

/* Undoes what editors and web pages do to pasted text. The caller frees the result. */
char *sim_plain_punctuation(const char *text);
