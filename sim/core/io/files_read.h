/* The files that a command has read, or looked for. Every reader of a user's file adds to this
 * record, so that no output replaces an input and a sweep can tell when a kept result is stale.
 * Each thread has its own record. */
#pragma once

#include <cJSON.h>
#include <glib.h>

/* Ends the record, so that the thread's next command starts afresh. */
void sim_files_read_forget(void);

/* Some commands read their files several times, but a pipe gives its bytes only once. */
typedef struct {
    GString *bytes; /* NULL until it has been read */
    GError *failure;
} SimKeptInput;

SimKeptInput *sim_files_read_stdin(void);

/* Call before reading @path, which need not exist. */
void sim_files_read_add(const char *path);

/* Whether the file at @path has been read, by any of its names. */
gboolean sim_files_read_has(const char *path);

/* The paths that were added since the last call, in order and once each. The caller frees them. */
GStrv sim_files_read_take_recent(void);

/* A digest of what @path holds, or "none" if it is no file. That of a file which has changed since
 * it was first read equals no other. The caller frees it. */
char *sim_files_read_digest(const char *path);

/* A thread passes its recent files to another with these two. */
cJSON *sim_files_read_export(void);
void sim_files_read_import(const cJSON *files);
