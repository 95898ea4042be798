/* Values under dotted keys, each remembering where it came from, so that any stage can name
 * the file behind a value that it refuses. */
#pragma once

#include "core/io/json.h"

typedef struct {
    char *key;
    cJSON *value; /* never an object */
    char *origin; /* a path, "--set", or a built-in file */
    gboolean is_default;
    guint turn; /* the place of its source on the command line, from 1; 0 for a default */
} SimSetting;

/* Which of the numbers that follow from one another the sources gave. */
typedef struct {
    gboolean has_devices, has_dp, has_global_batch, has_accumulation;
} SimStatedKeys;

typedef struct {
    GPtrArray *entries; /* SimSetting */
    char *origin;       /* blamed for keys that are absent */
    guint turn;         /* of the values that are stored next */

    /* SimSettings: what other programs' files said, in their own keys. Each names its format. */
    GPtrArray *foreign;
    const char *format;
    SimStatedKeys stated;
} SimSettings;

SimSettings *sim_settings_new(const char *origin);
void sim_settings_free(SimSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSettings, sim_settings_free)

/* Stores a copy of @value under @key, which is "" for a whole file. Objects merge member by
 * member; anything else replaces what stood at, above or below @key. */
void sim_settings_put(SimSettings *settings, const char *key, const cJSON *value,
                      const char *origin);

/* As sim_settings_put(), but only where nothing stands yet. */
void sim_settings_put_default(SimSettings *settings, const char *key, const cJSON *value,
                              const char *origin);

/* Removes @key and everything below it. */
void sim_settings_remove(SimSettings *settings, const char *key);

/* NULL if @key is absent or null. */
const SimSetting *sim_settings_get(const SimSettings *settings, const char *key);

/* The values below @section, in order, under the rest of their keys. The caller frees it. */
cJSON *sim_settings_section(const SimSettings *settings, const char *section);

/* Whether the user, and no default, gave @key or a key below it. */
gboolean sim_settings_is_given(const SimSettings *settings, const char *key);

/* Whether @key is @section or lies below it. */
gboolean sim_key_is_within(const char *key, const char *section);

void sim_settings_set_error(const SimSettings *settings, const char *key, GError **error,
                            const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Sets "origin: key: message" as an input error and yields FALSE. */
#define sim_settings_refuse(...) (sim_settings_set_error(__VA_ARGS__), FALSE)
