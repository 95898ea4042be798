/* Turns the words of a command, which may hold markers of unknown values, into Megatron's flags. */
#pragma once

#include "core/io/json.h"
#include "input/shell/script.h"

typedef enum {
    SIM_FLAG_NO_EFFECT,   /* changes neither time nor memory */
    SIM_FLAG_UNMODELLED,  /* or not known */
    SIM_FLAG_DEFINES_JOB, /* modelled, or refused */
} SimFlagEffect;

SimFlagEffect sim_flag_effect(const char *name);

/* A flag that defines the job and differs between the two sets, or NULL. */
const char *sim_flags_differ(const cJSON *one, const cJSON *other);

/* The flag that @word starts with, with dashes for underscores; or NULL. The caller frees it. */
char *sim_flag_name(const char *word);

typedef struct {
    const SimScript *script;
    SimShellPlace place; /* of the words at hand; with the line 0 for a variable's */
    cJSON *flags;        /* as sim_flags_parse() gives them */
    GPtrArray *notes;
    gboolean hides_flags; /* an undecided test may have added one that defines the job */
    GError *error;        /* the first refusal */
} SimFlagReader;

SimFlagReader *sim_flag_reader_new(const SimScript *script);
void sim_flag_reader_free(SimFlagReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimFlagReader, sim_flag_reader_free)

/* A value that is not known is spelled as "$TP (train.sh:3)", which --set may fill in. */
void sim_flag_reader_set(SimFlagReader *reader, const char *name, const char *value);

/* With @is_list, each word is also split at its blanks. */
void sim_flag_reader_add(SimFlagReader *reader, const char *const *words, guint n_words,
                         gboolean is_list);
