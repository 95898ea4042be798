/* Reads JSON as people type it: with comments, trailing commas, a Markdown fence, and Python's
 * True, False and None. These are rewritten as standard JSON, which YAJL parses into cJSON values.
 * NaN and Infinity become text, so that their key refuses them. */
#pragma once

#include "core/io/json.h"

/* One object with no duplicate keys. Errors name @origin, the line and the column. */
cJSON *sim_json_parse_object(const char *text, const char *origin, GError **error);
cJSON *sim_json_load_object(const char *path, GError **error);

/* For a text that may hold something else: several values, or no JSON at all. */
typedef struct {
    const char *origin; /* for messages */
    char *text;         /* as rewritten */
    const char *at, *end;
    guint depth, n_values;
    guint line;          /* of @counted */
    const char *counted; /* how far lines have been counted */
} SimJsonReader;

/* @origin must outlive the reader. */
SimJsonReader sim_json_start(const char *text, const char *origin);
void sim_json_reader_clear(SimJsonReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimJsonReader, sim_json_reader_clear)

/* Passes spaces and comments, and returns the character that follows: NUL at the end. */
char sim_json_peek(SimJsonReader *reader);

/* The line that the reader has come to, from 1. */
guint sim_json_line(SimJsonReader *reader);

/* The next value, which the caller frees. Errors name the line and the column. */
cJSON *sim_json_read(SimJsonReader *reader, GError **error);

/* The same, where nothing may follow it. */
cJSON *sim_json_read_last(SimJsonReader *reader, GError **error);

/* Refuses what is no object, or has keys that cannot become settings. */
gboolean sim_json_check_object(const cJSON *root, const char *origin, GError **error);
