/* As much of the shell as launch scripts use. Nothing is run. */
#pragma once

#include <glib.h>

enum { SIM_MAX_SCRIPT_WORK_BYTES = 8 << 20 };

typedef struct {
    char *name, *value;
    gboolean is_used;
} SimShellVariable;

typedef struct {
    GPtrArray *commands;  /* text, without quotes and with the variables that are set filled in */
    GPtrArray *variables; /* SimShellVariable, in the order of their first assignment */
    gboolean has_branches;
    const char *open_quote; /* one in the text that is not closed, or NULL */
    gsize work_bytes;       /* filled in or searched; beyond its limit, the rest is left unread */
} SimScript;

/* Reads every branch of @text. What cannot be known stays as it is typed, with its "$". */
SimScript *sim_script_parse(const char *text);
void sim_script_free(SimScript *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimScript, sim_script_free)
